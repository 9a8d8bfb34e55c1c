/* The store step of pack on a work-group: the kept elements close ranks in local memory, which
 * needs no carry, and leave in coalesced stores. In a partition the others follow them. */
#include "pack/sum.cl"

#define TILE_WORDS 1
#include "common/tile.cl"

typedef struct {
    T kept[UNPACK ? 1 : TILE];
} stage_t;

INLINE void stage_tile(local stage_t *stage, const tile_t *tile)
{
    UNROLL
    for (uint row = 0; row < ROWS * !UNPACK; row++) {
        uint place = (uint)tile->before[row];
        UNROLL
        for (uint i = 0; i < RUN; i++) {
            if ((tile->flags[row] >> i) & 1)
                stage->kept[place++] = tile->run[row].at[i];
            else if (PARTITION)
                stage->kept[(uint)tile->total + run_index(row) + i - place] = tile->run[row].at[i];
        }
    }
}

INLINE void store_tile(local stage_t *stage, const job_t *job, const tile_t *tile, sum_t carry)
{
#if UNPACK
    store_elements(job, tile, carry);
#else
    global T *out = job->out + carry;
    for (uint i = item_id(); i < (uint)tile->total; i += GROUP)
        out[i] = stage->kept[i];
    for (uint i = (uint)tile->total + item_id(); PARTITION && i < tile->count; i += GROUP)
        job->out[place_if_dropped(job, carry + tile->total, tile->first + i)] = stage->kept[i];
#endif
}
