#include "request.h"

/* A range of a buffer that a call reads or writes, in bytes of the buffer or else of its parent. */
typedef struct extent {
    cl_mem root;
    size_t begin, end;
} extent;

static const char *name_of(const pt_problem *problem, unsigned array)
{
    static const char *const names[PT_ARRAYS] = {"in",  "flags",      "values_in", "offsets",
                                                 "out", "values_out", "kept"};
    if (array == PT_KEPT && pt_family(problem) == PT_REDUCE)
        return "index";
    if (array == PT_VALUES_OUT && pt_primitives[problem->primitive].makes_values)
        return problem->primitive == PT_ARGSORT ? "indices" : "lengths";
    return names[array];
}

static bool query(cl_mem buffer, cl_mem_info what, size_t size, void *value, pt_error *error)
{
    return pt_cl_ok(error, clGetMemObjectInfo(buffer, what, size, value, NULL),
                    "clGetMemObjectInfo");
}

/* Unpack's input may be shorter than the request allows for, and argsort need not write keys. */
static bool locate(const pt_limits *limits, pt_request *r, unsigned array, extent *found,
                   pt_error *error)
{
    const pt_buffer place = r->array[array];
    const char *name = name_of(&r->problem, array);
    const bool takes_what_there_is =
        r->problem.primitive == PT_UNPACK && array == PT_IN && r->segments == 0;
    pt_shape shape =
        pt_shape_of(&r->problem, array, r->count, takes_what_there_is ? r->count : r->segments);
    size_t size = 0;
    size_t origin = 0;
    if (shape.element_size == 0 && place.buffer)
        return pt_fail(error, PT_INVALID, "%s is given, and this call has no use for it", name);
    if (shape.count == 0 ||
        (!place.buffer && array == PT_OUT && r->problem.primitive == PT_ARGSORT))
        return true;
    if (!place.buffer)
        return pt_fail(error, PT_INVALID, "%s has no buffer", name);
    if (!query(place.buffer, CL_MEM_SIZE, sizeof size, &size, error) ||
        (limits->opencl_version >= 110 &&
         !query(place.buffer, CL_MEM_ASSOCIATED_MEMOBJECT, sizeof(cl_mem), &found->root, error)) ||
        (found->root && !query(place.buffer, CL_MEM_OFFSET, sizeof origin, &origin, error)))
        return pt_blame(error, "%s", name);

    const size_t room = size / shape.element_size;
    if (takes_what_there_is && place.offset <= room)
        r->segments = shape.count = pt_min(shape.count, room - place.offset);
    if (place.offset > room || shape.count > room - place.offset)
        return pt_fail(error, PT_INVALID,
                       "%s needs %zu elements from offset %zu, but its buffer holds %zu", name,
                       shape.count, place.offset, room);
    found->root = found->root ? found->root : place.buffer;
    found->begin = origin + place.offset * shape.element_size;
    found->end = found->begin + shape.count * shape.element_size;
    return true;
}

/* Sets `in_place` if an output coincides with its input. */
static bool check_arrays(const pt_engine *engine, pt_request *r, pt_error *error)
{
    pt_problem *problem = &r->problem;
    extent extents[PT_ARRAYS] = {{0}};
    problem->in_place = false;
    if (pt_primitives[problem->primitive].has_offsets &&
        (r->segments == SIZE_MAX || (r->segments == 0 && r->count > 0)))
        return pt_fail(error, PT_INVALID, "segments must say how many the offsets mark out");
    for (unsigned i = 0; i < PT_ARRAYS; i++) {
        const extent *a = &extents[i];
        if (!locate(&engine->device.limits, r, i, &extents[i], error))
            return false;
        for (unsigned j = 0; i >= PT_OUT && j < i; j++) {
            const extent *b = &extents[j];
            if (a->root != b->root || a->end <= b->begin || b->end <= a->begin)
                continue;
            const bool may_coincide =
                pt_primitives[problem->primitive].works_in_place &&
                ((i == PT_OUT && j == PT_IN) || (i == PT_VALUES_OUT && j == PT_VALUES_IN));
            if (!may_coincide || a->begin != b->begin || a->end != b->end)
                return pt_fail(error, PT_REFUSED, "%s overlaps %s%s", name_of(problem, i),
                               name_of(problem, j),
                               may_coincide ? " without being the same range" : "");
            problem->in_place = true;
        }
    }
    return true;
}

static bool check_queue(const pt_engine *engine, cl_command_queue queue, pt_error *error)
{
    cl_device_id device = NULL;
    if (!queue)
        return pt_fail(error, PT_INVALID, "there is no queue");
    return pt_cl_ok(
               error,
               clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &device, NULL),
               "clGetCommandQueueInfo") &&
           (device == engine->device.id ||
            pt_fail(error, PT_INVALID, "the queue is another device's; create an engine for each"));
}

/* Without buffers, nothing says whether the call will be in place. */
static bool build_ahead(pt_engine *engine, pt_problem problem, pt_error *error)
{
    const bool may_be_in_place =
        pt_primitives[problem.primitive].works_in_place &&
        pt_shape_of(&problem, PT_IN, 1, 1).element_size == pt_element_size(&problem);
    if (!pt_engine_build(engine, &problem, error))
        return false;
    pt_error refusal = {0};
    problem.in_place = true;
    if (may_be_in_place && !pt_engine_build(engine, &problem, &refusal) &&
        refusal.status != PT_REFUSED)
        pt_fail(error, refusal.status, "%s", pt_error_text(&refusal));
    pt_error_clear(&refusal);
    return error->status == PT_OK;
}

bool pt_request_check(const pt_engine *engine, pt_request request, pt_error *error)
{
    return pt_problem_check(&request.problem, error) && check_arrays(engine, &request, error);
}

bool pt_submit(pt_engine *engine, cl_command_queue queue, pt_request request,
               const pt_events *events, pt_error *error)
{
    const pt_problem *problem = &request.problem;
    if (!pt_problem_check(problem, error))
        return false;
    if (events && events->build_only)
        return build_ahead(engine, *problem, error);
    if (!request.initial && pt_needs_initial(problem, request.count))
        return pt_fail(error, PT_INVALID, "'%s' has no identity, so this needs an initial value",
                       pt_ops[problem->op].name);
    if (!check_queue(engine, queue, error) || !check_arrays(engine, &request, error))
        return false;
    pt_job job = {.count = request.count,
                  .segments = request.segments,
                  .first_index = request.first_index,
                  .seeded = request.initial != NULL};
    for (unsigned i = 0; i < PT_ARRAYS; i++)
        job.span[i] = (pt_span){request.array[i].buffer, request.array[i].offset};
    if (request.initial)
        job.initial = pt_load_element(problem, request.initial);
    return pt_engine_run(engine, queue, problem, &job, events, error);
}
