/* The store step of scan and segscan on a work-group: each run goes back where it came from. */
#include "common/tile.cl"

typedef uint stage_t;

/* What can be done before the carry is known: nothing, here. */
INLINE void stage_tile(local stage_t *stage, const tile_t *tile)
{
}

INLINE void store_rows(const job_t *job, const tile_t *tile, sum_t carry, bool whole)
{
    UNROLL
    for (uint row = 0; row < ROWS; row++) {
        sum_t sum = sum_join(carry, tile->before[row]);
        run_t run = tile->run[row];
        UNROLL
        for (uint i = 0; i < RUN; i++)
            run.at[i] = scan_element(job, &sum, run.at[i], (tile->flags[row] >> i) & 1);
        store_run(job, tile->first, run_index(row), tile->count, whole, run);
    }
}

/* A group_barrier must stand between stage_tile and this. */
INLINE void store_tile(local stage_t *stage, const job_t *job, const tile_t *tile, sum_t carry)
{
    if (TOTALS)
        store_elements(job, tile, carry);
    else if (tile->count == TILE && (T_OWN || REVERSE || is_aligned(job->out, sizeof(run_t))))
        store_rows(job, tile, carry, true);
    else
        store_rows(job, tile, carry, false);
}
