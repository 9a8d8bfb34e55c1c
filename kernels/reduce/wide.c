#include "reduce/levels.h"

enum { GROUP, LANES, RUN, ROWS, WAVES };

static const pt_param params[] = {
    PT_GROUP_PARAM,
    PT_LANES_PARAM,
    PT_RUN_PARAM,
    PT_ROWS_PARAM,
    {"waves",
     "work-groups for each compute unit",
     NULL,
     {1, 2, 4, 8, 16, 32, 64, 128},
     PT_ANY_BETWEEN},
    {0},
};

static void suggest(const pt_limits *limits, const pt_problem *problem, unsigned *value)
{
    const size_t run_bytes = limits->kind == PT_GPU ? 16 : 64;
    value[GROUP] = pt_suggest_group(limits, 256);
    value[LANES] = pt_suggest_lanes(limits);
    value[RUN] = pt_power_within(run_bytes / pt_element_size(problem), 1, 16);
    value[ROWS] = 4;
    value[WAVES] = 32;
}

static const char *refuse(const pt_limits *limits, const pt_problem *problem, const unsigned *value)
{
    return pt_refuse_group(limits, value[GROUP], value[LANES],
                           pt_wide_sum_bytes(problem, value[GROUP], value[LANES]));
}

static void run(pt_launcher *l, const pt_job *job, const unsigned *value)
{
    /* One work-group folds this many tiles sooner than a second launch starts. */
    enum { TILES_FOR_ONE = 4 };
    const pt_limits *limits = job->limits;
    const size_t tile = (size_t)value[GROUP] * value[RUN] * value[ROWS];
    const size_t tiles = pt_ceil_div(job->count, tile);
    const size_t most = pt_chunk_tiles(limits, PT_MOST_TERMS, 1);
    const size_t share = pt_chunk_tiles(limits, tiles, (size_t)limits->cores * value[WAVES]);
    const size_t chunk_tiles = tiles <= TILES_FOR_ONE ? TILES_FOR_ONE : pt_min(share, most);
    pt_reduce_in_levels(l, job, value[GROUP], chunk_tiles * tile, most * tile);
}

const pt_variant pt_reduce_wide = {
    .primitive = PT_REDUCE,
    .name = "wide",
    .class = PT_CLASS_GPU,
    .summary = "wide loads, then sub-group shuffles",
    .source = "reduce/wide.cl",
    .params = params,
    .suggest = suggest,
    .refuse = refuse,
    .run = run,
};

const pt_variant pt_reduce_portable = {
    .primitive = PT_REDUCE,
    .name = "portable",
    .class = PT_CLASS_PORTABLE,
    .summary = "wide loads, in plain OpenCL C 1.2",
    .source = "reduce/wide.cl",
    .params = params,
    .suggest = suggest,
    .refuse = refuse,
    .run = run,
};
