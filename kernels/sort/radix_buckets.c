#include "sort/records.h"

enum { VECTOR, MEAN, BURST, BUCKET };

/* MOST_DIGITS and MOST_DESK in the kernels. */
enum { MOST_BITS = 12, MOST_DESK = 1 << 17 };
/* A bucket is heavy if a core's share has room for no more than this many. split_large makes
 * LARGE_PARTS of it. */
enum { HEAVY_A_CORE = 8, LARGE_PARTS = 256, RANGE_BYTES = 24 };
enum { DESK_BYTES = 768 << 10 };

static const pt_param params[] = {
    PT_VECTOR_PARAM,
    {"mean", "keys in a leaf, on average", "MEAN", {6, 7, 8, 9, 10}, 0},
    {"burst", "records of one digit that are written together", "BURST", {16, 32, 64, 128}, 0},
    {"bucket",
     "records in a bucket, on average",
     NULL,
     {256, 2048, 4096, 8192, 16384, 32768, 65536},
     PT_SPANS_TILE},
    {0},
};

static size_t record_size(const pt_problem *problem)
{
    return pt_element_size(problem) + pt_value_size(problem);
}

static void suggest(const pt_limits *limits, const pt_problem *problem, unsigned *value)
{
    value[VECTOR] = pt_suggest_vector(limits, pt_max(pt_element_size(problem), 4));
    value[MEAN] = 8;
    value[BURST] = 64;
    value[BUCKET] =
        pt_power_within(pt_core_cache_bytes(limits) / 16 / record_size(problem), 2048, 65536);
}

static const char *refuse(const pt_limits *limits, const pt_problem *problem, const unsigned *value)
{
    return pt_refuse_long_loops(limits);
}

static void run(pt_launcher *l, const pt_job *job, const unsigned *value)
{
    const pt_records in = pt_records_in(job);
    const pt_records out = pt_records_out(job);
    const size_t desk_size = pt_power_within(DESK_BYTES / record_size(job->problem), 1, MOST_DESK);
    if (job->count <= pt_min(value[BUCKET], desk_size)) {
        const pt_records desk = pt_scratch_records(l, job, desk_size);
        pt_launch(l, "sort_alone", 1, 1,
                  PT_ARGS(PT_RECORDS_ARGS(in), PT_RECORDS_ARGS(out), PT_RECORDS_ARGS(desk),
                          job->count, desk_size));
        return;
    }

    const size_t cores = pt_min(job->limits->cores, pt_ceil_div(job->count, value[BUCKET]));
    unsigned bits = 4;
    while (job->count >> bits > value[BUCKET] && bits < MOST_BITS &&
           (size_t)value[BURST] << (bits + 1) <= desk_size)
        bits++;
    const pt_records spare = pt_scratch_records(l, job, job->count);
    const pt_records desks = pt_scratch_records(l, job, cores * desk_size);
    cl_mem counts = pt_scratch(l, cores << bits, sizeof(cl_ulong)).buffer;
    cl_mem starts = pt_scratch(l, ((size_t)1 << bits) + 1, sizeof(cl_ulong)).buffer;
    cl_mem tally = pt_scratch(l, 3, sizeof(cl_uint)).buffer;
    cl_mem shared = pt_scratch(l, cores * HEAVY_A_CORE * LARGE_PARTS, RANGE_BYTES).buffer;
    const bool shares_heavy = cores > 1 && job->count / (cores * HEAVY_A_CORE) > desk_size;
    const size_t heavy = shares_heavy ? job->count / (cores * HEAVY_A_CORE) : SIZE_MAX;

    pt_launch(l, "count_shares", cores, 1, PT_ARGS(PT_RECORDS_ARGS(in), job->count, bits, counts));
    pt_launch(l, "spread_shares", cores, 1,
              PT_ARGS(PT_RECORDS_ARGS(in), PT_RECORDS_ARGS(spare), PT_RECORDS_ARGS(desks),
                      job->count, bits, desk_size, counts, starts, tally));
    for (unsigned takes_shared = 0; takes_shared <= shares_heavy; takes_shared++)
        pt_launch(l, "sort_buckets", cores, 1,
                  PT_ARGS(PT_RECORDS_ARGS(out), PT_RECORDS_ARGS(spare), PT_RECORDS_ARGS(desks),
                          bits, desk_size, starts, tally, heavy, shared, takes_shared));
}

const pt_variant pt_sort_radix_buckets = {
    .primitive = PT_SORT,
    .name = "radix-buckets",
    .class = PT_CLASS_CPU,
    .summary = "a top-digit split, then a grid of vector networks",
    .source = "sort/radix_buckets.cl",
    .params = params,
    .suggest = suggest,
    .refuse = refuse,
    .run = run,
};
