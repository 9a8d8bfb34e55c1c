/* The limit: copies, reads and writes as many bytes as a problem must, and does nothing else.
 * Each work-group takes one share of each stream, as ROWS stretches that it walks together. */
#include "common/vector.cl"

INLINE void move_share(global const vec *in, global vec *out, ulong count, bool reads, bool writes,
                       bool stream, vec *seen)
{
    const ulong share = CEIL_DIV(count, GROUP_COUNT * GROUP * ROWS) * GROUP * ROWS;
    const ulong begin = LESSER(GROUP_NUMBER * share, count);
    const ulong end = LESSER(begin + share, count);
    const ulong stretch = (end - begin) / ROWS;
    for (ulong i = begin + item_id(); i < begin + stretch; i += GROUP) {
        vec v[ROWS];
        if (reads && GROUP == 1 && ROWS == 1)
            PREFETCH((size_t)(in + i) + 8192);
        UNROLL
        for (uint row = 0; row < ROWS; row++)
            v[row] = reads ? in[i + row * stretch] : 0;
        UNROLL
        for (uint row = 0; row < ROWS; row++) {
            if (!writes)
                *seen ^= v[row];
            else if (stream)
                STREAM(out + i + row * stretch, v[row]);
            else
                out[i + row * stretch] = v[row];
        }
    }
    for (ulong i = begin + ROWS * stretch + item_id(); i < end; i += GROUP) {
        if (writes)
            out[i] = reads ? in[i] : 0;
        else
            *seen ^= in[i];
    }
}

/* Counts are in vectors. With `audit`, all words that were only read are xor-ed into `sum`. */
KERNEL void move(global const T *RESTRICT in, ulong in_at, global T *RESTRICT out, ulong out_at,
                 global const T *flags, ulong flags_at, ulong copied, ulong read, ulong filled,
                 ulong flags_read, ulong stream, global uint *sum, ulong audit)
{
    global const vec *from = (global const vec *)(in + in_at);
    vec seen = 0;
    global vec *to = (global vec *)(out + out_at);
    if (stream) {
        move_share(from, to, copied, true, true, true, &seen);
        move_share(0, to + copied, filled, false, true, true, &seen);
    } else {
        move_share(from, to, copied, true, true, false, &seen);
        move_share(0, to + copied, filled, false, true, false, &seen);
    }
    move_share(from + copied, 0, read, true, false, false, &seen);
    move_share((global const vec *)(flags + flags_at), 0, flags_read, true, false, false, &seen);
    finish_streaming();

    T lanes[VECTOR];
    STORE(lanes, seen);
    T word = 0;
    for (uint i = 0; i < VECTOR; i++)
        word ^= lanes[i];
    if (audit || word == 0x9e3779b9u) /* the second test keeps the loads when there is no audit */
#if ON_FPGA
        *sum ^= word;
#else
        atomic_xor(sum, word);
#endif
}
