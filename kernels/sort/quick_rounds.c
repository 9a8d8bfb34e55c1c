#include "sort/quick_rounds.h"

enum { IN_INPUT, IN_SPARE, IN_OUTPUT };
enum { RANGE_BYTES = 8 * sizeof(cl_ulong), CHUNKS_A_CORE = 32 };

typedef struct tally {
    cl_uint large, chunks, small, ticket;
} tally;

void pt_quick_run(pt_launcher *l, const pt_job *job, pt_quick_shape shape)
{
    const size_t cores = job->limits->cores;
    const size_t group = shape.group;
    const pt_records sides[] = {pt_records_in(job), pt_scratch_records(l, job, job->count),
                                pt_records_out(job)};
    const unsigned sampled = pt_sampled_levels(job->count, shape.depth);
    const size_t share = job->count / (cores * shape.shares);
    /* A part that is a little over its share is not worth another round. */
    const size_t most_small = pt_max(pt_min(share + share / 8, job->count), shape.least_share);
    if (job->count <= most_small) {
        pt_launch(l, "finish_alone", 1, group,
                  PT_ARGS(PT_RECORDS_ARGS(sides[IN_INPUT]), PT_RECORDS_ARGS(sides[IN_SPARE]),
                          PT_RECORDS_ARGS(sides[IN_OUTPUT]), job->count, sampled));
        return;
    }

    const size_t tiles = pt_ceil_div(job->count, shape.tile * cores * CHUNKS_A_CORE);
    const size_t chunk = shape.tile * pt_min(tiles, CL_INT_MAX / shape.tile);
    const size_t most_large = job->count / most_small;
    const size_t most_chunks = job->count / chunk + most_large;
    const size_t small_room = 6 * most_large;
    cl_mem large[] = {pt_scratch(l, most_large, RANGE_BYTES).buffer,
                      pt_scratch(l, most_large, RANGE_BYTES).buffer};
    cl_mem small = pt_scratch(l, small_room, RANGE_BYTES).buffer;
    cl_mem owners = pt_scratch(l, most_chunks, sizeof(cl_uint)).buffer;
    cl_mem listed = pt_scratch(l, 1, sizeof(tally)).buffer;
    const pt_span lowers = pt_scratch(l, most_chunks + 1, sizeof(cl_ulong));

    tally now = {0};
    unsigned side = IN_INPUT;
    for (unsigned round = 0;; round++) {
        const pt_records from = sides[side];
        cl_mem ranges = large[round % 2];
        pt_launch(l, "list_ranges", 1, group,
                  PT_ARGS(from.keys, side, round == 0 ? job->count : now.large,
                          large[1 - round % 2], lowers.buffer, ranges, small, now.small, owners,
                          listed, most_small, chunk, sampled));
        pt_read(l, listed, &now, sizeof now);
        if (now.large == 0 || now.small + 2 * now.large > small_room) {
            pt_launch(l, "finish_ranges", pt_min(now.small, group > 1 ? 8 * cores : cores), group,
                      PT_ARGS(PT_RECORDS_ARGS(sides[IN_SPARE]), PT_RECORDS_ARGS(sides[IN_OUTPUT]),
                              small, now.small, listed));
            now.small = 0;
        }
        if (now.large == 0)
            return;

        side = side == IN_SPARE ? IN_OUTPUT : IN_SPARE;
        pt_launch(l, "count_chunks", now.chunks, group,
                  PT_ARGS(PT_RECORDS_ARGS(from), ranges, owners, chunk, lowers.buffer));
        pt_run_child(l, 0, (pt_job){.count = now.chunks + 1, .in = lowers, .out = lowers});
        pt_launch(l, "scatter_chunks", now.chunks, group,
                  PT_ARGS(PT_RECORDS_ARGS(from), PT_RECORDS_ARGS(sides[side]), ranges, owners,
                          chunk, lowers.buffer));
    }
}
