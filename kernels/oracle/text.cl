/* The oracle's way to learn what the user's text means. It uses that text and nothing else of ours.
 */
#include "common/base.cl"

/* Applies the predicate, or else the map, or else nothing. */
KERNEL void evaluate(global const INPUT_TYPE *in, ulong in_at, global uchar *out, ulong begin,
                     ulong end)
{
    for (ulong i = begin; i < end; i++) {
#if FILTERED
        out[i] = own_keep(in[in_at + i], i);
#elif MAPPED
        ((global element *)out)[i] = own_map(in[in_at + i], i);
#else
        ((global element *)out)[i] = in[in_at + i];
#endif
    }
}

#if OP_OWN
/* Replaces each element with the fold of its segment so far. `seed` may be null. */
KERNEL void fold(global element *elements, global const uchar *heads, global const element *seed,
                 ulong count, ulong begin, ulong end)
{
    for (ulong step = begin; step < end; step++) {
        const ulong i = REVERSE ? count - 1 - step : step;
        global const element *before =
            step == 0 || heads[i] ? seed : &elements[REVERSE ? i + 1 : i - 1];
        if (before && REVERSE)
            elements[i] = own_combine(elements[i], *before);
        else if (before)
            elements[i] = own_combine(*before, elements[i]);
    }
}
#endif
