/* One stable least-significant-digit pass over a work-group's tile: count the digits, rank each
 * key among its equals, put the tile in digit order in local memory, and write each digit's keys
 * out together. Also the whole sort of an input that is one tile. */
#include "sort/records.cl"

#define COUNT uint
#include "common/count_sum.cl"

#include "common/group.cl"

#define DIGIT_BITS 8
#define DIGITS (1 << DIGIT_BITS)
#define PASSES (T_BITS / DIGIT_BITS)
#define TILE (GROUP * ITEMS)

/* The digits that a work-item looks after. */
#define OWN_DIGITS CEIL_DIV(DIGITS, GROUP)
#define FOR_OWN_DIGITS(j, digit)                                                                   \
    UNROLL                                                                                         \
    for (uint j = 0, digit = item_id() * OWN_DIGITS; j < OWN_DIGITS; j++, digit++)                 \
        if (digit < DIGITS)

/* The including file names the type of a place in the output. */
typedef struct {
    union {
        U key[TILE];
        VALUE value[TILE];
    } stage;
    uint next[SUBGROUPS][DIGITS]; /* where each sub-group's next key of a digit goes in the stage */
    PLACE offset[DIGITS];         /* from a digit's place in the stage to its place in the output */
    group_t group;
} tile_memory_t;

typedef struct {
    uint count;
    U key[ITEMS]; /* encoded */
    ushort rank[ITEMS];
    uint digit_count[OWN_DIGITS];
    uint digit_start[OWN_DIGITS];
} tile_t;

INLINE uint digit_of(U key, uint shift)
{
    return (uint)(key >> shift) % DIGITS;
}

/* A sub-group holds consecutive rows of one key a lane, so row order and lane order are stable. */
INLINE uint item_index(uint i)
{
    return (subgroup_id() * ITEMS + i) * LANES + lane_id();
}

/* A short tile is padded with keys that sort last, and that are never written. */
INLINE void load_keys(tile_t *tile, global const U *keys, ulong remaining)
{
    tile->count = (uint)LESSER(remaining, TILE);
    keys += item_index(0);
    if (tile->count == TILE) {
        UNROLL
        for (uint i = 0; i < ITEMS; i++)
            tile->key[i] = encode(keys[i * LANES]);
    } else {
        UNROLL
        for (uint i = 0; i < ITEMS; i++)
            tile->key[i] = item_index(i) < tile->count ? encode(keys[i * LANES]) : LAST_KEY;
    }
}

/* Fills digit_count. The stage and the offsets of the previous tile are free after this. */
INLINE void count_tile(local tile_memory_t *memory, tile_t *tile, uint shift)
{
    local uint *counts = memory->next[subgroup_id()];
    UNROLL
    for (uint digit = 0; digit < DIGITS; digit += LANES)
        counts[digit + lane_id()] = 0;
    subgroup_barrier();
    UNROLL
    for (uint i = 0; i < ITEMS; i++)
        atomic_inc(&counts[digit_of(tile->key[i], shift)]);
    group_barrier();
    FOR_OWN_DIGITS (j, digit) {
        tile->digit_count[j] = 0;
        UNROLL
        for (uint subgroup = 0; subgroup < SUBGROUPS; subgroup++)
            tile->digit_count[j] += memory->next[subgroup][digit];
    }
}

/* Fills digit_start, and turns each sub-group's counts into its places in the stage. */
INLINE void share_stage(local tile_memory_t *memory, tile_t *tile)
{
    uint own = 0;
    FOR_OWN_DIGITS (j, digit)
        own += tile->digit_count[j];
    uint total;
    uint start = group_scan(&memory->group, own, &total);
    FOR_OWN_DIGITS (j, digit) {
        tile->digit_start[j] = start;
        UNROLL
        for (uint subgroup = 0; subgroup < SUBGROUPS; subgroup++) {
            const uint count = memory->next[subgroup][digit];
            memory->next[subgroup][digit] = start;
            start += count;
        }
    }
    group_barrier();
}

