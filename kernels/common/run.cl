/* A run: RUN neighbouring elements, which a work-item moves in one access. */
#include "common/operator.cl"

#if RUN == 1
#define WIDE(type) type
#else
#define WIDE(type) CAT(type, RUN)
#endif

typedef union {
    T at[RUN];
    WIDE(T) wide;
} run_t;

/* These three take a range of `count` elements. `whole` promises that the run is aligned and
 * inside the range; it is a constant at each call, so that the fast path has no branch. */

INLINE run_t load_run(global const T *range, uint index, uint count, bool whole)
{
    run_t run;
    if (whole) {
        run.wide = *(global const WIDE(T) *)(range + index);
    } else {
        UNROLL
        for (uint i = 0; i < RUN; i++)
            run.at[i] = index + i < count ? range[index + i] : NEUTRAL;
    }
    return run;
}

/* One bit a flag. */
INLINE uint load_run_flags(global const uchar *range, uint index, uint count, bool whole)
{
    union {
        uchar at[RUN];
        WIDE(uchar) wide;
    } flags;
    if (whole)
        flags.wide = *(global const WIDE(uchar) *)(range + index);
    uint bits = 0;
    UNROLL
    for (uint i = 0; i < RUN; i++)
        bits |= (uint)(whole ? flags.at[i] != 0 : index + i < count && range[index + i]) << i;
    return bits;
}

INLINE void store_run(global T *range, uint index, uint count, bool whole, run_t run)
{
    if (whole) {
        *(global WIDE(T) *)(range + index) = run.wide;
    } else {
        UNROLL
        for (uint i = 0; i < RUN; i++)
            if (index + i < count)
                range[index + i] = run.at[i];
    }
}
