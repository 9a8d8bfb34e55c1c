/* Turns the winning candidate into the index and its element. */
#include "adapt/each.cl"

INLINE ulong winning_index(global const ulong *best, ulong parts)
{
#if T_BITS > 32
    return *best;
#else /* each part has a rank above its own index */
    ulong winner = 0;
    for (ulong part = 1; part < parts; part++)
        if (best[part] >> 32 < best[winner] >> 32)
            winner = part;
    return winner * UINT_MAX + (uint)best[winner];
#endif
}

KERNEL void announce(global const U *in, ulong in_at, ulong count, global const ulong *best,
                     ulong parts, global U *out, ulong out_at, global ulong *index, ulong index_at,
                     ulong identity)
{
    if (OWN_FIRST == 0) {
        const ulong winner = count > 0 ? winning_index(best, parts) : ULONG_MAX;
        index[index_at] = winner;
        out[out_at] = count > 0 ? in[in_at + winner] : (U)identity;
    }
}
