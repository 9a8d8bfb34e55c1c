#include "launcher.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

struct pt_kernel_slot {
    struct pt_kernel_slot *next;
    cl_program program; /* kept alive by the kernel, so its address is not reused */
    pt_prefix prefix;
    const char *name;
    cl_kernel kernel;
};

static const char *code_name(cl_int code)
{
#define NAMED(code)                                                                                \
    case code:                                                                                     \
        return #code;
    switch (code) {
        NAMED(CL_DEVICE_NOT_FOUND)
        NAMED(CL_DEVICE_NOT_AVAILABLE)
        NAMED(CL_COMPILER_NOT_AVAILABLE)
        NAMED(CL_MEM_OBJECT_ALLOCATION_FAILURE)
        NAMED(CL_OUT_OF_RESOURCES)
        NAMED(CL_OUT_OF_HOST_MEMORY)
        NAMED(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)
        NAMED(CL_INVALID_VALUE)
        NAMED(CL_INVALID_DEVICE)
        NAMED(CL_INVALID_CONTEXT)
        NAMED(CL_INVALID_COMMAND_QUEUE)
        NAMED(CL_INVALID_MEM_OBJECT)
        NAMED(CL_INVALID_KERNEL_NAME)
        NAMED(CL_INVALID_KERNEL_ARGS)
        NAMED(CL_INVALID_WORK_GROUP_SIZE)
        NAMED(CL_INVALID_EVENT_WAIT_LIST)
        NAMED(CL_INVALID_BUFFER_SIZE)
    default:
        return "OpenCL error";
    }
#undef NAMED
}

bool pt_cl_ok(pt_error *error, cl_int code, const char *call)
{
    return code == CL_SUCCESS ||
           pt_fail(error, PT_DEVICE_ERROR, "%s failed: %s (%d)", call, code_name(code), code);
}

static bool failed(const pt_launcher *l)
{
    return l->error->status != PT_OK;
}

/* ---- Ordering ---- */

typedef struct wait_list {
    cl_uint count;
    const cl_event *events;
} wait_list;

/* What the next command waits for. An in-order queue chains commands by itself. */
static wait_list predecessors(const pt_launcher *l)
{
    if (!l->last)
        return (wait_list){l->wait_count, l->wait_count ? l->wait_list : NULL};
    return l->in_order ? (wait_list){0, NULL} : (wait_list){1, &l->last};
}

static void enqueued(pt_launcher *l, cl_event event)
{
    if (l->last) {
        clReleaseEvent(l->last);
    } else {
        clRetainEvent(event);
        l->first = event;
    }
    l->last = event;
}

void pt_launcher_release(pt_launcher *l)
{
    if (l->last) {
        clReleaseEvent(l->first);
        clReleaseEvent(l->last);
    }
    l->first = l->last = NULL;
}

/* ---- The workspace ---- */

static void CL_CALLBACK free_pages(cl_mem buffer, void *pages)
{
    free(pages);
}

/* A sort scatters to thousands of places at once. On a CPU, huge pages spare it the walks of the
 * page table. */
static cl_mem new_buffer(const pt_launcher *l, size_t bytes, cl_int *code)
{
    enum { HUGE_PAGE = 2 << 20 };
    const size_t rounded = pt_ceil_div(bytes, HUGE_PAGE) * HUGE_PAGE;
    const bool is_large =
        l->limits->kind == PT_CPU && l->limits->vendor != PT_OCLGRIND && bytes >= HUGE_PAGE / 2;
    void *pages = is_large ? aligned_alloc(HUGE_PAGE, rounded) : NULL;
    if (!pages)
        return clCreateBuffer(l->context, CL_MEM_READ_WRITE, bytes, NULL, code);
    madvise(pages, rounded, MADV_HUGEPAGE);
    cl_mem buffer =
        clCreateBuffer(l->context, CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, bytes, pages, code);
    if (buffer &&
        (*code = clSetMemObjectDestructorCallback(buffer, free_pages, pages)) == CL_SUCCESS)
        return buffer;
    if (buffer)
        clReleaseMemObject(buffer);
    free(pages);
    return NULL;
}

