/* Turns offsets into a flag at the head of each segment, and a flag for each segment that has one.
 */
#include "adapt/each.cl"

KERNEL void clear_heads(global uchar *heads, ulong count)
{
    FOR_EACH (i, count)
        heads[i] = 0;
}

KERNEL void mark_heads(global const ulong *offsets, ulong offsets_at, ulong segments, ulong count,
                       global uchar *heads, global uchar *filled)
{
    offsets += offsets_at;
    FOR_EACH (segment, segments) {
        const bool has_head = offsets[segment] < LESSER(offsets[segment + 1], count);
        filled[segment] = has_head;
        if (has_head)
            heads[offsets[segment]] = 1;
    }
}
