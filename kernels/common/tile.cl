/* A work-group's tile of a scan, held in registers.
 *
 * Each sub-group owns ROWS consecutive rows, and a row is one run a lane. So every access is wide
 * and coalesced, and the elements need no trip through local memory to get into order.
 *
 * The including file defines sum_t, its functions and sum_of: see scan/sum.cl. */
#include "common/group.cl"
#include "common/run.cl"

#define TILE (GROUP * ROWS * RUN)

/* The words of a sum that one tile can fill. */
#ifndef TILE_WORDS
#define TILE_WORDS SUM_WORDS
#endif

typedef struct {
    ulong first;
    uint count;
    run_t run[ROWS];
    uint flags[ROWS];
    sum_t before[ROWS]; /* the sum of the tile up to each run */
    sum_t total;
} tile_t;

INLINE uint run_index(uint row)
{
    return ((subgroup_id() * ROWS + row) * LANES + lane_id()) * RUN;
}

INLINE uint tile_count(const job_t *job, ulong first)
{
    return (uint)LESSER(job->count - first, TILE);
}

/* Moves `running`, the sum of the sub-group's rows so far, past a row. Returns the sum up to this
 * lane's run. What pads the last tile lies after every output, so its value does not matter. */
INLINE sum_t scan_row(local group_t *group, const job_t *job, sum_t *running, run_t run, uint flags)
{
    sum_t sum = sum_of(job, run.at[0], flags & 1);
    UNROLL
    for (uint i = 1; i < RUN; i++)
        sum = sum_join(sum, sum_of(job, run.at[i], (flags >> i) & 1));
    sum_t row_total;
    const sum_t before = sum_join(*running, subgroup_scan(group, sum, &row_total, TILE_WORDS));
    *running = sum_join(*running, row_total);
    return before;
}

INLINE void load_rows(const job_t *job, tile_t *tile, bool whole)
{
    UNROLL
    for (uint row = 0; row < ROWS; row++) {
        const uint index = run_index(row);
        tile->run[row] = load_run(job, tile->first, index, tile->count, whole);
        tile->flags[row] = load_run_flags(job, tile->first, index, tile->count, whole);
    }
}

/* Acts as a group_barrier. */
INLINE void load_tile(local group_t *group, const job_t *job, ulong number, tile_t *tile)
{
    tile->first = number * TILE;
    tile->count = tile_count(job, tile->first);
    if (tile->count == TILE && is_input_aligned(job))
        load_rows(job, tile, true);
    else
        load_rows(job, tile, false);

    sum_t running = sum_empty();
    UNROLL
    for (uint row = 0; row < ROWS; row++)
        tile->before[row] = scan_row(group, job, &running, tile->run[row], tile->flags[row]);
    const sum_t below = scan_subgroups(group, running, &tile->total);
    UNROLL
    for (uint row = 0; row < ROWS; row++)
        tile->before[row] = sum_join(below, tile->before[row]);
}

/* The store step for outputs that have no pattern to them. */
INLINE void store_elements(const job_t *job, const tile_t *tile, sum_t carry)
{
    UNROLL
    for (uint row = 0; row < ROWS; row++) {
        sum_t sum = sum_join(carry, tile->before[row]);
        UNROLL
        for (uint i = 0; i < RUN; i++)
            if (run_index(row) + i < tile->count)
                store_element(job, &sum, tile->first + run_index(row) + i, tile->run[row].at[i],
                              (tile->flags[row] >> i) & 1);
    }
}

/* The total that load_tile finds, to the bit, but a row at a time: the caller's registers are full
 * of its own tile. */
typedef group_t tile_memory_t;
INLINE sum_t sum_tile_again(local group_t *group, const job_t *job, ulong number)
{
    const ulong first = number * TILE;
    const uint count = tile_count(job, first);
    sum_t running = sum_empty();
#pragma unroll 1
    for (uint row = 0; row < ROWS; row++) {
        const uint index = run_index(row);
        scan_row(group, job, &running, load_run(job, first, index, count, false),
                 load_run_flags(job, first, index, count, false));
    }
    sum_t total;
    scan_subgroups(group, running, &total);
    return total;
}