/* Fills rank, and puts the keys in the stage, for after the next group_barrier. */
INLINE void stage_keys(local tile_memory_t *memory, tile_t *tile, uint shift)
{
    share_stage(memory, tile);
    local uint *next = memory->next[subgroup_id()];
    shift = afresh(shift);
    UNROLL
    for (uint i = 0; i < ITEMS; i++) {
        const uint digit = digit_of(tile->key[i], shift);
        const lanes_t peers = lanes_matching(&memory->group.exchange, digit, DIGIT_BITS);
        const uint rank = next[digit] + (uint)popcount(peers & lanes_below());
        subgroup_barrier(); /* all peers have read the place that the last of them now moves */
        if (peers >> lane_id() == 1)
            next[digit] = rank + 1;
        subgroup_barrier();
        memory->stage.key[rank] = tile->key[i];
        tile->rank[i] = (ushort)rank;
    }
}

INLINE void load_values(const tile_t *tile, global const VALUE *values, VALUE *value)
{
    UNROLL
    for (uint i = 0; i < ITEMS; i++)
        value[i] = item_index(i) < tile->count ? values[item_index(i)] : 0;
}

/* The values follow their keys through the stage. */
INLINE void stage_values(local tile_memory_t *memory, const tile_t *tile, const VALUE *value)
{
    group_barrier(); /* the keys have been read */
    UNROLL
    for (uint i = 0; i < ITEMS; i++)
        memory->stage.value[tile->rank[i]] = value[i];
    group_barrier();
}

/* Sends the tile's keys of own digit `j` to `place` and on. */
INLINE void set_place(local tile_memory_t *memory, const tile_t *tile, uint j, uint digit,
                      PLACE place)
{
    memory->offset[digit] = place - tile->digit_start[j];
}

INLINE void store_tile(local tile_memory_t *memory, const tile_t *tile, records_t to,
                       global const VALUE *values, uint shift)
{
    VALUE value[ITEMS];
    uchar digit[ITEMS];
    if (HAS_VALUES)
        load_values(tile, values, value);
    group_barrier(); /* the stage and the offsets are written */
    UNROLL
    for (uint i = 0; i < ITEMS; i++) {
        const uint index = i * GROUP + item_id();
        const U key = memory->stage.key[index];
        digit[i] = (uchar)digit_of(key, shift);
        const PLACE place = memory->offset[digit_of(key, shift)] + index;
        if (index < tile->count)
            to.key[place] = decode(key);
    }
    if (HAS_VALUES) {
        stage_values(memory, tile, value);
        UNROLL
        for (uint i = 0; i < ITEMS; i++) {
            const uint index = i * GROUP + item_id();
            if (index < tile->count)
                to.value[(PLACE)(memory->offset[digit[i]] + index)] = memory->stage.value[index];
        }
    }
}

KERNEL void sort_one_tile(RECORDS_PARAMS(in), RECORDS_PARAMS(out), ulong count)
{
    local tile_memory_t memory;
    const records_t in = RECORDS(in);
    const records_t out = RECORDS(out);
    tile_t tile;
    VALUE value[ITEMS];
    load_keys(&tile, in.key, count);
    if (HAS_VALUES)
        load_values(&tile, in.value, value);
#pragma unroll 1
    for (uint shift = 0; shift < T_BITS; shift += DIGIT_BITS) {
        count_tile(&memory, &tile, shift);
        stage_keys(&memory, &tile, shift);
        group_barrier();
        UNROLL
        for (uint i = 0; i < ITEMS; i++)
            tile.key[i] = memory.stage.key[item_index(i)];
        if (HAS_VALUES) {
            stage_values(&memory, &tile, value);
            UNROLL
            for (uint i = 0; i < ITEMS; i++)
                value[i] = memory.stage.value[item_index(i)];
        }
    }
    UNROLL
    for (uint i = 0; i < ITEMS; i++) { /* each work-item writes the places that it read */
        if (item_index(i) < tile.count) {
            out.key[item_index(i)] = decode(tile.key[i]);
            if (HAS_VALUES)
                out.value[item_index(i)] = value[i];
        }
    }
}

/* One-byte keys take one pass, which cannot work in place. */
KERNEL void copy_tiles(RECORDS_PARAMS(from), RECORDS_PARAMS(to), ulong count)
{
    const ulong first = get_group_id(0) * TILE;
    copy_records(skip(RECORDS(to), first), skip(RECORDS(from), first), LESSER(count - first, TILE));
}
