/* A run: RUN neighbouring elements, which a work-item moves in one access where it can. */
#include "common/job.cl"

#if RUN == 1
#define WIDE(type) type
#else
#define WIDE(type) CAT(type, RUN)
#endif

typedef union {
    T at[RUN];
#if !T_OWN
    WIDE(T) wide;
#endif
} run_t;

/* Whether runs that start at a multiple of RUN may be `whole`. */
INLINE bool is_input_aligned(const job_t *job)
{
    return (!PLAIN_ELEMENTS || is_aligned(job->in, sizeof(run_t))) && is_aligned(job->flags, RUN);
}

/* These three take the `count` elements from `first` on. `whole` promises that the run is aligned
 * and among them; it is a constant at each call, so that the fast path has no branch. */

INLINE run_t load_run(const job_t *job, ulong first, uint index, uint count, bool whole)
{
    run_t run;
#if PLAIN_ELEMENTS
    global const T *range = job->in + first;
    if (whole) {
        run.wide = *(global const WIDE(T) *)(range + index);
    } else {
        UNROLL
        for (uint i = 0; i < RUN; i++)
            run.at[i] = index + i < count ? range[index + i] : NEUTRAL;
    }
#else /* pad with a real element, since the user's operator may not take any other */
    UNROLL
    for (uint i = 0; i < RUN; i++) {
        run.at[i] = fold_value(job->seed);
        if (whole || count > 0)
            run.at[i] = load_element(job, first + (whole || index + i < count ? index + i : 0));
    }
#endif
    return run;
}

/* One bit a flag. */
INLINE uint load_run_flags(const job_t *job, ulong first, uint index, uint count, bool whole)
{
    uint bits = 0;
    if (!HAS_FLAGS)
        return bits;
    if (whole && PLAIN_FLAGS) {
        union {
            uchar at[RUN];
            WIDE(uchar) wide;
        } flags;
        flags.wide = *(global const WIDE(uchar) *)(job->flags + first + index);
        UNROLL
        for (uint i = 0; i < RUN; i++)
            bits |= (uint)(flags.at[i] != 0) << i;
        return bits | (TOTALS && first + index == 0);
    }
    UNROLL
    for (uint i = 0; i < RUN; i++)
        bits |= (uint)((whole || index + i < count) && load_flag(job, first + index + i)) << i;
    return bits;
}

INLINE void store_run(const job_t *job, ulong first, uint index, uint count, bool whole, run_t run)
{
#if !T_OWN && !REVERSE
    if (whole) {
        *(global WIDE(T) *)(job->out + first + index) = run.wide;
        return;
    }
#endif
    UNROLL
    for (uint i = 0; i < RUN; i++)
        if (whole || index + i < count)
            job->out[place_of(job, first + index + i)] = run.at[i];
}
