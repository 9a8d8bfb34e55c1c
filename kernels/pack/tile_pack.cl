/* The store step of pack on a work-group: the kept elements close ranks in local memory, which
 * needs no carry, and leave in coalesced stores. */
#include "pack/sum.cl"

#define TILE_WORDS 1
#include "common/tile.cl"

typedef struct {
    T kept[TILE];
} stage_t;

INLINE void stage_tile(local stage_t *stage, const tile_t *tile)
{
    UNROLL
    for (uint row = 0; row < ROWS; row++) {
        uint place = (uint)tile->before[row];
        UNROLL
        for (uint i = 0; i < RUN; i++)
            if ((tile->flags[row] >> i) & 1)
                stage->kept[place++] = tile->run[row].at[i];
    }
}

INLINE void store_tile(local stage_t *stage, const job_t *job, const tile_t *tile, sum_t carry)
{
    global T *out = job->out + carry;
    for (uint i = item_id(); i < (uint)tile->total; i += GROUP)
        out[i] = stage->kept[i];
}
