/* A job's elements and flags, VECTOR at a time from number `i` on. */
#include "common/job.cl"
#include "common/vector.cl"

#if !T_OWN
#define LANE_MIRRORED(i, k) (VECTOR - 1 - (i))

/* From the order of the scan to that of memory, or back. */
INLINE vec in_other_order(vec v)
{
    return REVERSE ? SHUFFLE(U, v, v, LANE_MIRRORED, 0) : v;
}

INLINE ulong place_of_vector(const job_t *job, ulong i)
{
    return place_of(job, REVERSE ? i + VECTOR - 1 : i);
}

INLINE vec load_vector(const job_t *job, ulong i)
{
    const ulong place = place_of_vector(job, i);
#if MAPPED /* compilers vectorise what they can of the map */
#define LANE_MAPPED(lane, k) MAP(job->in[place + (lane)], job->first_index + place + (lane))
    if (job->is_mapped)
        return in_other_order((vec)(EACH_LANE(LANE_MAPPED, 0)));
#endif
    return in_other_order(LOAD((global const T *)job->in + place));
}
#endif

/* All ones in the lanes whose flag is true. `i` must not be 0 unless FLAGS_START_ANYWHERE. */
#define FLAGS_START_ANYWHERE !(KEYED || UNIQUE || TOTALS)

INLINE VEC(S) load_flag_mask(const job_t *job, ulong i)
{
#if KEYED
    return CONVERT(S, LOAD(job->keys + i) != LOAD(job->keys + i - 1));
#elif UNIQUE
    return LOAD(job->in + i) != LOAD(job->in + i - 1);
#elif FILTERED
#define LANE_KEPT(lane, k) (S) KEEP(job->in[i + (lane)], job->first_index + i + (lane))
    return -(VEC(S))(EACH_LANE(LANE_KEPT, 0));
#else
    return CONVERT(S, LOAD(job->flags + i) != (uchar)0);
#endif
}

INLINE uint count_flags(const job_t *job, ulong first, uint count)
{
    uint trues = 0;
    uint i = 0;
    for (; PLAIN_FLAGS && (!TOTALS || first > 0) && i + 64 <= count; i += 64) {
        uchar some = 0; /* a loop that compilers vectorise, at any width */
        for (uint j = 0; j < 64; j++)
            some += job->flags[first + i + j] != 0;
        trues += some;
    }
    for (; (FLAGS_START_ANYWHERE || first > 0) && i + VECTOR <= count; i += VECTOR)
        trues += popcount(lane_bits(load_flag_mask(job, first + i)));
    for (; i < count; i++)
        trues += load_flag(job, first + i);
    return trues;
}
