/* The single-pass skeleton for CPUs. Each core takes cache-sized tiles by ticket. While it stores
 * one tile, reading it from its cache, it sums its next, reading that from memory. So memory is
 * read and written at once, and each element crosses the bus once each way. */
#include "common/cpu_tile.cl"

#define WINDOW 1

typedef ulong tile_memory_t; /* the tile's size */

INLINE sum_t sum_tile_again(local const tile_memory_t *tile, const job_t *job, ulong number)
{
    return sum_tile(job, number, *tile);
}

#include "common/lookback.cl"

/* A lone core needs no ticket and no states, so it needs no launch to clear them. */
KERNEL void scan_tiles(JOB_PARAMS, global uint *states, ulong tile, ulong patience, ulong stream)
{
    local window_t window;
    local tile_memory_t tile_size;
    const job_t job = JOB;
    const bool alone = get_num_groups(0) == 1;
    const ulong tiles = GREATER(CEIL_DIV(count, tile), 1);
    tile_size = tile;

    ulong number = alone ? 0 : atomic_inc(states);
    sum_t total = sum_tile(&job, number, tile);
    sum_t carry = sum_start(&job);
    while (number < tiles) {
        if (!alone) {
            post(states, number, AGGREGATE, total);
            carry = look_back(&window, &tile_size, &job, states, number, total, patience);
        }
        cursor_t cursor;
        open_tile(&cursor, &job, number * tile, carry, stream);
        carry = sum_join(carry, total);
        if (number == tiles - 1)
            store_total(&job, carry);

        walk_t storing = walk_tile(&job, number, tile);
        number = alone ? number + 1 : atomic_inc(states);
        walk_t summing = walk_to_sum(&job, number, tile);
        total = sum_empty();
        while (storing.next < storing.end) { /* no later tile is longer */
            sum_step(&job, &summing, &total);
            store_step(&job, &storing, &cursor);
        }
        close_tile(&cursor);
    }
    finish_streaming();
}
