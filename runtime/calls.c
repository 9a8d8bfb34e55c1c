/* The public calls: each turns its arguments into a request. */
#include "request.h"

#include <limits.h>

static const char *text_or_null(const char *text)
{
    return text && *text ? text : NULL;
}

/* A size past any limit stays past it. */
static unsigned narrow(size_t size)
{
    return (unsigned)pt_min(size, USHRT_MAX);
}

static pt_problem folding(pt_primitive primitive, pt_type type, pt_op op, pt_type in_type,
                          const char *map, const pt_operator *own)
{
    pt_problem problem = {primitive, type, op, .map = text_or_null(map)};
    if (own) {
        problem.op = PT_OWN_OP;
        problem.own = own->text;
        problem.commutes = own->commutes;
        problem.fields = narrow(own->size);
        problem.type = own->size ? PT_U8 : type;
    }
    problem.in_type = in_type == problem.type && !problem.fields ? PT_NO_TYPE : in_type;
    return problem;
}

static pt_problem sorting(pt_primitive primitive, pt_type type, pt_type value_type, bool descending,
                          unsigned begin_bit, unsigned end_bit)
{
    const unsigned bits = (unsigned)type < PT_TYPES ? 8 * (unsigned)pt_types[type].size : 0;
    end_bit = end_bit ? end_bit : bits;
    return (pt_problem){primitive,
                        type,
                        .value_type = value_type,
                        .descending = descending,
                        .begin_bit = begin_bit,
                        .end_bit = begin_bit == 0 && end_bit == bits ? 0 : end_bit};
}

pt_request pt_reduce_request(const pt_reduce_args *a)
{
    return (pt_request){folding(PT_REDUCE, a->type, a->op, a->in_type, a->map, a->own), a->count,
                        .array = {[PT_IN] = a->in, [PT_OUT] = a->out}, a->initial, a->first_index};
}

static pt_request argmin_request(const pt_argmin_args *a)
{
    return (pt_request){{PT_ARGMIN, .type = a->type},
                        a->count,
                        .array = {[PT_IN] = a->in, [PT_OUT] = a->out, [PT_KEPT] = a->index}};
}

static pt_request argmax_request(const pt_argmax_args *a)
{
    pt_request request = argmin_request(a);
    request.problem.primitive = PT_ARGMAX;
    return request;
}

static pt_request segreduce_request(const pt_segreduce_args *a)
{
    const pt_primitive primitive =
        a->offsets.buffer || a->segments ? PT_SEGREDUCE_OFFSETS : PT_SEGREDUCE;
    return (pt_request){folding(primitive, a->type, a->op, a->in_type, a->map, a->own),
                        a->count,
                        a->segments,
                        {[PT_IN] = a->in,
                         [PT_FLAGS] = a->flags,
                         [PT_OFFSETS] = a->offsets,
                         [PT_OUT] = a->out,
                         [PT_KEPT] = a->kept},
                        a->initial,
                        a->first_index};
}

static pt_request reduce_by_key_request(const pt_reduce_by_key_args *a)
{
    return (pt_request){{PT_REDUCE_BY_KEY, a->type, a->op, .value_type = a->value_type},
                        a->count,
                        .array = {[PT_IN] = a->in,
                                  [PT_VALUES_IN] = a->values_in,
                                  [PT_OUT] = a->out,
                                  [PT_VALUES_OUT] = a->values_out,
                                  [PT_KEPT] = a->kept}};
}

pt_request pt_scan_request(const pt_scan_args *a)
{
    pt_problem problem = folding(PT_SCAN, a->type, a->op, a->in_type, a->map, a->own);
    problem.exclusive = a->exclusive;
    problem.reverse = a->reverse;
    return (pt_request){problem, a->count, .array = {[PT_IN] = a->in, [PT_OUT] = a->out},
                        a->initial, a->first_index};
}

pt_request pt_segscan_request(const pt_segscan_args *a)
{
    pt_problem problem = folding(PT_SEGSCAN, a->type, a->op, a->in_type, a->map, a->own);
    problem.exclusive = a->exclusive;
    return (pt_request){problem, a->count,
                        .array = {[PT_IN] = a->in, [PT_FLAGS] = a->flags, [PT_OUT] = a->out},
                        a->initial, a->first_index};
}

static pt_request enumerate_request(const pt_enumerate_args *a)
{
    return (pt_request){{PT_ENUMERATE, .type = a->type},
                        a->count,
                        .array = {[PT_FLAGS] = a->flags, [PT_OUT] = a->out}};
}

static pt_request copy_scan_request(const pt_copy_scan_args *a)
{
    return (pt_request){{PT_COPY_SCAN, .type = a->type},
                        a->count,
                        .array = {[PT_IN] = a->in, [PT_FLAGS] = a->flags, [PT_OUT] = a->out}};
}

