/* Quicksort on work-groups: a tile is partitioned by ballots, and a leaf is merge-sorted in local
 * memory. See sort/quick_rounds.cl. */
#include "sort/records.cl"

#define COUNT uint
#include "common/count_sum.cl"

#include "common/group.cl"

#define TILE (GROUP * ITEMS)

typedef struct {
    U key[TILE + 1]; /* a merge looks one past its run */
    VALUE value[HAS_VALUES ? TILE : 1];
    group_t group;
} step_memory_t;

/* A chunk has fewer than 2^32 keys. */
INLINE ulong count_lower(local step_memory_t *memory, global const U *from, ulong count, U pivot)
{
    uint lower = 0;
    for (uint first = 0; first < count; first += TILE) {
        UNROLL
        for (uint i = 0; i < ITEMS; i++) {
            const uint index = first + i * GROUP + item_id();
            const U key = from[LESSER(index, (uint)count - 1)]; /* no branch between the loads */
            lower += (index < count) & (encode(key) <= pivot);
        }
    }
    return group_total(&memory->group, lower);
}

/* Returns how many went to `lower`. Writes nothing else, so the rooms do not matter. Either side
 * may be `from`, since a store never passes what has been read. */
INLINE ulong partition(local step_memory_t *memory, records_t from, ulong count, U pivot,
                       records_t lower, ulong lower_room, records_t upper, ulong upper_room)
{
    ulong lowers = 0;
    for (ulong first = 0; first < count; first += TILE) {
        const uint own_first = afresh(subgroup_id() * ITEMS * LANES) + lane_id();
        const records_t tile = skip(from, first);
        const uint tile_count = (uint)LESSER(count - first, TILE);
        U key[ITEMS];
        VALUE value[ITEMS];
        uint own_lowers = 0;
        UNROLL
        for (uint i = 0; i < ITEMS; i++) {
            const uint index = LESSER(own_first + i * LANES, tile_count - 1);
            key[i] = tile.key[index];
            if (HAS_VALUES)
                value[i] = tile.value[index];
            own_lowers += (own_first + i * LANES < tile_count) & (encode(key[i]) <= pivot);
        }
        uint subgroup_lowers, tile_lowers;
        subgroup_scan(&memory->group, own_lowers, &subgroup_lowers, SUM_WORDS);
        uint before = scan_subgroups(&memory->group, subgroup_lowers, &tile_lowers);

        UNROLL
        for (uint i = 0; i < ITEMS; i++) {
            const uint index = own_first + i * LANES;
            const bool low = (index < tile_count) & (encode(key[i]) <= pivot);
            const lanes_t lows = ballot(&memory->group.exchange, low);
            const uint rank = before + (uint)popcount(lows & lanes_below());
            const uint place = low ? rank : tile_lowers + index - rank;
            memory->key[place] = key[i];
            if (HAS_VALUES)
                memory->value[place] = value[i];
            before += (uint)popcount(lows);
        }
        global_barrier(); /* the tile has been read, and is staged with its lower side first */

        const uint id = afresh(0) + item_id();
        const records_t lower_out = skip(lower, lowers);
        const records_t upper_out = skip(upper, first - lowers);
        UNROLL
        for (uint i = 0; i < ITEMS; i++) {
            const uint index = i * GROUP + id;
            const bool low = index < tile_lowers;
            const uint place = low ? index : index - tile_lowers;
            if (index < tile_count) {
                (low ? lower_out.key : upper_out.key)[place] = memory->key[index];
                if (HAS_VALUES)
                    (low ? lower_out.value : upper_out.value)[place] = memory->value[index];
            }
        }
        lowers += tile_lowers;
    }
    return lowers;
}

INLINE bool is_leaf(ulong count, U low, U high)
{
    return count <= TILE;
}

