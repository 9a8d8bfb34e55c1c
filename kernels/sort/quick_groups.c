#include "sort/quick_rounds.h"

enum { GROUP, LANES, ITEMS, SHARES, DEPTH };

static const pt_param params[] = {
    PT_GROUP_PARAM,
    PT_LANES_PARAM,
    /* An odd number keeps neighbouring work-items in different banks of local memory. */
    {"items",
     "keys that a work-item holds",
     "ITEMS",
     {1, 3, 5, 7, 9, 11, 13, 15, 19, 23},
     PT_ANY_BETWEEN | PT_SPANS_TILE},
    PT_SHARES_PARAM,
    PT_DEPTH_PARAM,
    {0},
};

static const char *refuse(const pt_limits *limits, const pt_problem *problem, const unsigned *value)
{
    const size_t tile = (size_t)value[GROUP] * value[ITEMS];
    const size_t stage = (tile + 1) * (pt_element_size(problem) + pt_value_size(problem));
    const char *reason = pt_refuse_long_loops(limits);
    return reason
               ? reason
               : pt_refuse_group(limits, value[GROUP], value[LANES], stage + PT_QUICK_STACK_BYTES);
}

static void suggest(const pt_limits *limits, const pt_problem *problem, unsigned *value)
{
    value[GROUP] = pt_suggest_group(limits, limits->backend == PT_BACKEND_PTX ? 512 : 256);
    value[LANES] = pt_suggest_lanes(limits);
    value[ITEMS] = pt_element_size(problem) + pt_value_size(problem) > 4 ? 9 : 15;
    value[SHARES] = value[GROUP] > 256 ? 8 : 16;
    value[DEPTH] = 2;
    while (value[ITEMS] > 1 && !limits->caps_loops && refuse(limits, problem, value))
        value[ITEMS] -= 2;
}

static void run(pt_launcher *l, const pt_job *job, const unsigned *value)
{
    const size_t tile = (size_t)value[GROUP] * value[ITEMS];
    pt_quick_run(l, job,
                 (pt_quick_shape){value[GROUP], tile, 2 * tile, value[SHARES], value[DEPTH]});
}

const pt_variant pt_sort_quick_groups = {
    .primitive = PT_SORT,
    .name = "quick-groups",
    .class = PT_CLASS_GPU,
    .summary = "quicksort with ballot partitions, finished in local memory",
    .source = "sort/quick_groups.cl",
    .params = params,
    .rank = 2,
    .blocks = true,
    .child = {pt_scan_of_counts},
    .suggest = suggest,
    .refuse = refuse,
    .run = run,
};

const pt_variant pt_sort_quick_portable = {
    .primitive = PT_SORT,
    .name = "quick-portable",
    .class = PT_CLASS_PORTABLE,
    .summary = "quicksort finished in local memory, in plain OpenCL C 1.2",
    .source = "sort/quick_groups.cl",
    .params = params,
    .rank = 1,
    .blocks = true,
    .child = {pt_scan_of_counts},
    .suggest = suggest,
    .refuse = refuse,
    .run = run,
};
