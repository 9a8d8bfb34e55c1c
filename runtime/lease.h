/* Lends workspaces to calls, so that two calls in flight never share one. */
#ifndef PT_LEASE_H
#define PT_LEASE_H

#include "launcher.h"

typedef struct pt_lease {
    struct pt_lease *next;
    pt_workspace workspace;
    bool taken;
    cl_command_queue in_order_queue; /* of its latest call, if that was in order; retained */
    cl_event last;                   /* of its latest call */
} pt_lease;

/* The caller serialises these calls on one list. */

/* A workspace is free at once on the same in-order queue, and elsewhere after its last event. */
pt_lease *pt_lease_take(pt_lease **list, cl_command_queue queue, pt_error *error);
void pt_lease_return(pt_lease *lease, const pt_launcher *finished);
void pt_leases_release(pt_lease **list);

#endif
