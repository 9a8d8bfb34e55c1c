#include "reduce/levels.h"

enum { VECTOR, SHARES };

static const pt_param params[] = {
    PT_VECTOR_PARAM,
    {"shares", "chunks for each core", NULL, {1, 2, 4, 8, 16, 32}, PT_ANY_BETWEEN},
    {0},
};

static void suggest(const pt_limits *limits, const pt_problem *problem, unsigned *value)
{
    value[VECTOR] = pt_suggest_vector(limits, pt_element_size(problem));
    value[SHARES] = 4;
}

static const char *refuse(const pt_limits *limits, const pt_problem *problem, const unsigned *value)
{
    return pt_refuse_long_loops(limits);
}

static void run(pt_launcher *l, const pt_job *job, const unsigned *value)
{
    const size_t block = (size_t)1024 * value[VECTOR];
    const size_t share = pt_ceil_div(job->count, block * job->limits->cores * value[SHARES]);
    /* One core folds what its own cache holds sooner than a second launch starts. */
    const size_t least = pt_core_cache_bytes(job->limits) / pt_element_size(job->problem) / block;
    const size_t blocks = pt_min(pt_max(share, pt_max(least, 1)), PT_MOST_TERMS / 2);
    pt_reduce_in_levels(l, job, 1, blocks * block, block);
}

const pt_variant pt_reduce_vectors = {
    .primitive = PT_REDUCE,
    .name = "vectors",
    .class = PT_CLASS_CPU,
    .summary = "each core folds chunks with vectors",
    .source = "reduce/vectors.cl",
    .params = params,
    .suggest = suggest,
    .refuse = refuse,
    .run = run,
};
