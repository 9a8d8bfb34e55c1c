/* The leaves of the CPU sorts: Batcher's bitonic network across 1, 2, 4 or 8 vector registers.
 *
 * A network is not stable, so with values each key carries its position in its low bits. That
 * needs keys that lie close together: see fits_network. */
#include "common/vector.cl"
#include "sort/records.cl"

#if T_BITS == 64
#define WORD ulong
#define SIGNED_WORD long
#else
#define WORD uint
#define SIGNED_WORD int
#endif
typedef VEC(WORD) words;
typedef VEC(U) keys;
typedef VEC(VALUE) values;

#define MOST_REGISTERS 8
#define LEAF (MOST_REGISTERS * VECTOR)
#define POSITION_BITS (HAS_VALUES ? 7 : 0)

INLINE keys encode_keys(keys bits)
{
    return ENCODE(VEC(U), VEC(S), bits);
}

INLINE keys decode_keys(keys v)
{
    return DECODE(VEC(U), VEC(S), v);
}

INLINE values load_values(records_t from)
{
    return HAS_VALUES ? LOAD(from.value) : (values)0;
}

/* For keys from `low` to `high`. */
INLINE bool fits_network(ulong count, U low, U high)
{
    return count <= LEAF && (WORD)(high - low) <= (WORD) ~(WORD)0 >> POSITION_BITS;
}

#define PARTNER(i, k) (((i) ^ (k)) % VECTOR)
#define FROM_SECOND_IF(i, k) ((i) + ((i) & (k) ? VECTOR : 0))

/* Lane i meets lane i ^ `partner`. The one whose `upper` bit is set takes the greater. */
#define EXCHANGE(v, partner, upper)                                                                \
    if (VECTOR > (upper)) {                                                                        \
        const words other = SHUFFLE(WORD, v, v, PARTNER, partner);                                 \
        v = SHUFFLE(WORD, LESSER(v, other), GREATER(v, other), FROM_SECOND_IF, upper);             \
    }

INLINE words sort_register(words v)
{
    EXCHANGE(v, 1, 1)
    EXCHANGE(v, 3, 2)
    EXCHANGE(v, 1, 1)
#if VECTOR > 4
    EXCHANGE(v, 7, 4)
    EXCHANGE(v, 2, 2)
    EXCHANGE(v, 1, 1)
#endif
#if VECTOR > 8
    EXCHANGE(v, 15, 8)
    EXCHANGE(v, 4, 4)
    EXCHANGE(v, 2, 2)
    EXCHANGE(v, 1, 1)
#endif
    return v;
}

INLINE words sort_bitonic_register(words v)
{
    EXCHANGE(v, 8, 8)
    EXCHANGE(v, 4, 4)
    EXCHANGE(v, 2, 2)
    EXCHANGE(v, 1, 1)
    return v;
}

/* Merges each two neighbouring sorted runs of `run` registers. */
INLINE void merge_registers(words *v, uint registers, uint run)
{
    UNROLL
    for (uint r = 0; r < MOST_REGISTERS; r++) {
        if (r < registers && !(r & run)) {
            const uint mirror = r ^ (2 * run - 1);
            const words reversed = SHUFFLE(WORD, v[mirror], v[mirror], PARTNER, VECTOR - 1);
            v[mirror] = GREATER(v[r], reversed); /* still reversed, which is as bitonic */
            v[r] = LESSER(v[r], reversed);
        }
    }
    UNROLL
    for (uint step = MOST_REGISTERS / 4; step > 0; step /= 2) {
        UNROLL
        for (uint r = 0; r < MOST_REGISTERS; r++) {
            if (step < run && r < registers && !(r & step)) {
                const words greater = GREATER(v[r], v[r + step]);
                v[r] = LESSER(v[r], v[r + step]);
                v[r + step] = greater;
            }
        }
    }
    UNROLL
    for (uint r = 0; r < MOST_REGISTERS; r++)
        if (r < registers)
            v[r] = sort_bitonic_register(v[r]);
}

/* Sorts `count` records, whose keys are `low` or more and `raw` unless they are encoded. `to` may
 * be `from`, and gets raw keys. `registers` is a constant at each call.
 *
 * Both sides have `room` records that this core may touch. If that covers whole registers, whole
 * registers are moved, and what lands in `to` past `count` is unspecified. */
INLINE void sort_registers(records_t to, records_t from, uint count, ulong room, U low, bool raw,
                           uint registers)
{
    const bool roomy = room >= registers * VECTOR;
    U edge[LEAF];
    if (!roomy)
        for (uint i = 0; i < count; i++)
            edge[i] = from.key[i];

    words v[MOST_REGISTERS];
    UNROLL
    for (uint r = 0; r < MOST_REGISTERS; r++) {
        if (r < registers) {
            const words position = LANE_NUMBERS(WORD) + (WORD)(r * VECTOR);
            const keys loaded = roomy ? LOAD(from.key + r * VECTOR) : LOAD(edge + r * VECTOR);
            words word = CONVERT(WORD, raw ? encode_keys(loaded) : loaded);
            if (HAS_VALUES)
                word = (word - (WORD)low) << POSITION_BITS | position;
            v[r] = sort_register(position < (WORD)count ? word : ~(words)0);
        }
    }
    if (registers > 1)
        merge_registers(v, registers, 1);
    if (registers > 2)
        merge_registers(v, registers, 2);
    if (registers > 4)
        merge_registers(v, registers, 4);

    WORD order[LEAF];
    UNROLL
    for (uint r = 0; r < MOST_REGISTERS; r++) {
        if (r < registers) {
            const words word = HAS_VALUES ? (v[r] >> POSITION_BITS) + (WORD)low : v[r];
            if (HAS_VALUES)
                STORE(order + r * VECTOR, v[r] & (WORD)(LEAF - 1));
            if (roomy)
                STORE(to.key + r * VECTOR, decode_keys(CONVERT(U, word)));
            else
                STORE(edge + r * VECTOR, decode_keys(CONVERT(U, word)));
        }
    }
    if (!roomy)
        for (uint i = 0; i < count; i++)
            to.key[i] = edge[i];
    if (HAS_VALUES) {
        VALUE moving[LEAF];
        const uint moved = roomy ? registers * VECTOR : count;
        for (uint i = 0; i < moved; i++)
            moving[i] = from.value[LESSER(order[i], registers * VECTOR - 1)];
        for (uint i = 0; i < moved; i++)
            to.value[i] = moving[i];
    }
}

/* The same with as few registers as will do. */
static void sort_by_network(records_t to, records_t from, uint count, ulong room, U low, bool raw)
{
    if (count <= VECTOR)
        sort_registers(to, from, count, room, low, raw, 1);
    else if (count <= 2 * VECTOR)
        sort_registers(to, from, count, room, low, raw, 2);
    else if (count <= 4 * VECTOR)
        sort_registers(to, from, count, room, low, raw, 4);
    else
        sort_registers(to, from, count, room, low, raw, 8);
}