pt_span pt_scratch(pt_launcher *l, size_t count, size_t element_size)
{
    const size_t bytes = pt_max(count * element_size, 1);
    if (count > l->limits->max_buffer_bytes / pt_max(element_size, 1))
        pt_fail(l->error, PT_REFUSED,
                "%s needs a scratch buffer of %zu bytes; the device's largest is %zu",
                l->stage->variant->name, bytes, l->limits->max_buffer_bytes);
    if (l->scratch_bytes + bytes > l->limits->memory_bytes / 2)
        pt_fail(l->error, PT_REFUSED,
                "%s needs more scratch than half the device's memory, %zu bytes",
                l->stage->variant->name, l->limits->memory_bytes / 2);
    if (l->scratch_used == PT_MAX_SCRATCH)
        pt_fail(l->error, PT_REFUSED, "%s needs more than %d scratch buffers",
                l->stage->variant->name, PT_MAX_SCRATCH);
    if (failed(l))
        return (pt_span){NULL, 0};

    struct pt_scratch_slot *slot = &l->workspace->scratch[l->scratch_used++];
    if (slot->bytes < bytes) {
        cl_int code = CL_SUCCESS;
        if (slot->buffer) /* commands that still use it keep it alive */
            clReleaseMemObject(slot->buffer);
        slot->buffer = new_buffer(l, bytes, &code);
        slot->bytes = pt_cl_ok(l->error, code, "clCreateBuffer") ? bytes : 0;
    }
    l->scratch_bytes += bytes;
    l->peak_scratch_bytes = pt_max(l->peak_scratch_bytes, l->scratch_bytes);
    return (pt_span){slot->buffer, 0};
}

static cl_kernel find_kernel(pt_launcher *l, const char *name)
{
    const pt_stage *stage = l->stage;
    struct pt_kernel_slot *slot = l->workspace->kernels;
    for (; slot; slot = slot->next)
        if (slot->name == name && slot->program == stage->program &&
            strcmp(slot->prefix.text, stage->prefix.text) == 0)
            return slot->kernel;

    char full_name[128];
    snprintf(full_name, sizeof full_name, "%s%s", stage->prefix.text, name);
    cl_int code = CL_SUCCESS;
    cl_kernel kernel = clCreateKernel(stage->program, full_name, &code);
    if (!pt_cl_ok(l->error, code, "clCreateKernel"))
        return NULL;
    slot = pt_calloc(l->error, 1, sizeof *slot);
    if (!slot) {
        clReleaseKernel(kernel);
        return NULL;
    }
    *slot =
        (struct pt_kernel_slot){l->workspace->kernels, stage->program, stage->prefix, name, kernel};
    l->workspace->kernels = slot;
    return kernel;
}

void pt_workspace_release(pt_workspace *workspace)
{
    for (unsigned i = 0; i < PT_MAX_SCRATCH; i++)
        if (workspace->scratch[i].buffer)
            clReleaseMemObject(workspace->scratch[i].buffer);
    while (workspace->kernels) {
        struct pt_kernel_slot *slot = workspace->kernels;
        workspace->kernels = slot->next;
        clReleaseKernel(slot->kernel);
        free(slot);
    }
    *workspace = (pt_workspace){0};
}

/* ---- Commands ---- */

static cl_int set_number(const pt_launcher *l, cl_kernel kernel, cl_uint index, cl_ulong number)
{
    return l->limits->lacks_int64
               ? clSetKernelArg(kernel, index, sizeof(cl_uint), &(cl_uint){(cl_uint)number})
               : clSetKernelArg(kernel, index, sizeof number, &number);
}

static bool set_arguments(pt_launcher *l, cl_kernel kernel, const pt_arg *args)
{
    cl_uint index = 0;
    cl_int code = CL_SUCCESS;
    for (; args->kind != PT_ARG_END && code == CL_SUCCESS; args++) {
        if (args->kind == PT_ARG_SPAN || args->kind == PT_ARG_BUFFER)
            code = clSetKernelArg(kernel, index++, sizeof(cl_mem), &args->buffer);
        if (args->kind == PT_ARG_ELEMENT && l->stage->problem.fields)
            code = clSetKernelArg(kernel, index++, sizeof(pt_element), args->element);
        else if (args->kind != PT_ARG_BUFFER && code == CL_SUCCESS)
            code = set_number(l, kernel, index++,
                              args->element ? args->element->word[0] : args->number);
    }
    return pt_cl_ok(l->error, code, "clSetKernelArg");
}

