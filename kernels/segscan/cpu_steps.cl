/* Segmented scan, a block at a time: what the CPU skeletons need to know of the primitive. */
#include "common/vector_fold.cl"
#include "segscan/sum.cl"

#define SUMS_FLAGS TOTALS

/* The last head in [begin, end), or else `begin`. */
INLINE ulong last_head(const job_t *job, ulong begin, ulong end)
{
    for (; end - begin > FLAG_WORD; end -= FLAG_WORD) {
        const uint heads = load_flag_word(job, end - FLAG_WORD);
        if (heads)
            return end - FLAG_WORD + bit_width(heads) - 1;
    }
    while (end > begin)
        if (load_flag(job, --end))
            break;
    return end;
}

/* Only what follows the last head counts, so short segments make the sum nearly free. */
INLINE ulong sum_begin(const job_t *job, ulong begin, ulong end)
{
    return last_head(job, begin, end);
}

/* Without TOTALS, only the first element can be a head. */
INLINE sum_t sum_block(const job_t *job, ulong first, uint count, ulong fold_from)
{
    const uint heads = TOTALS ? count_flags(job, first, count) : load_flag(job, first);
    const ulong from = TOTALS ? GREATER(first, fold_from) : first;
    sum_t sum = {fold_empty(), heads};
    if (from < first + count)
        sum.fold = fold_block(job, from, (uint)(first + count - from));
    if (heads)
        sum.fold = fold_join(job->seed, sum.fold);
    return sum;
}

INLINE fold_t *carry_fold(sum_t *carry)
{
    return &carry->fold;
}

#if !IN_SCALARS

/* A vector's flags are the bits of `heads` from bit `lane` on. Every lane has a copy of as much of
 * that word as it can hold, from which masks pick. */
#if T_BITS < 16
#define BITS_T ushort
#else
#define BITS_T U
#endif

INLINE VEC(BITS_T) pick(uint heads, uint lane, VEC(BITS_T) masks)
{
    const uint within = lane % (8 * sizeof(BITS_T));
    return (BITS_T)(heads >> (lane - within)) & masks << (BITS_T)within;
}

#define MASKS(f, k) ((VEC(BITS_T))(EACH_LANE((BITS_T)f, k)))
#define OWN_LANE(i, k) (1 << (i))
#define LANES_UP_TO(i, k) ((2 << (i)) - 1)
#define NO_HEAD(heads, lane, masks) CONVERT(S, pick(heads, lane, masks) == (BITS_T)0)

/* In a step, a lane must find no head among the lanes that it has taken in so far. One that sits
 * the step out looks for a bit that it has not picked. */
#define LANES_TAKEN(i, k) ((i) & (k) ? (2 << (i)) - (1 << FIRST_OF_LANES(i, k)) : 0)
#define SITS_OUT(i, k) ((i) & (k) ? 0 : 1)
#define SEGSCAN_STEP(v, heads, lane, k)                                                            \
    (CONVERT(S, pick(heads, lane, MASKS(LANES_TAKEN, k)) == MASKS(SITS_OUT, k))                    \
         ? combine_vectors(SHUFFLE(U, v, v, LANE_BELOW, k), v)                                     \
         : v)

INLINE vec scan_lanes(vec v, uint heads, uint lane)
{
    v = SEGSCAN_STEP(v, heads, lane, 1);
    v = SEGSCAN_STEP(v, heads, lane, 2);
#if VECTOR > 4
    v = SEGSCAN_STEP(v, heads, lane, 4);
#endif
#if VECTOR > 8
    v = SEGSCAN_STEP(v, heads, lane, 8);
#endif
    return v;
}

/* Lanes before the first head follow the carry, and the others the seed, if there is one. */
INLINE vec follow(const job_t *job, VEC(S) is_open, vec carry, vec v)
{
    if (fold_has_value(job->seed))
        return combine_vectors(is_open ? carry : WORKING(fold_value(job->seed)), v);
    return is_open ? combine_vectors(carry, v) : v;
}

INLINE vec take_carry(const job_t *job, vec *carry, vec v, T last, uint heads, uint lane)
{
    const vec before = *carry;
    *carry = follow(job, NO_HEAD(heads, lane, (BITS_T)ALL_LANES), before, (vec)last);
    v = follow(job, NO_HEAD(heads, lane, MASKS(LANES_UP_TO, 0)), before, v);
    if (!EXCLUSIVE)
        return v;
    return NO_HEAD(heads, lane, MASKS(OWN_LANE, 0)) ? SHIFT_UP(before, v, 1)
                                                    : WORKING(fold_value(job->seed));
}

#endif

#include "common/block_scan.cl"
