/* The seven steps of reduce/harris.cl. On the host they differ only in the size of a chunk. */
#include "reduce/levels.h"

enum { GROUP, LANES };

static const pt_param params[] = {
    {"group",
     "work-items in a work-group",
     "GROUP",
     {2, 4, 8, 16, 32, 64, 128, 256, 512, 1024},
     PT_SPANS_TILE},
    PT_LANES_PARAM,
    {0},
};

static void suggest(const pt_limits *limits, const pt_problem *problem, unsigned *value)
{
    value[GROUP] = pt_power_within(limits->max_group, 2, 256);
    value[LANES] = pt_suggest_lanes(limits);
}

static const char *refuse(const pt_limits *limits, const pt_problem *problem, const unsigned *value)
{
    const size_t fold_bytes = problem->fields
                                  ? pt_sum_bytes(problem)
                                  : 2 * pt_max(pt_element_size(problem), sizeof(cl_uint));
    return pt_refuse_group(limits, value[GROUP], value[LANES], fold_bytes * value[GROUP]);
}

static const char *refuse_ordered(const pt_limits *limits, const pt_problem *problem,
                                  const unsigned *value)
{
    return pt_ops[problem->op].commutes || problem->commutes ? refuse(limits, problem, value)
                                                             : "needs an operator that commutes";
}

static void run_one_each(pt_launcher *l, const pt_job *job, const unsigned *value)
{
    const size_t chunk = (size_t)value[GROUP];
    pt_reduce_in_levels(l, job, value[GROUP], chunk, chunk);
}

static void run_two_each(pt_launcher *l, const pt_job *job, const unsigned *value)
{
    const size_t chunk = (size_t)2 * value[GROUP];
    pt_reduce_in_levels(l, job, value[GROUP], chunk, chunk);
}

static void run_many_each(pt_launcher *l, const pt_job *job, const unsigned *value)
{
    const size_t chunk = (size_t)64 * value[GROUP];
    pt_reduce_in_levels(l, job, value[GROUP], chunk, chunk);
}

#define STEP(number, what)                                                                         \
    .primitive = PT_REDUCE, .name = "harris-" #number, .class = PT_CLASS_TEXTBOOK,                 \
    .summary = (what), .source = "reduce/harris_" #number ".cl", .params = params,                 \
    .suggest = suggest

const pt_variant pt_reduce_harris_1 = {
    STEP(1, "interleaved and divergent"),
    .refuse = refuse,
    .run = run_one_each,
};

const pt_variant pt_reduce_harris_2 = {
    STEP(2, "interleaved and strided"),
    .refuse = refuse,
    .run = run_one_each,
};

const pt_variant pt_reduce_harris_3 = {
    STEP(3, "sequential addressing"),
    .refuse = refuse_ordered,
    .run = run_one_each,
};

const pt_variant pt_reduce_harris_4 = {
    STEP(4, "first add during the load"),
    .refuse = refuse_ordered,
    .run = run_two_each,
};

const pt_variant pt_reduce_harris_5 = {
    STEP(5, "last levels unrolled"),
    .refuse = refuse_ordered,
    .run = run_two_each,
};

const pt_variant pt_reduce_harris_6 = {
    STEP(6, "whole tree unrolled"),
    .refuse = refuse_ordered,
    .run = run_two_each,
};

const pt_variant pt_reduce_harris_7 = {
    STEP(7, "many elements a work-item"),
    .refuse = refuse_ordered,
    .run = run_many_each,
};
