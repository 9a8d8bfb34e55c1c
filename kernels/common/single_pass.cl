/* The single-pass skeleton for work-groups: load a tile, look back for its carry, store it. Moves
 * each element once in and once out.
 *
 * A work-group that waits for its carry has no loads in flight. So each first prefetches the tile
 * that lies `ahead`, which keeps memory busy, and lets that tile post its aggregate sooner. */
#include "common/lookback.cl"

KERNEL void scan_tiles(JOB_PARAMS, global uint *states, ulong ahead, ulong patience)
{
    local group_t group;
    local window_t window;
    local stage_t stage;
    local sum_t shared_carry;
    const job_t job = JOB;
    const ulong number = get_group_id(0);

    if (ahead > 0 && (number + ahead + 1) * TILE <= count) {
        if (!UNPACK)
            prefetch_tile(job.in + place_of(&job, (number + ahead) * TILE + REVERSE * (TILE - 1)),
                          TILE * sizeof(IN));
        if (HAS_FLAGS && PLAIN_FLAGS)
            prefetch_tile(job.flags + (number + ahead) * TILE, TILE);
    }
    tile_t tile;
    load_tile(&group, &job, number, &tile);
    if (item_id() == 0)
        post(states, number, AGGREGATE, tile.total);
    stage_tile(&stage, &tile);
    const sum_t carry = look_back(&window, &group, &job, states, number, patience);
    if (item_id() == 0) {
        post(states, number, PREFIX, sum_join(carry, tile.total));
        shared_carry = carry;
        if (number == get_num_groups(0) - 1)
            store_total(&job, sum_join(carry, tile.total));
    }
    group_barrier();
    store_tile(&stage, &job, &tile, shared_carry);
}
