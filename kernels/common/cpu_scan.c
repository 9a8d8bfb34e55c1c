#include "common/cpu_scan.h"

enum { TILE, VECTOR, BLOCK, AHEAD, STREAM, PATIENCE };

/* Outside this range of tiles, a long float sum drifts by more than the stated bound. */
enum { LEAST_TILE = 1024, MOST_TILE = 131072 };

/* Waking another core costs more than one core takes for this much input. */
enum { BYTES_WORTH_A_CORE = 256 << 10 };

/* Within one range of sizes, streaming either pays or does not. */
enum { NEVER = 1 << 20 };

// clang-format off
#define CPU_SCAN_PARAMS \
    {"tile", "elements that a core takes at a time", NULL, \
     {LEAST_TILE, 2048, 4096, 8192, 16384, 32768, 65536, MOST_TILE}, PT_SPANS_TILE}, \
    PT_VECTOR_PARAM, \
    {"block", "elements between turns at reading and writing", "BLOCK", \
     {64, 128, 256, 512, 1024}, 0}, \
    {"ahead", "elements by which prefetching leads", "AHEAD", {0, 512, 1024, 2048, 4096, 8192}, 0}, \
    {"stream", "MiB of input from which stores bypass the caches", NULL, \
     {0, NEVER}, PT_ANY_BETWEEN}
// clang-format on

const pt_param pt_chained_params[] = {CPU_SCAN_PARAMS, PT_PATIENCE_PARAM, {0}};
const pt_param pt_blocked_params[] = {CPU_SCAN_PARAMS, {0}};

void pt_cpu_scan_suggest(const pt_limits *limits, const pt_problem *problem, unsigned *value)
{
    const size_t size = pt_element_size(problem);
    /* Two tiles are in a core's cache at once, and take half of it. */
    value[TILE] = pt_power_within(pt_core_cache_bytes(limits) / 4 / size,
                                  (unsigned)pt_max(4096 / size, LEAST_TILE), MOST_TILE);
    value[VECTOR] =
        pt_suggest_vector(limits, pt_family(problem) == PT_PACK ? pt_max(size, 4) : size);
    value[BLOCK] = pt_power_within((problem->primitive == PT_SCAN ? 256 : 1024) / size, 64, 1024);
    /* A core with narrower vectors gets to a line later, so it needs less of a lead. */
    const size_t lead =
        (limits->l1_bytes ? limits->l1_bytes : 16384) / (limits->vector_bytes < 64 ? 16 : 4);
    value[AHEAD] = pt_power_within(lead / size, 512, 8192);
    /* Input and output share the last cache. */
    value[STREAM] = (unsigned)(limits->last_cache_bytes >> 21);
    value[PATIENCE] = 1024;
}

const char *pt_chained_refuse(const pt_limits *limits, const pt_problem *problem,
                              const unsigned *value)
{
    if (value[TILE] * pt_element_size(problem) < 100 * pt_state_bytes(problem))
        return "the tiles' states would take more than 1% of the input";
    return pt_refuse_long_loops(limits);
}

const char *pt_blocked_refuse(const pt_limits *limits, const pt_problem *problem,
                              const unsigned *value)
{
    if (value[TILE] * pt_element_size(problem) < 100 * pt_sum_bytes(problem))
        return "the tiles' sums would take more than 1% of the input";
    return pt_refuse_long_loops(limits);
}

typedef struct division {
    size_t tiles, cores;
    bool stream;
} division;

static division divide(const pt_job *job, const unsigned *value)
{
    const size_t bytes = job->count * pt_element_size(job->problem);
    const size_t tiles = pt_max(pt_ceil_div(job->count, value[TILE]), 1);
    const size_t useful = pt_min(tiles, pt_max(bytes / BYTES_WORTH_A_CORE, 1));
    /* In place, the line to be written was just read. */
    const bool stream = !job->problem->in_place && bytes >> 20 >= value[STREAM];
    return (division){tiles, pt_min(job->limits->cores, useful), stream};
}

void pt_chained_run(pt_launcher *l, const pt_job *job, const unsigned *value)
{
    const division work = divide(job, value);
    cl_mem states = pt_tile_states(l, job, work.tiles);
    if (work.cores > 1)
        pt_launch(l, "clear_states", 1, 1, PT_ARGS(states, work.tiles));
    pt_launch(l, "scan_tiles", work.cores, 1,
              PT_ARGS(PT_JOB_ARGS(job), states, value[TILE], value[PATIENCE], work.stream));
    if (work.cores > 1 && job->problem->in_place)
        pt_launch(l, "scan_deferred_tiles", work.cores, 1,
                  PT_ARGS(PT_JOB_ARGS(job), states, value[TILE]));
}

void pt_blocked_run(pt_launcher *l, const pt_job *job, const unsigned *value)
{
    const division work = divide(job, value);
    cl_mem sums = pt_scratch(l, work.tiles, pt_sum_bytes(job->problem)).buffer;
    if (work.tiles > 1)
        pt_launch(l, "sum_tiles", work.cores, 1,
                  PT_ARGS(PT_JOB_ARGS(job), sums, value[TILE], work.tiles));
    pt_launch(l, "scan_tiles", work.cores, 1,
              PT_ARGS(PT_JOB_ARGS(job), sums, value[TILE], work.tiles, work.stream));
}
