/* Quicksort by segmented scans (Blelloch, "Vector models for data-parallel computing"). Every
 * partition is a segment, and all are split at once: broadcast each segment's pivot, number the
 * lesser and the equal keys in it, pack those left and the rest right, and mark the new segments.
 * Pivots are drawn at random, so it takes O(log n) rounds whatever the order of the input. */
#include "sort/records.cl"

/* Each element knows its segment, from .x up to .y. A tally has the lesser keys in its low half
 * and the equal ones in its high half, so that one scan counts both. */
#define LESSER_KEY 1ul
#define EQUAL_KEY (1ul << 32)

KERNEL void mark_segments(RECORDS_PARAMS(from), ulong count, ulong round, global uint2 *segments,
                          global uchar *heads, global U *pivots)
{
    const ulong i = get_global_id(0);
    if (i >= count)
        return;
    if (round == 0)
        segments[i] = (uint2)(0, count);
    const uint2 segment = segments[i];
    const uint draw = (uint)((i + round * count + 1) * 0x9e3779b97f4a7c15ul >> 32);
    heads[i] = i == segment.x;
    pivots[i] =
        i == segment.x ? encode(RECORDS(from).key[i + mul_hi(draw, segment.y - segment.x)]) : 0;
}

INLINE ulong tally_of(U bits, U pivot)
{
    return encode(bits) < pivot ? LESSER_KEY : encode(bits) == pivot ? EQUAL_KEY : 0;
}

KERNEL void compare(RECORDS_PARAMS(from), ulong count, global const U *pivots,
                    global ulong *tallies, global uint *unsorted)
{
    const ulong i = get_global_id(0);
    if (i < count)
        tallies[i] = tally_of(RECORDS(from).key[i], pivots[i]);
    if (i == 0)
        *unsorted = false;
}

KERNEL void split(RECORDS_PARAMS(from), RECORDS_PARAMS(to), ulong count, global const U *pivots,
                  global const ulong *tallies, global const uint2 *segments,
                  global uint2 *new_segments, global uint *unsorted)
{
    const records_t from = RECORDS(from);
    const ulong i = get_global_id(0);
    if (i >= count)
        return;
    const uint2 segment = segments[i];
    const ulong own = tally_of(from.key[i], pivots[i]);
    const uint lesser_before = (uint)(tallies[i] - own),
               equal_before = (uint)((tallies[i] - own) >> 32);
    const uint equal_start = segment.x + (uint)tallies[segment.y - 1];
    const uint greater_start = equal_start + (uint)(tallies[segment.y - 1] >> 32);
    const uint2 part = own == LESSER_KEY  ? (uint2)(segment.x, equal_start)
                       : own == EQUAL_KEY ? (uint2)(equal_start, greater_start)
                                          : (uint2)(greater_start, segment.y);
    const uint place =
        part.x + (own == LESSER_KEY  ? lesser_before
                  : own == EQUAL_KEY ? equal_before
                                     : (uint)i - segment.x - lesser_before - equal_before);
    move_record(RECORDS(to), place, from, i);
    new_segments[place] = part;
    if (i > 0 && encode(from.key[i - 1]) > encode(from.key[i]))
        atomic_or(unsorted, true);
}
