/* A job's elements, VECTOR at a time, and its flags, a word at a time, from number `i` on. */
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

INLINE uint load_16_flags(const job_t *job, ulong i)
{
#if KEYED
    return byte_bits(
        CONVERT_TO(char16, LOAD_LANES(16, job->keys + i) != LOAD_LANES(16, job->keys + i - 1)));
#elif UNIQUE
    return byte_bits(
        CONVERT_TO(char16, LOAD_LANES(16, job->in + i) != LOAD_LANES(16, job->in + i - 1)));
#elif FILTERED
#define LANE_KEPT(lane, k) (char)KEEP(job->in[i + (lane)], job->first_index + i + (lane))
    return byte_bits(-(char16)(SIXTEEN_LANES(LANE_KEPT, 0)));
#else
    return byte_bits(LOAD_LANES(16, job->flags + i) != (uchar)0);
#endif
}

#define FLAG_WORD 32
#define FLAGS_START_ANYWHERE !(KEYED || UNIQUE || TOTALS)

/* Flag i + k as bit k. `i` must not be 0 unless FLAGS_START_ANYWHERE. */
INLINE uint load_flag_word(const job_t *job, ulong i)
{
    return load_16_flags(job, i) | load_16_flags(job, i + 16) << 16;
}

/* The vectors that a word's flags belong to, each by its first bit. */
#define FOR_EACH_VECTOR(lane)                                                                      \
    UNROLL                                                                                         \
    for (uint lane = 0; lane < FLAG_WORD; lane += VECTOR)

INLINE uint count_flags(const job_t *job, ulong first, uint count)
{
    uint trues = 0;
    uint i = 0;
    for (; (FLAGS_START_ANYWHERE || first > 0) && i + FLAG_WORD <= count; i += FLAG_WORD)
        trues += popcount(load_flag_word(job, first + i));
    for (; i < count; i++)
        trues += load_flag(job, first + i);
    return trues;
}
