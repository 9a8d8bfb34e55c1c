#include "lease.h"

#include <stdlib.h>

static bool is_idle(const pt_lease *lease)
{
    cl_int state = CL_QUEUED;
    if (lease->last)
        clGetEventInfo(lease->last, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL);
    return !lease->last || state <= CL_COMPLETE; /* below that, the command failed */
}

pt_lease *pt_lease_take(pt_lease **list, cl_command_queue queue, pt_error *error)
{
    pt_lease *lease = *list;
    while (lease && (lease->taken || lease->in_order_queue != queue))
        lease = lease->next;
    for (pt_lease *other = *list; !lease && other; other = other->next)
        if (!other->taken && is_idle(other))
            lease = other;
    if (!lease && (lease = pt_calloc(error, 1, sizeof *lease))) {
        lease->next = *list;
        *list = lease;
    }
    if (lease)
        lease->taken = true;
    return lease;
}

/* The queue is retained so that a later queue cannot have its address. */
static void set_latest(pt_lease *lease, cl_command_queue in_order_queue, cl_event last)
{
    if (last)
        clRetainEvent(last);
    if (lease->last)
        clReleaseEvent(lease->last);
    lease->last = last;
    if (in_order_queue == lease->in_order_queue)
        return;
    if (in_order_queue)
        clRetainCommandQueue(in_order_queue);
    if (lease->in_order_queue)
        clReleaseCommandQueue(lease->in_order_queue);
    lease->in_order_queue = in_order_queue;
}

void pt_lease_return(pt_lease *lease, const pt_launcher *finished)
{
    if (finished->last)
        set_latest(lease, finished->in_order ? finished->queue : NULL, finished->last);
    lease->taken = false;
}

void pt_leases_release(pt_lease **list)
{
    while (*list) {
        pt_lease *lease = *list;
        *list = lease->next;
        set_latest(lease, NULL, NULL);
        pt_workspace_release(&lease->workspace);
        free(lease);
    }
}
