/* Scan, a block at a time: what the CPU skeletons need to know of the primitive. */
#include "common/vector_fold.cl"
#include "scan/sum.cl"

#define SUMS_FLAGS 0 /* sum_block reads the elements */

/* Where the sum of [begin, end) must start from. */
INLINE ulong sum_begin(const job_t *job, ulong begin, ulong end)
{
    return begin;
}

INLINE sum_t sum_block(const job_t *job, ulong first, uint count, ulong fold_from)
{
    return fold_block(job, first, count);
}

INLINE fold_t *carry_fold(sum_t *carry)
{
    return carry;
}

#if !IN_SCALARS

#if OP_ADD || OP_MUL || OP_XOR
#define LANE_BELOW_OR_NEUTRAL(i, k) (LANE_BELOW(i, k) + ((i) & (k) ? 0 : VECTOR))
#define SCAN_STEP(v, k)                                                                            \
    combine_vectors(SHUFFLE(U, v, WORKING(NEUTRAL), LANE_BELOW_OR_NEUTRAL, k), v)
#else /* a lane may take in itself */
#define SCAN_STEP(v, k) combine_vectors(SHUFFLE(U, v, v, LANE_BELOW, k), v)
#endif

INLINE vec scan_lanes(vec v, uint heads, uint lane)
{
    v = SCAN_STEP(v, 1);
    v = SCAN_STEP(v, 2);
#if VECTOR > 4
    v = SCAN_STEP(v, 4);
#endif
#if VECTOR > 8
    v = SCAN_STEP(v, 8);
#endif
    return v;
}

INLINE vec take_carry(const job_t *job, vec *carry, vec v, T last, uint heads, uint lane)
{
    const vec before = *carry;
    const vec inclusive = combine_vectors(before, v);
    *carry = combine_vectors(before, (vec)last);
    return EXCLUSIVE ? SHIFT_UP(before, inclusive, 1) : inclusive;
}

#endif

#include "common/block_scan.cl"
