/* The operator on vectors, and the fold of a block of elements by one CPU core. */
#include "common/operator.cl"
#include "common/vector.cl"

/* `v` moved up by `k` lanes, with `fill` entering from below. */
#define SHIFT_UP(fill, v, k) SHUFFLE(U, fill, v, LANE_PLUS, VECTOR - (k))
#define LAST_LANE(v) SHUFFLE(U, v, v, LANE_FIXED, VECTOR - 1)
#define LANE_XOR(i, k) (((i) ^ (k)) % VECTOR)

INLINE vec combine_vectors(vec a, vec b)
{
    return COMBINE(VEC(T), VEC(U), a, b);
}

INLINE T fold_lanes(vec v)
{
    v = combine_vectors(v, SHUFFLE(U, v, v, LANE_XOR, 1));
    v = combine_vectors(v, SHUFFLE(U, v, v, LANE_XOR, 2));
    if (VECTOR > 4)
        v = combine_vectors(v, SHUFFLE(U, v, v, LANE_XOR, 4));
    if (VECTOR > 8)
        v = combine_vectors(v, SHUFFLE(U, v, v, LANE_XOR, 8));
    return v.s0;
}

/* Four chains hide the operator's latency. If they work `apart`, each on a quarter of the block,
 * the processor also prefetches four pages at once. Operands that may not swap go one by one. */
INLINE fold_t fold_block(global const T *in, uint count, bool apart)
{
    fold_t fold = fold_empty();
    uint i = 0;
#if COMMUTES
    const uint gap = apart ? count / (4 * VECTOR) * VECTOR : VECTOR;
    vec a = NEUTRAL, b = NEUTRAL, c = NEUTRAL, d = NEUTRAL;
    for (; i + 4 * VECTOR <= count; i += 4 * VECTOR) {
        global const T *from = in + (apart ? i / 4 : i);
        a = combine_vectors(a, LOAD(from));
        b = combine_vectors(b, LOAD(from + gap));
        c = combine_vectors(c, LOAD(from + 2 * gap));
        d = combine_vectors(d, LOAD(from + 3 * gap));
    }
    fold = fold_lanes(combine_vectors(combine_vectors(a, b), combine_vectors(c, d)));
#endif
    for (; i < count; i++)
        fold = fold_join(fold, fold_of(in[i]));
    return fold;
}
