/* The operator on vectors, and the fold of a block of elements by one CPU core. */
#include "common/vector_job.cl"

/* Before AVX-512, a vector of 64-bit products takes longer than its lanes do one by one. */
#if T_OWN || (OP_MUL && T_BITS == 64 && !T_FLOAT && !defined(__AVX512DQ__))
#define IN_SCALARS 1
#else
#define IN_SCALARS 0
#endif

#if IN_SCALARS

/* Four quarters at once hide the operator's latency, and keep its operands in order. */
INLINE fold_t fold_block(const job_t *job, ulong first, uint count)
{
    const uint quarter = count / 4;
    fold_t fold = fold_empty();
    if (quarter > 0) {
        T chain[4];
        UNROLL
        for (uint c = 0; c < 4; c++)
            chain[c] = load_element(job, first + c * quarter);
        for (ulong i = first + 1; i < first + quarter; i++) {
            UNROLL
            for (uint c = 0; c < 4; c++)
                chain[c] = combine(chain[c], load_element(job, i + c * quarter));
        }
        fold = fold_of(combine(combine(chain[0], chain[1]), combine(chain[2], chain[3])));
    }
    for (uint i = 4 * quarter; i < count; i++)
        fold = fold_join(fold, fold_of(load_element(job, first + i)));
    return fold;
}

#else

/* `v` moved up by `k` lanes, with `fill` entering from below. */
#define SHIFT_UP(fill, v, k) SHUFFLE(U, fill, v, LANE_PLUS, VECTOR - (k))

/* Vectors are scanned as Sklansky's network does it, whose early steps stay within 16 bytes, where
 * shuffles are cheap. In step k, each lane with that bit set takes in the lane below its k lanes.
 */
#define FIRST_OF_LANES(i, k) ((i) / (k) * (k))
#define LANE_BELOW(i, k) ((i) & (k) ? FIRST_OF_LANES(i, k) - 1 : (i))

#define LANE_XOR(i, k) (((i) ^ (k)) % VECTOR)

/* Vectors are combined in a working form. For the minimum or maximum of floats that is integers in
 * the same order, with NaN at the end that wins, which makes each step one instruction. */
#if T_FLOAT && (OP_MIN || OP_MAX)

#if OP_MIN
#define CHOOSE LESSER
#else
#define CHOOSE GREATER
#endif
#define BITS(v) CAT(as_, VEC(S))(v)
#define MAGNITUDE ((S)(~(U)0 >> 1))

INLINE vec from_working(vec v)
{
    return CAT(as_, VEC(T))(BITS(v) ^ (BITS(v) >> (T_BITS - 1) & MAGNITUDE));
}

INLINE vec to_working(vec v)
{
    return v != v ? CAT(as_, VEC(T))((VEC(S))(CHOOSE(~MAGNITUDE, MAGNITUDE))) : from_working(v);
}

INLINE vec combine_vectors(vec a, vec b)
{
    return CAT(as_, VEC(T))(CHOOSE(BITS(a), BITS(b)));
}

#else

#define to_working(v) (v)
#define from_working(v) (v)

INLINE vec combine_vectors(vec a, vec b)
{
#if OP_MUL && T_BITS == 8 && VECTOR == 16 && defined(__x86_64__) /* which multiplies no bytes */
    const ushort8 x = as_ushort8(a), y = as_ushort8(b);
    return as_uchar16((x * y & (ushort)0xff) | (x >> 8) * (y & (ushort)0xff00));
#else
    return COMBINE(VEC(T), VEC(U), a, b);
#endif
}

#endif

#define WORKING(x) to_working((vec)(x))

INLINE T fold_lanes(vec v)
{
    v = combine_vectors(v, SHUFFLE(U, v, v, LANE_XOR, 1));
    v = combine_vectors(v, SHUFFLE(U, v, v, LANE_XOR, 2));
    if (VECTOR > 4)
        v = combine_vectors(v, SHUFFLE(U, v, v, LANE_XOR, 4));
    if (VECTOR > 8)
        v = combine_vectors(v, SHUFFLE(U, v, v, LANE_XOR, 8));
    return from_working(v).s0;
}

/* Folds four streams that start `gap` apart, in `turns` strides of `stride`. Four chains hide the
 * operator's latency. The operator must commute. */
INLINE T fold_streams(const job_t *job, ulong first, uint gap, uint stride, uint turns)
{
    vec chain[4] = {WORKING(NEUTRAL), WORKING(NEUTRAL), WORKING(NEUTRAL), WORKING(NEUTRAL)};
    for (uint turn = 0; turn < turns; turn++, first += stride) {
        UNROLL
        for (uint i = 0; i < 4; i++)
            chain[i] = combine_vectors(chain[i], to_working(load_vector(job, first + i * gap)));
    }
    return fold_lanes(
        combine_vectors(combine_vectors(chain[0], chain[1]), combine_vectors(chain[2], chain[3])));
}

INLINE fold_t fold_block(const job_t *job, ulong first, uint count)
{
    if (!COMMUTES && count == 0)
        return fold_empty();
    if (!COMMUTES) /* `first` or `last`, so only the ends count */
        return fold_of(combine(load_element(job, first), load_element(job, first + count - 1)));
    const uint turns = count / (4 * VECTOR);
    fold_t fold = fold_of(fold_streams(job, first, VECTOR, 4 * VECTOR, turns));
    for (uint i = turns * 4 * VECTOR; i < count; i++)
        fold = fold_join(fold, fold_of(load_element(job, first + i)));
    return fold;
}

#endif
