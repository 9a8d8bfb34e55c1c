/* Turns the winning (index, rank) pair into the index and its element. */
#include "adapt/each.cl"

KERNEL void announce(global const U *in, ulong in_at, ulong count, global const ulong *best,
                     global U *out, ulong out_at, global ulong *index, ulong index_at,
                     ulong identity)
{
    if (OWN_FIRST == 0) {
        index[index_at] = *best;
        out[out_at] = count > 0 ? in[in_at + *best] : (U)identity;
    }
}