void pt_launch(pt_launcher *l, const char *kernel, size_t groups, size_t group, const pt_arg *args)
{
    if (failed(l) || groups == 0)
        return;
    const wait_list wait = predecessors(l);
    const size_t work_items = groups * group;
    cl_kernel object = find_kernel(l, kernel);
    cl_event event = NULL;
    if (object && set_arguments(l, object, args) &&
        pt_cl_ok(l->error,
                 clEnqueueNDRangeKernel(l->queue, object, 1, NULL, &work_items, &group, wait.count,
                                        wait.events, &event),
                 "clEnqueueNDRangeKernel")) {
        enqueued(l, event);
        l->launches++;
        if (l->on_launch)
            l->on_launch(l, kernel, work_items);
    } else {
        pt_blame(l->error, "kernel %s of %s", kernel, l->stage->variant->source);
    }
}

void pt_read(pt_launcher *l, cl_mem from, void *to, size_t bytes)
{
    const wait_list wait = predecessors(l);
    cl_event event = NULL;
    if (!failed(l) && pt_cl_ok(l->error,
                               clEnqueueReadBuffer(l->queue, from, CL_TRUE, 0, bytes, to,
                                                   wait.count, wait.events, &event),
                               "clEnqueueReadBuffer"))
        enqueued(l, event);
    else
        memset(to, 0, bytes);
}

void pt_refuse_count(pt_launcher *l, size_t largest)
{
    pt_fail(l->error, PT_REFUSED, "%s takes at most %zu elements on this device",
            l->stage->variant->name, largest);
}

/* ---- Stages ---- */

/* Commands are chained, so a finished stage's scratch can go to whatever comes next. */
static void run_stage(pt_launcher *l, const pt_stage *stage, pt_job job)
{
    const pt_problem *problem = &stage->problem;
    const pt_launcher outer = *l;
    job.problem = problem;
    job.limits = l->limits;
    if (!job.seeded && (problem->exclusive || job.count == 0)) {
        job.initial = (pt_element){{pt_identity(problem->type, problem->op)}};
        job.seeded = true;
    }
    l->stage = stage;
    const pt_primitive_info *primitive = &pt_primitives[problem->primitive];
    if (job.count > 0 || primitive->family == PT_REDUCE || primitive->counts ||
        primitive->has_offsets)
        stage->variant->run(l, &job, stage->value);
    l->stage = outer.stage;
    l->scratch_used = outer.scratch_used;
    l->scratch_bytes = outer.scratch_bytes;
}

void pt_run_child(pt_launcher *l, unsigned child, pt_job job)
{
    if (!failed(l))
        run_stage(l, l->stage->child[child], job);
}

static cl_int enqueue_marker(const pt_launcher *l, wait_list wait, cl_event *event)
{
    if (l->limits->opencl_version >= 120)
        return clEnqueueMarkerWithWaitList(l->queue, wait.count, wait.events, event);
    const cl_int code =
        wait.count ? clEnqueueWaitForEvents(l->queue, wait.count, wait.events) : CL_SUCCESS;
    return code == CL_SUCCESS ? clEnqueueMarker(l->queue, event) : code;
}

bool pt_enqueue(pt_launcher *l, const pt_stage *stage, pt_job job)
{
    size_t reach = job.count;
    for (unsigned i = 0; i < PT_ARRAYS; i++)
        reach = pt_max(reach, job.span[i].offset);
    if (l->limits->lacks_int64 && reach > CL_INT_MAX)
        return pt_fail(l->error, PT_REFUSED,
                       "without 64-bit integers, counts and offsets go up to %d", CL_INT_MAX);
    run_stage(l, stage, job);
    if (failed(l) || l->last)
        return !failed(l);
    const wait_list wait = predecessors(l);
    cl_event event = NULL;
    if (!pt_cl_ok(l->error, enqueue_marker(l, wait, &event), "enqueueing a marker"))
        return false;
    enqueued(l, event);
    return true;
}
