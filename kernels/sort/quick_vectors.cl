/* Quicksort on a CPU: a vector is partitioned by compressing it twice, and leaves are sorted by a
 * network. See sort/quick_rounds.cl. */
#include "common/compress.cl"
#include "sort/network.cl"

typedef uint step_memory_t;

INLINE ulong count_lower(local step_memory_t *memory, global const U *from, ulong count, U pivot)
{
    ulong lower = 0;
    ulong i = 0;
    for (; i + VECTOR <= count; i += VECTOR)
        lower += popcount(lane_bits(encode_keys(LOAD(from + i)) <= pivot));
    for (; i < count; i++)
        lower += encode(from[i]) <= pivot;
    return lower;
}

/* Returns how many went to `lower`. Each side has the stated room, all of which may be written.
 * Either side may be `from`, since a store never passes what has been read. */
INLINE ulong partition(local step_memory_t *memory, records_t from, ulong count, U pivot,
                       records_t lower, ulong lower_room, records_t upper, ulong upper_room)
{
    ulong lowers = 0;
    ulong i = 0;
    while (i < count) {
        const ulong room = LESSER(lower_room - lowers, upper_room - (i - lowers));
        const ulong end = i + LESSER(room, count - i) / VECTOR * VECTOR;
        if (end == i)
            break;
        for (; i < end; i += VECTOR) {
            const keys key = LOAD(from.key + i);
            const uint low = lane_bits(encode_keys(key) <= pivot);
            STORE(lower.key + lowers, COMPRESS(U, key, low));
            STORE(upper.key + (i - lowers), COMPRESS(U, key, low ^ ALL_LANES));
            if (HAS_VALUES) {
                const VEC(VALUE) value = LOAD(from.value + i);
                STORE(lower.value + lowers, COMPRESS(VALUE, value, low));
                STORE(upper.value + (i - lowers), COMPRESS(VALUE, value, low ^ ALL_LANES));
            }
            lowers += popcount(low);
        }
    }
    for (; i < count; i++) {
        const U key = from.key[i];
        const bool low = encode(key) <= pivot;
        const ulong place = low ? lowers : i - lowers;
        (low ? lower.key : upper.key)[place] = key;
        if (HAS_VALUES)
            (low ? lower.value : upper.value)[place] = from.value[i];
        lowers += low;
    }
    return lowers;
}

INLINE bool is_leaf(ulong count, U low, U high)
{
    return fits_network(count, low, high);
}

INLINE void sort_leaf(local step_memory_t *memory, records_t to, records_t from, uint count,
                      ulong room, U low)
{
    sort_by_network(to, from, count, room, low, true);
}

#include "sort/quick_rounds.cl"
