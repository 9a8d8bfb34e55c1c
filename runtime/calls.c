/* The five calls: each turns its arguments into a problem and a job, checks them, and runs. */
#include "engine.h"

/* A range of a buffer that a call reads or writes. */
typedef struct operand {
    const char *name;
    pt_buffer place;
    size_t count, element_size;
    bool written;
    int may_be; /* if not 0, how many operands before this stands one that it may coincide with */

    cl_mem root;       /* the buffer, or its parent if it is a sub-buffer */
    size_t begin, end; /* in bytes of the root */
} operand;

static bool query(cl_mem buffer, cl_mem_info what, size_t size, void *value, pt_error *error)
{
    return pt_cl_ok(error, clGetMemObjectInfo(buffer, what, size, value, NULL),
                    "clGetMemObjectInfo");
}

static bool locate(operand *op, pt_error *error)
{
    cl_mem buffer = op->place.buffer;
    size_t size = 0;
    size_t origin = 0;
    if (op->count == 0)
        return true;
    if (!buffer)
        return pt_fail(error, PT_INVALID, "%s has no buffer", op->name);
    if (!query(buffer, CL_MEM_SIZE, sizeof size, &size, error) ||
        !query(buffer, CL_MEM_ASSOCIATED_MEMOBJECT, sizeof(cl_mem), &op->root, error) ||
        (op->root && !query(buffer, CL_MEM_OFFSET, sizeof origin, &origin, error)))
        return pt_blame(error, "%s", op->name);
    const size_t room = size / op->element_size;
    if (op->place.offset > room || op->count > room - op->place.offset)
        return pt_fail(error, PT_INVALID,
                       "%s needs %zu elements from offset %zu, but its buffer holds %zu", op->name,
                       op->count, op->place.offset, room);
    op->root = op->root ? op->root : buffer;
    op->begin = origin + op->place.offset * op->element_size;
    op->end = op->begin + op->count * op->element_size;
    return true;
}

/* Sets `in_place` if an output coincides with its input. */
static bool check_operands(operand *ops, int count, bool *in_place, pt_error *error)
{
    for (int i = 0; i < count; i++) {
        if (!locate(&ops[i], error))
            return false;
        for (int j = 0; j < i; j++) {
            const operand *a = &ops[i];
            const operand *b = &ops[j];
            if (!(a->written || b->written) || a->root != b->root || a->end <= b->begin ||
                b->end <= a->begin)
                continue;
            if (a->may_be != i - j || a->begin != b->begin)
                return pt_fail(error, PT_REFUSED, "%s overlaps %s%s", a->name, b->name,
                               a->may_be == i - j ? " without being the same range" : "");
            *in_place = true;
        }
    }
    return true;
}

static pt_span span(pt_buffer place)
{
    return (pt_span){place.buffer, place.offset};
}

/* All the fields that any of the calls has. */
typedef struct call {
    pt_problem problem;
    size_t count;
    pt_buffer in, out, flags, kept, values_in, values_out;
    const void *initial;
} call;

static bool check_and_run(pt_engine *engine, cl_command_queue queue, call *c,
                          const pt_events *events, pt_error *error)
{
    pt_problem *problem = &c->problem;
    const pt_primitive_info *primitive = &pt_primitives[problem->primitive];
    if (!queue)
        return pt_fail(error, PT_INVALID, "there is no queue");
    if (!pt_problem_check(problem, error))
        return false;
    const bool reduces = problem->primitive == PT_REDUCE;
    if (!pt_ops[problem->op].has_identity && !c->initial &&
        (problem->exclusive || (reduces && c->count == 0)))
        return pt_fail(error, PT_INVALID, "'%s' has no identity, so this needs an initial value",
                       pt_ops[problem->op].name);
    if (!problem->value_type && (c->values_in.buffer || c->values_out.buffer))
        return pt_fail(error, PT_INVALID, "values need a value_type");

    const size_t size = pt_element_size(problem);
    const size_t values = problem->value_type ? c->count : 0;
    const size_t value_size = pt_types[problem->value_type].size;
    operand operands[] = {
        {"in", c->in, c->count, size, .written = false},
        {"out", c->out, reduces ? 1 : c->count, size, true, .may_be = primitive->works_in_place},
        {"flags", c->flags, primitive->has_flags ? c->count : 0, 1, .written = false},
        {"kept", c->kept, problem->primitive == PT_PACK, sizeof(cl_ulong), .written = true},
        {"values_in", c->values_in, values, value_size, .written = false},
        {"values_out", c->values_out, values, value_size, true, .may_be = 1},
    };
    if (!check_operands(operands, sizeof operands / sizeof *operands, &problem->in_place, error))
        return false;
    const pt_job job = {
        .count = c->count,
        .in = span(c->in),
        .out = span(c->out),
        .flags = span(c->flags),
        .kept = span(c->kept),
        .values_in = span(c->values_in),
        .values_out = span(c->values_out),
        .initial = c->initial ? pt_load_bits(c->initial, size, 0) : 0,
        .seeded = c->initial != NULL,
    };
    return pt_engine_run(engine, queue, problem, &job, events, error);
}

static pt_status make(pt_engine *engine, cl_command_queue queue, call *c, const pt_events *events)
{
    pt_error error = {0};
    if (!engine || !engine->usable) /* the message of its failed creation stays */
        return PT_INVALID;
    if (!c)
        pt_fail(&error, PT_INVALID, "there are no arguments");
    else if (!check_and_run(engine, queue, c, events, &error))
        pt_blame(&error, "pt_%s", pt_primitives[c->problem.primitive].name);
    return pt_engine_keep_error(engine, &error);
}

pt_status pt_reduce(pt_engine *engine, cl_command_queue queue, const pt_reduce_args *args,
                    const pt_events *events)
{
    if (!args)
        return make(engine, queue, NULL, events);
    call c = {{PT_REDUCE, args->type, .op = args->op},
              args->count,
              args->in,
              args->out,
              .initial = args->initial};
    return make(engine, queue, &c, events);
}

pt_status pt_scan(pt_engine *engine, cl_command_queue queue, const pt_scan_args *args,
                  const pt_events *events)
{
    if (!args)
        return make(engine, queue, NULL, events);
    call c = {{PT_SCAN, args->type, args->op, .exclusive = args->exclusive},
              args->count,
              args->in,
              args->out,
              .initial = args->initial};
    return make(engine, queue, &c, events);
}

pt_status pt_segscan(pt_engine *engine, cl_command_queue queue, const pt_segscan_args *args,
                     const pt_events *events)
{
    if (!args)
        return make(engine, queue, NULL, events);
    call c = {{PT_SEGSCAN, args->type, args->op, .exclusive = args->exclusive},
              args->count,
              args->in,
              args->out,
              args->flags,
              .initial = args->initial};
    return make(engine, queue, &c, events);
}

pt_status pt_pack(pt_engine *engine, cl_command_queue queue, const pt_pack_args *args,
                  const pt_events *events)
{
    if (!args)
        return make(engine, queue, NULL, events);
    call c = {{PT_PACK, .type = args->type},
              args->count,
              args->in,
              args->out,
              args->flags,
              .kept = args->kept};
    return make(engine, queue, &c, events);
}

pt_status pt_sort(pt_engine *engine, cl_command_queue queue, const pt_sort_args *args,
                  const pt_events *events)
{
    if (!args)
        return make(engine, queue, NULL, events);
    call c = {{PT_SORT, args->type, .value_type = args->value_type, .descending = args->descending},
              args->count,
              args->in,
              args->out,
              .values_in = args->values_in,
              .values_out = args->values_out};
    return make(engine, queue, &c, events);
}