/* Odd-even transposition: only neighbours swap, so it is stable. */
INLINE void sort_own(U *key, VALUE *value)
{
    UNROLL
    for (uint round = 0; round < ITEMS; round++) {
        UNROLL
        for (uint i = round % 2; i + 1 < ITEMS; i += 2) {
            const U a = key[i], b = key[i + 1];
            key[i] = LESSER(a, b);
            key[i + 1] = GREATER(a, b);
            if (HAS_VALUES) {
                const VALUE x = value[i], y = value[i + 1];
                value[i] = b < a ? y : x;
                value[i + 1] = b < a ? x : y;
            }
        }
    }
}

/* This work-item's share of the merge of two sorted runs of `run` work-items each. It finds its
 * start by bisection (Green, McColl and Bader, "GPU merge path"). Ties go to the first run. */
INLINE void merge_own(local step_memory_t *memory, uint run, uint count, U *key, VALUE *value)
{
    const uint begin = (item_id() & ~(2 * run - 1)) * ITEMS;
    const uint middle = LESSER(begin + run * ITEMS, count);
    const uint end = LESSER(middle + run * ITEMS, count);
    const uint both = item_id() * ITEMS + middle; /* the sum of the two positions */
    uint a = GREATER(begin, sub_sat(both, end));
    for (uint most = LESSER(item_id() * ITEMS, middle); a < most;) {
        const uint guess = (a + most) / 2;
        if (memory->key[guess] <= memory->key[both - guess - 1])
            a = guess + 1;
        else
            most = guess;
    }
    uint b = both - a;
    U a_key = memory->key[a], b_key = memory->key[b];
    UNROLL
    for (uint i = 0; i < ITEMS; i++) {
        const bool take_a = (a < middle) & ((b >= end) | (a_key <= b_key));
        const uint taken = take_a ? a : b;
        key[i] = take_a ? a_key : b_key;
        if (HAS_VALUES)
            value[i] = memory->value[taken];
        const U next = memory->key[taken + 1];
        a += take_a;
        b += !take_a;
        a_key = take_a ? next : a_key;
        b_key = take_a ? b_key : next;
    }
}

INLINE void sort_leaf(local step_memory_t *memory, records_t to, records_t from, uint count,
                      ulong room, U low)
{
    const uint workers = CEIL_DIV(count, ITEMS);
    const uint id = afresh(0) + item_id();
    const uint own_first = id * ITEMS;
    U key[ITEMS];
    VALUE value[ITEMS];
    UNROLL
    for (uint i = 0; i < ITEMS; i++) { /* padding sorts last, and after its equals */
        const uint index = i * GROUP + id;
        const U loaded = encode(from.key[LESSER(index, count - 1)]);
        memory->key[index] = index < count ? loaded : LAST_KEY;
        if (HAS_VALUES)
            memory->value[index] = from.value[LESSER(index, count - 1)];
    }
    global_barrier(); /* `to` may be `from` */
#pragma unroll 1
    for (uint run = 0; run < workers; run = run ? 2 * run : 1) {
        if (item_id() < workers && run == 0) {
            UNROLL
            for (uint i = 0; i < ITEMS; i++) {
                key[i] = memory->key[own_first + i];
                if (HAS_VALUES)
                    value[i] = memory->value[own_first + i];
            }
            sort_own(key, value);
        } else if (item_id() < workers) {
            merge_own(memory, run, workers * ITEMS, key, value);
        }
        group_barrier(); /* the runs have been read */
        if (item_id() < workers) {
            UNROLL
            for (uint i = 0; i < ITEMS; i++) {
                memory->key[own_first + i] = key[i];
                if (HAS_VALUES)
                    memory->value[own_first + i] = value[i];
            }
        }
        group_barrier();
    }
    for (uint i = item_id(); i < count; i += GROUP) {
        to.key[i] = decode(memory->key[i]);
        if (HAS_VALUES)
            to.value[i] = memory->value[i];
    }
}

#include "sort/quick_rounds.cl"
