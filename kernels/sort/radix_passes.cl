/* Radix sort in passes of three steps: each work-group counts the digits of its chunk, a child
 * scan turns the counts into places, and each work-group scatters its chunk a tile at a time.
 * Moves 3n a pass. No group waits for another, and places are 64-bit. */
#define PLACE ulong
#include "sort/radix_tile.cl"

/* In this order, a scan of all counts gives each chunk's place for each digit. */
#define CELL(digit) ((digit)*get_num_groups(0) + get_group_id(0))

KERNEL void count_chunks(RECORDS_PARAMS(from), ulong count, ulong chunk, ulong shift,
                         global ulong *cells)
{
    local uint counts[DIGITS];
    global const U *keys = RECORDS(from).key;
    FOR_OWN_DIGITS (j, digit)
        counts[digit] = 0;
    group_barrier();
    const ulong end = LESSER((get_group_id(0) + 1) * chunk, count);
    for (ulong first = get_group_id(0) * chunk; first < end; first += TILE) {
        tile_t tile; /* its padding adds to the very last cell, which no place depends on */
        load_keys(&tile, keys + first, end - first);
        UNROLL
        for (uint i = 0; i < ITEMS; i++)
            atomic_inc(&counts[digit_of(tile.key[i], shift)]);
    }
    group_barrier();
    FOR_OWN_DIGITS (j, digit)
        cells[CELL(digit)] = counts[digit];
}

KERNEL void scatter_chunks(RECORDS_PARAMS(from), RECORDS_PARAMS(to), ulong count, ulong chunk,
                           ulong shift, global const ulong *cells)
{
    local tile_memory_t memory;
    ulong place[OWN_DIGITS];
    FOR_OWN_DIGITS (j, digit)
        place[j] = cells[CELL(digit)];
    const ulong end = LESSER((get_group_id(0) + 1) * chunk, count);
    for (ulong first = get_group_id(0) * chunk; first < end; first += TILE) {
        const records_t own = skip(RECORDS(from), first);
        tile_t tile;
        load_keys(&tile, own.key, end - first);
        count_tile(&memory, &tile, shift);
        stage_keys(&memory, &tile, shift);
        FOR_OWN_DIGITS (j, digit) {
            set_place(&memory, &tile, j, digit, place[j]);
            place[j] += tile.digit_count[j];
        }
        store_tile(&memory, &tile, RECORDS(to), own.value, shift);
    }
}
