/* Onesweep (Adinets and Merrill, "Onesweep: a faster least significant digit radix sort for
 * GPUs"). One read counts the digits of every pass. Each pass is then one launch, in which a tile
 * finds where each digit goes by decoupled look-back. Moves 9n for 32-bit keys.
 *
 * A tile that stays silent for `patience` polls is counted again by whoever waits for it, so no
 * work-group depends on another's progress. */
#define PLACE uint
#include "sort/radix_tile.cl"

/* A state is one word for a tile and a digit. Every pass rewrites every state, so one bit that
 * alternates tells fresh from stale, and the states are cleared once for all passes. */
#define PARITY (1u << 31)
#define PREFIX (1u << 30)
#define KEYS(state) ((state) % PREFIX)

/* Lanes count into separate columns, and work on different passes at once, so that as many lanes
 * as there are columns never meet in a bank of local memory. */
#define COLUMNS (LOCAL_BYTES > 32768 ? 32 : 8)

KERNEL void clear_words(global uint *words, ulong count)
{
    for (ulong i = get_global_id(0); i < count; i += get_global_size(0))
        words[i] = 0;
}

/* `histograms` is zeroed and has DIGITS counts for each pass. */
KERNEL void count_all_digits(RECORDS_PARAMS(in), ulong count, global uint *histograms)
{
    local uint counts[DIGITS][COLUMNS];
    global const U *keys = RECORDS(in).key;
    for (uint i = item_id(); i < DIGITS * COLUMNS; i += GROUP)
        counts[i / COLUMNS][i % COLUMNS] = 0;
    group_barrier();

    const uint first_column = item_id() % COLUMNS / PASSES * PASSES;
    for (ulong first = get_group_id(0) * TILE; first < count; first += get_num_groups(0) * TILE) {
        tile_t tile; /* its padding adds to the last digit, which no digit's start depends on */
        load_keys(&tile, keys + first, count - first);
        UNROLL
        for (uint turn = 0; turn < PASSES; turn++) {
            const uint pass = (item_id() + turn) % PASSES;
            UNROLL
            for (uint i = 0; i < ITEMS; i++)
                atomic_inc(&counts[digit_of(tile.key[i], pass * DIGIT_BITS)][first_column + pass]);
        }
    }
    group_barrier();

    for (uint i = item_id(); i < DIGITS * PASSES; i += GROUP) {
        uint sum = 0;
        for (uint column = i % PASSES; column < COLUMNS; column += PASSES)
            sum += counts[i / PASSES][column];
        atomic_add(&histograms[i % PASSES * DIGITS + i / PASSES], sum);
    }
}

/* A work-group for each pass turns its counts into the digits' starts. */
KERNEL void find_starts(global uint *histograms)
{
    local group_t group;
    global uint *counts = histograms + get_group_id(0) * DIGITS;
    uint own = 0;
    FOR_OWN_DIGITS (j, digit)
        own += counts[digit];
    uint total;
    uint start = group_scan(&group, own, &total);
    FOR_OWN_DIGITS (j, digit) {
        const uint count = counts[digit];
        counts[digit] = start;
        start += count;
    }
}

/* One digit's walk back over the tiles. */
typedef struct {
    int tile;   /* the next to read, or DONE */
    uint place; /* the keys that it has passed */
} walk_t;
#define DONE (-2)

/* Goes on until the walk is done, or has waited at one tile for `patience` polls. */
INLINE void walk_back(walk_t *walk, global uint *states, global const uint *start, uint stamp,
                      uint patience)
{
    for (uint polls = 0; walk->tile >= 0 && polls < patience;) {
        const uint state = load_state(states + walk->tile * DIGITS);
        if ((state & PARITY) == stamp) {
            walk->place += KEYS(state);
            walk->tile = state & PREFIX ? DONE : walk->tile - 1;
            polls = 0;
        } else {
            polls++;
        }
    }
    if (walk->tile == -1) {
        walk->place += *start;
        walk->tile = DONE;
    }
}

/* The fallback. Leaves the digit counts of a whole tile in `counts`. */
INLINE void count_tile_again(local uint *counts, global const U *keys, uint shift)
{
    FOR_OWN_DIGITS (j, digit)
        counts[digit] = 0;
    group_barrier();
#pragma unroll 1
    for (uint i = item_id(); i < TILE; i += GROUP)
        atomic_inc(&counts[digit_of(encode(keys[i]), shift)]);
    group_barrier();
}

/* `words` holds the digits' starts for each pass, and then the states. */
KERNEL void sort_pass(RECORDS_PARAMS(from), RECORDS_PARAMS(to), ulong count, global uint *words,
                      ulong pass, ulong patience)
{
    local tile_memory_t memory;
    local int latest_silent;
    const records_t from = RECORDS(from);
    const int number = (int)get_group_id(0);
    const records_t own = skip(from, (ulong)number * TILE);
    const uint shift = (uint)pass * DIGIT_BITS;
    const uint stamp = pass % 2 ? 0 : PARITY;
    global uint *states = words + PASSES * DIGITS;

    tile_t tile;
    walk_t walk[OWN_DIGITS];
    load_keys(&tile, own.key, count - (ulong)number * TILE);
    if (item_id() == 0)
        latest_silent = DONE;
    count_tile(&memory, &tile, shift);
    FOR_OWN_DIGITS (j, digit) {
        store_state(states + number * DIGITS + digit, stamp | tile.digit_count[j]);
        walk[j].tile = number - 1;
        walk[j].place = 0;
    }
    stage_keys(&memory, &tile, shift);

    for (;;) {
        FOR_OWN_DIGITS (j, digit) {
            walk_back(&walk[j], states + digit, words + pass * DIGITS + digit, stamp, patience);
            if (walk[j].tile == DONE) {
                store_state(states + number * DIGITS + digit,
                            stamp | PREFIX | KEYS(walk[j].place + tile.digit_count[j]));
                set_place(&memory, &tile, j, digit, walk[j].place);
            } else {
                atomic_max(&latest_silent, walk[j].tile);
            }
        }
        group_barrier();
        const int silent = latest_silent;
        if (silent == DONE)
            break;
        count_tile_again(memory.next[0], from.key + (ulong)silent * TILE, shift);
        FOR_OWN_DIGITS (j, digit) {
            if (walk[j].tile == silent) {
                walk[j].place += memory.next[0][digit];
                walk[j].tile--;
            }
        }
        if (item_id() == 0)
            latest_silent = DONE;
        group_barrier();
    }
    store_tile(&memory, &tile, RECORDS(to), own.value, shift);
}
