#include "common/group_scan.h"

enum { GROUP, LANES, RUN, ROWS, WINDOW, AHEAD, PATIENCE };
enum { WAVES = ROWS + 1 };

/* Smaller tiles make a chain of float carries drift, and capped loops run out. */
enum { LEAST_TILE = 1024 };

const pt_param pt_single_pass_params[] = {
    PT_GROUP_PARAM,
    PT_LANES_PARAM,
    PT_RUN_PARAM,
    PT_ROWS_PARAM,
    {"window",
     "earlier tiles that are read at once",
     "WINDOW",
     {1, 16, 32, 64, 128, 256},
     PT_ANY_BETWEEN},
    {"ahead",
     "KiB for each compute unit by which prefetching leads",
     NULL,
     {0, 8, 16, 24, 32, 48},
     PT_ANY_BETWEEN},
    PT_PATIENCE_PARAM,
    {0},
};

const pt_param pt_two_pass_params[] = {
    PT_GROUP_PARAM,
    PT_LANES_PARAM,
    PT_RUN_PARAM,
    PT_ROWS_PARAM,
    {"waves", "work-groups for each compute unit", NULL, {1, 2, 4, 8, 16, 32, 64}, PT_ANY_BETWEEN},
    {0},
};

static size_t tile_size(const unsigned *value)
{
    return (size_t)value[GROUP] * value[ROWS] * value[RUN];
}

static size_t stage_bytes(const pt_problem *problem, const unsigned *value)
{
    const bool has_stage = pt_family(problem) == PT_PACK && problem->primitive != PT_UNPACK;
    return (has_stage ? tile_size(value) * pt_element_size(problem) : 0) +
           pt_wide_sum_bytes(problem, value[GROUP], value[LANES]);
}

/* Runs are 16 bytes. Where a shuffle costs barriers, fewer and longer runs need fewer of them. */
static void suggest_tile(const pt_limits *limits, const pt_problem *problem, unsigned *value,
                         unsigned elements)
{
    const size_t size = pt_element_size(problem);
    value[GROUP] = pt_suggest_group(limits, 256);
    value[LANES] = pt_suggest_lanes(limits);
    value[RUN] = pt_power_within((limits->native_lanes ? 16 : 64) / size, 1, 16);
    value[ROWS] = pt_power_within((size_t)elements * 4 / pt_max(size, 4) / value[RUN], 1, 16);
    while (tile_size(value) < LEAST_TILE && value[ROWS] < 16)
        value[ROWS] *= 2;
    while (stage_bytes(problem, value) > limits->local_bytes * 3 / 4 &&
           value[ROWS] * value[RUN] > 1)
        value[value[ROWS] > 1 ? ROWS : RUN] /= 2;
}

void pt_single_pass_suggest(const pt_limits *limits, const pt_problem *problem, unsigned *value)
{
    suggest_tile(limits, problem, value, limits->vendor == PT_NVIDIA ? 32 : 16);
    if (limits->backend == PT_BACKEND_PTX && problem->primitive == PT_PACK && !problem->predicate &&
        value[ROWS] == 8)
        value[ROWS] = 11; /* as much as the stage can hold */
    value[WINDOW] = (unsigned)pt_min(value[GROUP], limits->cores >= 64 ? 64 : 16);
    /* No query gives the second-level cache. NVIDIA's GPUs of this size have 40 MiB or more. */
    value[AHEAD] = limits->vendor == PT_NVIDIA && limits->cores >= 100 ? 32 : 0;
    value[PATIENCE] = 64;
}

void pt_two_pass_suggest(const pt_limits *limits, const pt_problem *problem, unsigned *value)
{
    suggest_tile(limits, problem, value, 16);
    value[WAVES] = 16;
}

const char *pt_single_pass_refuse(const pt_limits *limits, const pt_problem *problem,
                                  const unsigned *value)
{
    const size_t window_bytes = (value[WINDOW] + 2) * (pt_sum_bytes(problem) + sizeof(cl_uint));
    /* The fallback reads another work-group's input, which in place may be output by then. */
    const char *reason = problem->in_place ? "cannot work in place" : pt_refuse_long_loops(limits);
    if (reason)
        return reason;
    if (pt_rounds(problem) && tile_size(value) < LEAST_TILE)
        return "a chain of float carries needs tiles of 1,024 elements or more";
    if (value[WINDOW] > value[GROUP])
        return "the window is wider than the work-group";
    return pt_refuse_group(limits, value[GROUP], value[LANES],
                           stage_bytes(problem, value) + window_bytes);
}

const char *pt_two_pass_refuse(const pt_limits *limits, const pt_problem *problem,
                               const unsigned *value)
{
    if (limits->caps_loops && tile_size(value) < LEAST_TILE)
        return pt_refuse_long_loops(limits);
    return pt_refuse_group(limits, value[GROUP], value[LANES], stage_bytes(problem, value));
}

void pt_single_pass_run(pt_launcher *l, const pt_job *job, const unsigned *value)
{
    const size_t group = value[GROUP];
    const size_t tiles = pt_max(pt_ceil_div(job->count, tile_size(value)), 1);
    const size_t ahead = ((size_t)value[AHEAD] << 10) * job->limits->cores /
                         pt_element_size(job->problem) / tile_size(value);
    cl_mem states = pt_tile_states(l, job, tiles);
    if (tiles > 1)
        pt_launch(l, "clear_states", pt_ceil_div(tiles, group), group, PT_ARGS(states, tiles));
    pt_launch(l, "scan_tiles", tiles, group,
              PT_ARGS(PT_JOB_ARGS(job), states, ahead, value[PATIENCE]));
}

void pt_two_pass_run(pt_launcher *l, const pt_job *job, const unsigned *value)
{
    /* A float carry that takes in more tiles than this, one by one, drifts too far. */
    enum { MOST_CHUNK_TILES = 4096 };
    const size_t group = value[GROUP];
    const size_t tiles = pt_max(pt_ceil_div(job->count, tile_size(value)), 1);
    const size_t groups = (size_t)job->limits->cores * value[WAVES];
    const size_t chunk_tiles = pt_min(pt_chunk_tiles(job->limits, tiles, groups), MOST_CHUNK_TILES);
    const size_t chunks = pt_ceil_div(tiles, chunk_tiles);
    cl_mem sums = pt_scratch(l, chunks, pt_sum_bytes(job->problem)).buffer;
    if (chunks > 1) {
        pt_launch(l, "sum_chunks", chunks, group, PT_ARGS(PT_JOB_ARGS(job), sums, chunk_tiles));
        pt_launch(l, "scan_sums", 1, group, PT_ARGS(sums, chunks));
    }
    pt_launch(l, "scan_chunks", chunks, group, PT_ARGS(PT_JOB_ARGS(job), sums, chunk_tiles));
}
