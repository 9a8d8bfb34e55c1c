#include "common/job.h"
#include "sort/radix_tile.h"

enum { GROUP = PT_RADIX_GROUP, PATIENCE = PT_RADIX_PARAMS };

/* A state keeps 30 bits of a place. */
enum { MOST_KEYS = (1 << 30) - 1 };

static const pt_param params[] = {
    PT_RADIX_TILE_PARAMS,
    PT_PATIENCE_PARAM,
    {0},
};

static void suggest(const pt_limits *limits, const pt_problem *problem, unsigned *value)
{
    pt_radix_suggest(limits, problem, value);
    value[PATIENCE] = 64;
}

static const char *refuse(const pt_limits *limits, const pt_problem *problem, const unsigned *value)
{
    const char *reason = pt_refuse_long_loops(limits);
    return reason ? reason : pt_radix_refuse(limits, problem, value);
}

static void run(pt_launcher *l, const pt_job *job, const unsigned *value)
{
    if (pt_radix_one_tile(l, job, value))
        return;
    const size_t most = pt_min(MOST_KEYS, MOST_KEYS / PT_DIGITS * pt_radix_tile(value));
    if (job->count > most)
        pt_refuse_count(l, most);
    const size_t group = value[GROUP];
    const size_t tiles = pt_ceil_div(job->count, pt_radix_tile(value));
    const size_t resident = pt_min(tiles, (size_t)job->limits->cores * 4);
    const size_t word_count = (pt_element_size(job->problem) + tiles) * PT_DIGITS;
    cl_mem words = pt_scratch(l, word_count, sizeof(cl_uint)).buffer;
    const pt_radix_route route = pt_radix_find_route(l, job, value);

    pt_launch(l, "clear_words", resident, group, PT_ARGS(words, word_count));
    pt_launch(l, "count_all_digits", resident, group,
              PT_ARGS(PT_RECORDS_ARGS(route.stop[0]), job->count, words));
    pt_launch(l, "find_starts", route.passes, group, PT_ARGS(words));
    for (unsigned pass = 0; pass < route.passes; pass++)
        pt_launch(l, "sort_pass", tiles, group,
                  PT_ARGS(PT_RECORDS_ARGS(route.stop[pass]), PT_RECORDS_ARGS(route.stop[pass + 1]),
                          job->count, words, pass, value[PATIENCE]));
}

const pt_variant pt_sort_radix_onesweep = {
    .primitive = PT_SORT,
    .name = "radix-onesweep",
    .class = PT_CLASS_GPU,
    .summary = "one launch a digit, by decoupled look-back with fallback",
    .source = "sort/radix_onesweep.cl",
    .params = params,
    .suggest = suggest,
    .refuse = refuse,
    .run = run,
};
