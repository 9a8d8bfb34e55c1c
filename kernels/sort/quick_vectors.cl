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

/* Stores whole vectors, of which only the `lanes` count. Returns how many went to `lower`. */
INLINE uint partition_vector(keys key, values value, uint lanes, U pivot, records_t lower,
                             records_t upper)
{
    const uint low = lane_bits(encode_keys(key) <= pivot) & lanes;
    STORE(lower.key, COMPRESS(U, key, low));
    STORE(upper.key, COMPRESS(U, key, low ^ lanes));
    if (HAS_VALUES) {
        STORE(lower.value, COMPRESS(VALUE, value, low));
        STORE(upper.value, COMPRESS(VALUE, value, low ^ lanes));
    }
    return popcount(low);
}

/* Returns how many went to `lower`. Each side has the stated room, all of which may be written.
 * Either side may be `from`, since a store never passes what has been read. */
INLINE ulong partition(local step_memory_t *memory, records_t from, ulong count, U pivot,
                       records_t lower, ulong lower_room, records_t upper, ulong upper_room)
{
    ulong lowers = 0;
    ulong i = 0;
    for (;;) {
        const ulong room = LESSER(lower_room - lowers, upper_room - (i - lowers));
        const ulong end = i + LESSER(room, count - i) / VECTOR * VECTOR;
        if (end == i && room >= VECTOR &&
            count >= VECTOR) { /* the last vector, less what was taken */
            const records_t last = skip(from, count - VECTOR);
            return lowers + partition_vector(LOAD(last.key), load_values(last),
                                             ALL_LANES & ~(ALL_LANES >> (count - i)), pivot,
                                             skip(lower, lowers), skip(upper, i - lowers));
        }
        if (end == i)
            break;
        for (; i < end; i += VECTOR) {
            PREFETCH((size_t)(from.key + i) + 2048);
            PREFETCH((size_t)(lower.key + lowers) + 1024);
            PREFETCH((size_t)(upper.key + (i - lowers)) + 1024);
            lowers += partition_vector(LOAD(from.key + i), load_values(skip(from, i)), ALL_LANES,
                                       pivot, skip(lower, lowers), skip(upper, i - lowers));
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
