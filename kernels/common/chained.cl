/* The single-pass skeleton for CPUs. Each core takes cache-sized tiles by ticket. While it stores
 * one tile, reading it from its cache, it sums its next, reading that from memory. So memory is
 * read and written at once, and each element crosses the bus once each way.
 *
 * In place, a silent tile cannot be summed again, because its core may wake and overwrite it. A
 * core that meets one defers its own tile to a second launch, and goes on to the next. */
#include "common/cpu_tile.cl"

#define WINDOW 1

/* The words before the tiles' states. */
#define NEXT_TICKET 0
#define ANY_DEFERRED 1

typedef struct {
    ulong size;
    uint is_deferred;
} tile_memory_t;

INLINE sum_t sum_tile_again(local tile_memory_t *tile, const job_t *job, ulong number)
{
#if SCANS_IN_PLACE
    tile->is_deferred = true;
    return sum_empty();
#else
    return sum_tile(job, number, tile->size);
#endif
}

#include "common/lookback.cl"

/* A lone core needs no ticket and no states, so it needs no launch to clear them. */
KERNEL void scan_tiles(JOB_PARAMS, global uint *states, ulong tile, ulong patience, ulong stream)
{
    local window_t window;
    local tile_memory_t own;
    const job_t job = JOB;
    const bool alone = get_num_groups(0) == 1;
    const ulong tiles = GREATER(CEIL_DIV(count, tile), 1);
    own.size = tile;

    ulong number = alone ? 0 : atomic_inc(states + NEXT_TICKET);
    sum_t total = sum_tile(&job, number, tile);
    sum_t carry = sum_start(&job);
    while (number < tiles) {
        if (!alone) {
            post(states, number, AGGREGATE, total);
            own.is_deferred = false;
            carry = look_back(&window, &own, &job, states, number, patience);
            if (SCANS_IN_PLACE && own.is_deferred) {
                store_state(states + ANY_DEFERRED, true);
                number = atomic_inc(states + NEXT_TICKET);
                total = sum_tile(&job, number, tile);
                continue;
            }
            post(states, number, PREFIX, sum_join(carry, total));
        }
        cursor_t cursor;
        open_tile(&cursor, &job, number * tile, carry, stream);
        carry = sum_join(carry, total);
        if (number == tiles - 1)
            store_total(&job, carry);

        walk_t storing = walk_tile(&job, number, tile);
        number = alone ? number + 1 : atomic_inc(states + NEXT_TICKET);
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

#if SCANS_IN_PLACE
/* By now each tile has posted: its prefix if it is stored, and else its aggregate. */
KERNEL void scan_deferred_tiles(JOB_PARAMS, global uint *states, ulong tile)
{
    const job_t job = JOB;
    const ulong tiles = load_state(states + ANY_DEFERRED) ? CEIL_DIV(count, tile) : 0;
    sum_t carry = sum_start(&job);
    for (ulong number = 0, deferred = 0; number < tiles; number++) {
        sum_t sum;
        if (poll(states, number, &sum) == AGGREGATE) {
            if (deferred++ % get_num_groups(0) == get_group_id(0))
                store_tile(&job, number, tile, carry, false);
            sum = sum_join(carry, sum);
        }
        carry = sum;
    }
}
#endif
