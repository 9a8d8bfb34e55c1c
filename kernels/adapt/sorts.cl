/* Each key gets a stand-in: an unsigned number made of its segment's number and the bits that
 * count. A plain sort orders those, with an index beside each if need be, and then the records are
 * written out in that order. A narrow range of bits makes a narrow stand-in, which sorts sooner. */
#include "adapt/each.cl"
#include "sort/records.cl"

#if STAND_IN_BITS == 8
typedef uchar stand_in_t;
#elif STAND_IN_BITS == 16
typedef ushort stand_in_t;
#elif STAND_IN_BITS == 32
typedef uint stand_in_t;
#else
typedef ulong stand_in_t;
#endif

#if INDEX_BITS == 64
typedef ulong index_t;
#else
typedef uint index_t;
#endif

/* The last segment that starts at `i` or before. */
INLINE ulong find_segment(global const ulong *offsets, ulong segments, ulong i)
{
    ulong low = 0;
    for (; segments > 1; segments -= segments / 2)
        low += offsets[low + segments / 2] <= i ? segments / 2 : 0;
    return low;
}

KERNEL void keep_input(RECORDS_PARAMS(in), RECORDS_PARAMS(copy), ulong count)
{
    FOR_EACH (i, count) {
        RECORDS(copy).key[i] = RECORDS(in).key[i];
        if (GATHERS_VALUES)
            RECORDS(copy).value[i] = RECORDS(in).value[i];
    }
}

KERNEL void make_stand_ins(global const U *keys, ulong keys_at, ulong count, ulong begin_bit,
                           ulong width, global const ulong *offsets, ulong offsets_at,
                           ulong segments, global stand_in_t *stand_ins, global index_t *indices,
                           ulong indices_at)
{
    const U mask = LAST_KEY >> (T_BITS - width);
    FOR_EACH (i, count) {
        stand_ins[i] = (stand_in_t)(encode(keys[keys_at + i]) >> begin_bit & mask);
        if (INDEX_BITS)
            indices[indices_at + i] = (index_t)i;
    }
    if (segments == 0)
        return;
    offsets += offsets_at;
    ulong segment = find_segment(offsets, segments, OWN_FIRST);
    FOR_EACH (i, count) {
        while (segment + 1 < segments && offsets[segment + 1] <= i)
            segment++;
        stand_ins[i] |= (stand_in_t)(segment << width);
    }
}

KERNEL void stand_in_segments(ulong count, global const ulong *offsets, ulong offsets_at,
                              ulong segments, global stand_in_t *stand_ins,
                              global const index_t *indices, ulong indices_at)
{
    FOR_EACH (i, count)
        stand_ins[i] =
            (stand_in_t)find_segment(offsets + offsets_at, segments, indices[indices_at + i]);
}

KERNEL void write_records(RECORDS_PARAMS(from), RECORDS_PARAMS(out), ulong count,
                          global const stand_in_t *stand_ins, global const index_t *indices,
                          ulong indices_at)
{
    FOR_EACH (i, count) {
        RECORDS(out).key[i] =
            REBUILDS ? decode((U)stand_ins[i]) : RECORDS(from).key[indices[indices_at + i]];
        if (GATHERS_VALUES)
            RECORDS(out).value[i] = RECORDS(from).value[indices[indices_at + i]];
    }
}
