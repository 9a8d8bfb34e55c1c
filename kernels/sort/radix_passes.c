#include "sort/radix_tile.h"

enum { GROUP = PT_RADIX_GROUP, WAVES = PT_RADIX_PARAMS };

static const pt_param params[] = {
    PT_RADIX_TILE_PARAMS,
    {"waves", "work-groups for each compute unit", NULL, {1, 2, 4, 8, 12, 24, 48}, PT_ANY_BETWEEN},
    {0},
};

static void suggest(const pt_limits *limits, const pt_problem *problem, unsigned *value)
{
    pt_radix_suggest(limits, problem, value);
    value[WAVES] = 12;
}

static void run(pt_launcher *l, const pt_job *job, const unsigned *value)
{
    if (pt_radix_one_tile(l, job, value))
        return;
    const size_t group = value[GROUP];
    const size_t tile = pt_radix_tile(value);
    const size_t share = pt_chunk_tiles(job->limits, pt_ceil_div(job->count, tile),
                                        (size_t)job->limits->cores * value[WAVES]);
    const size_t chunk = tile * pt_min(share, CL_INT_MAX / tile); /* a chunk's counts are 32-bit */
    const size_t chunks = pt_ceil_div(job->count, chunk);
    const pt_span cells = pt_scratch(l, chunks * PT_DIGITS, sizeof(cl_ulong));
    const pt_radix_route route = pt_radix_find_route(l, job, value);

    for (unsigned pass = 0; pass < route.passes; pass++) {
        const pt_records from = route.stop[pass];
        const unsigned shift = pass * PT_DIGIT_BITS;
        pt_launch(l, "count_chunks", chunks, group,
                  PT_ARGS(PT_RECORDS_ARGS(from), job->count, chunk, shift, cells.buffer));
        pt_run_child(l, 0, (pt_job){.count = chunks * PT_DIGITS, .in = cells, .out = cells});
        pt_launch(l, "scatter_chunks", chunks, group,
                  PT_ARGS(PT_RECORDS_ARGS(from), PT_RECORDS_ARGS(route.stop[pass + 1]), job->count,
                          chunk, shift, cells.buffer));
    }
}

const pt_variant pt_sort_radix_passes = {
    .primitive = PT_SORT,
    .name = "radix-passes",
    .class = PT_CLASS_GPU,
    .summary = "count, scan and scatter for each digit; no group waits",
    .source = "sort/radix_passes.cl",
    .params = params,
    .rank = 1,
    .child = {pt_scan_of_counts},
    .suggest = suggest,
    .refuse = pt_radix_refuse,
    .run = run,
};

const pt_variant pt_sort_radix_portable = {
    .primitive = PT_SORT,
    .name = "radix-portable",
    .class = PT_CLASS_PORTABLE,
    .summary = "count, scan and scatter for each digit, in plain OpenCL C 1.2",
    .source = "sort/radix_passes.cl",
    .params = params,
    .child = {pt_scan_of_counts},
    .suggest = suggest,
    .refuse = pt_radix_refuse,
    .run = run,
};
