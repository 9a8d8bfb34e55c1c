#include "sort/quick_rounds.h"

enum { VECTOR, SHARES, DEPTH };

static const pt_param params[] = {PT_VECTOR_PARAM, PT_SHARES_PARAM, PT_DEPTH_PARAM, {0}};

static void suggest(const pt_limits *limits, const pt_problem *problem, unsigned *value)
{
    const size_t widest = pt_max(pt_element_size(problem), pt_value_size(problem));
    value[VECTOR] = pt_suggest_vector(limits, pt_max(widest, 4));
    value[SHARES] = limits->cores <= 2 ? 1 : 4;
    value[DEPTH] = 2;
}

static const char *refuse(const pt_limits *limits, const pt_problem *problem, const unsigned *value)
{
    return pt_refuse_long_loops(limits);
}

static void run(pt_launcher *l, const pt_job *job, const unsigned *value)
{
    const size_t least_share = pt_core_cache_bytes(job->limits) / 8;
    pt_quick_run(l, job,
                 (pt_quick_shape){1, least_share / 8, least_share, value[SHARES], value[DEPTH]});
}

const pt_variant pt_sort_quick_vectors = {
    .primitive = PT_SORT,
    .name = "quick-vectors",
    .class = PT_CLASS_CPU,
    .summary = "quicksort with vector partitions and vector networks",
    .source = "sort/quick_vectors.cl",
    .params = params,
    .rank = 1,
    .blocks = true,
    .child = {pt_scan_of_counts},
    .suggest = suggest,
    .refuse = refuse,
    .run = run,
};