pt_request pt_pack_request(const pt_pack_args *a)
{
    return (pt_request){
        {PT_PACK, a->type, .predicate = text_or_null(a->predicate)},
        a->count,
        .array = {[PT_IN] = a->in, [PT_FLAGS] = a->flags, [PT_OUT] = a->out, [PT_KEPT] = a->kept},
        .first_index = a->first_index};
}

static pt_request partition_request(const pt_partition_args *a)
{
    pt_request request = pt_pack_request(a);
    request.problem.primitive = PT_PARTITION;
    return request;
}

static pt_request unpack_request(const pt_unpack_args *a)
{
    return (pt_request){{PT_UNPACK, .type = a->type},
                        a->count,
                        a->in_count,
                        {[PT_IN] = a->in, [PT_FLAGS] = a->flags, [PT_OUT] = a->out},
                        .initial = a->fill};
}

static pt_request unique_request(const pt_unique_args *a)
{
    return (pt_request){{PT_UNIQUE, .type = a->type},
                        a->count,
                        .array = {[PT_IN] = a->in, [PT_OUT] = a->out, [PT_KEPT] = a->kept}};
}

static pt_request run_length_request(const pt_run_length_args *a)
{
    return (pt_request){
        {PT_RUN_LENGTH, a->type, .value_type = a->length_type ? a->length_type : PT_U32},
        a->count,
        .array = {
            [PT_IN] = a->in, [PT_OUT] = a->out, [PT_VALUES_OUT] = a->lengths, [PT_KEPT] = a->kept}};
}

pt_request pt_sort_request(const pt_sort_args *a)
{
    const pt_primitive primitive = a->offsets.buffer || a->segments ? PT_SEGSORT : PT_SORT;
    pt_problem problem =
        sorting(primitive, a->type, a->value_type, a->descending, a->begin_bit, a->end_bit);
    if (a->value_size)
        pt_set_value_size(&problem, narrow(a->value_size));
    return (pt_request){problem, a->count, a->segments,
                        .array = {[PT_IN] = a->in,
                                  [PT_VALUES_IN] = a->values_in,
                                  [PT_OFFSETS] = a->offsets,
                                  [PT_OUT] = a->out,
                                  [PT_VALUES_OUT] = a->values_out}};
}

static pt_request argsort_request(const pt_argsort_args *a)
{
    return (pt_request){
        sorting(PT_ARGSORT, a->type, a->index_type ? a->index_type : PT_U32, a->descending,
                a->begin_bit, a->end_bit),
        a->count, .array = {[PT_IN] = a->in, [PT_OUT] = a->out, [PT_VALUES_OUT] = a->indices}};
}

/* After a failed creation, the engine's message stays. */
static pt_status call(const char *name, pt_engine *engine, cl_command_queue queue,
                      const pt_request *request, const pt_events *events)
{
    pt_error error = {0};
    if (!engine || !engine->usable)
        return PT_INVALID;
    if (!(request ? pt_submit(engine, queue, *request, events, &error)
                  : pt_fail(&error, PT_INVALID, "there are no arguments")))
        pt_blame(&error, "%s", name);
    return pt_engine_keep_error(engine, &error);
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define DEFINE_CALL(name, args_type, make_request)                                                 \
    pt_status name(pt_engine *engine, cl_command_queue queue, const args_type *args,               \
                   const pt_events *events)                                                        \
    {                                                                                              \
        const pt_request request = args ? make_request(args) : (pt_request){0};                    \
        return call(#name, engine, queue, args ? &request : NULL, events);                         \
    }
// NOLINTEND(bugprone-macro-parentheses)

// clang-format off
DEFINE_CALL(pt_reduce, pt_reduce_args, pt_reduce_request)
DEFINE_CALL(pt_argmin, pt_argmin_args, argmin_request)
DEFINE_CALL(pt_argmax, pt_argmax_args, argmax_request)
DEFINE_CALL(pt_segreduce, pt_segreduce_args, segreduce_request)
DEFINE_CALL(pt_reduce_by_key, pt_reduce_by_key_args, reduce_by_key_request)
DEFINE_CALL(pt_scan, pt_scan_args, pt_scan_request)
DEFINE_CALL(pt_segscan, pt_segscan_args, pt_segscan_request)
DEFINE_CALL(pt_enumerate, pt_enumerate_args, enumerate_request)
DEFINE_CALL(pt_copy_scan, pt_copy_scan_args, copy_scan_request)
DEFINE_CALL(pt_pack, pt_pack_args, pt_pack_request)
DEFINE_CALL(pt_partition, pt_partition_args, partition_request)
DEFINE_CALL(pt_unpack, pt_unpack_args, unpack_request)
DEFINE_CALL(pt_unique, pt_unique_args, unique_request)
DEFINE_CALL(pt_run_length, pt_run_length_args, run_length_request)
DEFINE_CALL(pt_sort, pt_sort_args, pt_sort_request)
DEFINE_CALL(pt_argsort, pt_argsort_args, argsort_request)
// clang-format on
