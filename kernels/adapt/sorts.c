/* Bit ranges, argsort, wide values and segments, by a plain sort of stand-ins: see adapt/sorts.cl.
 */
#include "adapt/sorts.h"

#include "adapt/adapters.h"
#include "sort/records.h"

enum { STAND_IN_BITS = PT_EACH_PARAMS, INDEX_BITS, REBUILDS, GATHERS_VALUES };

static const pt_param params[] = {
    PT_EACH_PARAM_ROWS,
    {"stand_in", "", "STAND_IN_BITS", {0}, 0},
    {"index", "0 if no index travels with it", "INDEX_BITS", {0}, 0},
    {"rebuilds", "the key can be had from its stand-in", "REBUILDS", {0}, 0},
    {"gathers", "the values follow by index", "GATHERS_VALUES", {0}, 0},
    {0},
};

static unsigned width_of(const pt_problem *problem)
{
    return problem->end_bit ? problem->end_bit - problem->begin_bit
                            : 8 * (unsigned)pt_element_size(problem);
}

static bool has_plain_values(const pt_problem *problem)
{
    const size_t size = pt_value_size(problem);
    return size <= sizeof(cl_ulong) && (size & (size - 1)) == 0;
}

/* The segment's number does not fit beside the key, so it gets a sort of its own. */
static bool sorts_twice(const pt_problem *problem)
{
    return problem->primitive == PT_SEGSORT && width_of(problem) > 32;
}

static bool rebuilds(const pt_problem *problem)
{
    return width_of(problem) == 8 * pt_element_size(problem) && !sorts_twice(problem);
}

/* One array can travel with the stand-ins as it is. More than that follows by index. */
static bool needs_index(const pt_problem *problem)
{
    return problem->primitive == PT_ARGSORT || sorts_twice(problem) || !has_plain_values(problem) ||
           (problem->value_type && !rebuilds(problem));
}

static pt_problem stand_ins(const pt_problem *problem)
{
    const size_t cargo = problem->primitive == PT_ARGSORT ? pt_value_size(problem)
                         : needs_index(problem)           ? sizeof(cl_uint)
                         : rebuilds(problem)              ? pt_value_size(problem)
                                                          : pt_element_size(problem);
    const size_t bytes =
        problem->primitive == PT_SEGSORT ? sizeof(cl_ulong) : pt_ceil_div(width_of(problem), 8);
    return (pt_problem){PT_SORT, pt_unsigned_type(bytes),
                        .value_type = cargo ? pt_unsigned_type(cargo) : PT_NO_TYPE,
                        .in_place = true};
}

static void suggest(const pt_limits *limits, const pt_problem *problem, unsigned *value)
{
    const pt_problem inner = stand_ins(problem);
    pt_suggest_each(limits, problem, value);
    value[STAND_IN_BITS] = 8 * (unsigned)pt_element_size(&inner);
    value[INDEX_BITS] = needs_index(problem) ? 8 * (unsigned)pt_value_size(&inner) : 0;
    value[REBUILDS] = rebuilds(problem);
    value[GATHERS_VALUES] =
        needs_index(problem) && problem->value_type && problem->primitive != PT_ARGSORT;
}

static void run(pt_launcher *l, const pt_job *job, const unsigned *value)
{
    const pt_problem *problem = job->problem;
    const size_t count = job->count;
    if (count == 0)
        return;
    if ((value[INDEX_BITS] == 32 && count > CL_UINT_MAX) || job->segments > CL_UINT_MAX)
        pt_refuse_count(l, CL_UINT_MAX);
    const pt_span stand_in = pt_scratch(l, count, value[STAND_IN_BITS] / 8);
    pt_span index = job->values_out;
    if (value[INDEX_BITS] && problem->primitive != PT_ARGSORT)
        index = pt_scratch(l, count, sizeof(cl_uint));
    const bool gathers = value[GATHERS_VALUES] || (value[INDEX_BITS] && !value[REBUILDS]);
    pt_records from = pt_records_in(job);
    if (gathers && problem->in_place) {
        from = pt_scratch_records(l, job, count);
        pt_launch_stretches(l, "keep_input", count, value,
                            PT_ARGS(job->in, job->values_in, PT_RECORDS_ARGS(from), count));
    }
    pt_launch_stretches(l, "make_stand_ins", count, value,
                        PT_ARGS(job->in, count, problem->begin_bit, width_of(problem), job->offsets,
                                sorts_twice(problem) ? 0 : job->segments, stand_in.buffer, index));

    const pt_job sort = {.count = count,
                         .in = stand_in,
                         .out = stand_in,
                         .values_in = value[INDEX_BITS] ? index
                                      : value[REBUILDS] ? job->values_in
                                                        : job->in,
                         .values_out = value[INDEX_BITS] ? index
                                       : value[REBUILDS] ? job->values_out
                                                         : job->out};
    pt_run_child(l, 0, sort);
    if (sorts_twice(problem)) {
        pt_launch_stretches(l, "stand_in_segments", count, value,
                            PT_ARGS(count, job->offsets, job->segments, stand_in.buffer, index));
        pt_run_child(l, 0, sort);
    }
    if (job->out.buffer && (value[REBUILDS] || value[INDEX_BITS]))
        pt_launch_stretches(l, "write_records", count, value,
                            PT_ARGS(PT_RECORDS_ARGS(from), job->out, job->values_out, count,
                                    stand_in.buffer, index));
}

static const pt_variant adapter = {
    .name = "a sort by index",
    .source = "adapt/sorts.cl",
    .params = params,
    .child = {stand_ins},
    .suggest = suggest,
    .run = run,
};

const pt_variant *pt_sort_adapter_for(const pt_problem *problem)
{
    return problem->primitive == PT_SORT && rebuilds(problem) && has_plain_values(problem)
               ? NULL
               : &adapter;
}
