/* Segmented scan, a block at a time: what the CPU skeletons need to know of the primitive. */
#include "common/vector_fold.cl"
#include "segscan/sum.cl"

#define SUMS_FLAGS TOTALS

/* The last head in [begin, end), or else `begin`. */
INLINE ulong last_head(const job_t *job, ulong begin, ulong end)
{
    for (; end - begin > VECTOR; end -= VECTOR) {
        const uint heads = lane_bits(load_flag_mask(job, end - VECTOR));
        if (heads)
            return end - VECTOR + bit_width(heads) - 1;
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

/* `heads` holds the vector's flags as bits, in every lane. These masks pick, for lane i, the bits
 * of the lanes that it has taken in so far. Bit 16 is a wall for a lane that sits a step out. */
#define WALL (1 << 16)
#define LANES_UP_TO(i, k) ((2 << (i)) - 1)
#define LANES_TAKEN(i, k) ((i) & (k) ? (2 << (i)) - (1 << FIRST_OF_LANES(i, k)) : WALL)

#define NO_HEAD(heads, mask, k) CONVERT(S, ((heads) & (VEC(int))(EACH_LANE(mask, k))) == 0)

#define SEGSCAN_STEP(v, heads, k)                                                                  \
    (NO_HEAD(heads, LANES_TAKEN, k) ? combine_vectors(SHUFFLE(U, v, v, LANE_BELOW, k), v) : v)

INLINE vec scan_vector(const job_t *job, vec *carry, vec v, VEC(S) is_head)
{
    const VEC(int) heads = (int)lane_bits(is_head) | WALL;
    const vec seed = WORKING(fold_value(job->seed));
    if (HAS_IDENTITY ? CAT(as_, U)(fold_value(job->seed)) != CAT(as_, U)((T)NEUTRAL)
                     : fold_has_value(job->seed))
        v = is_head ? combine_vectors(seed, v) : v;
    v = SEGSCAN_STEP(v, heads, 1);
    v = SEGSCAN_STEP(v, heads, 2);
#if VECTOR > 4
    v = SEGSCAN_STEP(v, heads, 4);
#endif
#if VECTOR > 8
    v = SEGSCAN_STEP(v, heads, 8);
#endif
    const vec before = *carry;
    v = NO_HEAD(heads, LANES_UP_TO, 0) ? combine_vectors(before, v) : v;
    *carry = LAST_LANE(v);
    return !EXCLUSIVE ? v : is_head ? seed : SHIFT_UP(before, v, 1);
}

#endif

#include "common/block_scan.cl"
