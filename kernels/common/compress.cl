/* Moves the chosen lanes of a vector to its low end, in order. The other lanes are unspecified. */
#include "common/vector.cl"

#if ON_INTEL_CPU ||                                                                                \
    (defined(__AVX2__) && !defined(__AVX512F__) && HAS_BUILTIN(__builtin_ia32_permvarsi256))
#define COMPRESS_BY_TABLE 1

/* For each 8-bit choice, the chosen lanes' numbers, four bits each. */
#define PUSH(m, i, rest) ((rest) << 4 * ((m) >> (i)&1) | (i) * ((m) >> (i)&1))
#define ORDER(m)                                                                                   \
    PUSH(m, 0,                                                                                     \
         PUSH(m, 1, PUSH(m, 2, PUSH(m, 3, PUSH(m, 4, PUSH(m, 5, PUSH(m, 6, PUSH(m, 7, 0u))))))))
#define ORDER4(m) ORDER(m), ORDER((m) + 1), ORDER((m) + 2), ORDER((m) + 3)
#define ORDER16(m) ORDER4(m), ORDER4((m) + 4), ORDER4((m) + 8), ORDER4((m) + 12)
#define ORDER64(m) ORDER16(m), ORDER16((m) + 16), ORDER16((m) + 32), ORDER16((m) + 48)
constant uint chosen_lanes[256] = {ORDER64(0), ORDER64(64), ORDER64(128), ORDER64(192)};

/* `lanes` has four bits for each. */
INLINE int8 permute(int8 v, uint lanes)
{
    const uint8 order = (uint8)lanes >> (uint8)(0, 4, 8, 12, 16, 20, 24, 28);
#if ON_INTEL_CPU
    return shuffle(v, order);
#else
    return __builtin_ia32_permvarsi256(v, as_int8(order));
#endif
}

INLINE int8 permute_by_table(int8 v, uint bits)
{
    return permute(v, chosen_lanes[bits]);
}

/* For each lane, how many chosen ones are below it, in four bits. */
INLINE uint count_below(uint bits)
{
    bits = (bits | bits << 12) & 0x000f000f;
    bits = (bits | bits << 6) & 0x03030303;
    return ((bits | bits << 3) & 0x11111111) * 0x11111110;
}

/* A choice among four 64-bit lanes as one among their halves. */
INLINE uint both_halves(uint bits)
{
    return 3 * ((bits & 1) | (bits & 2) << 1 | (bits & 4) << 2 | (bits & 8) << 3);
}
#else
#define COMPRESS_BY_TABLE 0
#endif

#if defined(__AVX512VL__) && HAS_BUILTIN(__builtin_ia32_compresssi512_mask)
#define COMPRESS_BY_MASK 1
#else
#define COMPRESS_BY_MASK 0
#endif

/* Branch-free: each lane is written, and the next one overwrites it unless it was chosen. */
#define COMPRESS_BY_LANES(type, v, bits)                                                           \
    type lanes[VECTOR];                                                                            \
    STORE(lanes, v);                                                                               \
    for (uint lane = 0, place = 0; lane < VECTOR; place += ((bits) >> lane++) & 1)                 \
        lanes[place] = lanes[lane];                                                                \
    v = LOAD(lanes)

INLINE VEC(uint) compress_32(VEC(uint) v, uint bits)
{
#if COMPRESS_BY_MASK && VECTOR == 16
    v = as_uint16(__builtin_ia32_compresssi512_mask(as_int16(v), as_int16(v), (ushort)bits));
#elif COMPRESS_BY_MASK && VECTOR == 8
    v = as_uint8(__builtin_ia32_compresssi256_mask(as_int8(v), as_int8(v), (uchar)bits));
#elif COMPRESS_BY_TABLE && VECTOR == 8
    v = as_uint8(permute_by_table(as_int8(v), bits));
#elif COMPRESS_BY_TABLE && VECTOR == 16
    int lanes[VECTOR];
    vstore8(permute_by_table(as_int8(v.lo), bits & 255), 0, lanes);
    vstore8(permute_by_table(as_int8(v.hi), bits >> 8), 0, lanes + popcount(bits & 255));
    v = as_uint16(LOAD(lanes));
#else
    COMPRESS_BY_LANES(uint, v, bits);
#endif
    return v;
}

INLINE VEC(ulong) compress_64(VEC(ulong) v, uint bits)
{
#if COMPRESS_BY_MASK && VECTOR == 8
    v = as_ulong8(__builtin_ia32_compressdi512_mask(as_long8(v), as_long8(v), (uchar)bits));
#elif COMPRESS_BY_TABLE && VECTOR == 4
    v = as_ulong4(permute_by_table(as_int8(v), both_halves(bits)));
#else
    COMPRESS_BY_LANES(ulong, v, bits);
#endif
    return v;
}

/* For a vector of any unsigned `type`. Narrow lanes are widened for the trip. */
#define COMPRESS(type, v, bits)                                                                    \
    (sizeof(type) == 8 ? CONVERT(type, compress_64(CONVERT(ulong, v), bits))                       \
                       : CONVERT(type, compress_32(CONVERT(uint, v), bits)))

/* The inverse, for the vector's own type: the low lanes go to the chosen ones, and `fill` to the
 * rest. */
#if !T_OWN
INLINE VEC(U) expand(VEC(U) v, uint bits, VEC(U) fill)
{
#if COMPRESS_BY_MASK && VECTOR == 16 && T_BITS <= 32
    return CONVERT(
        U, __builtin_ia32_expandsi512_mask(CONVERT(int, v), CONVERT(int, fill), (ushort)bits));
#elif COMPRESS_BY_MASK && VECTOR == 8 && T_BITS == 64
    return as_ulong8(__builtin_ia32_expanddi512_mask(as_long8(v), as_long8(fill), (uchar)bits));
#else
    const VEC(uint) lane = (VEC(uint))1 << LANE_NUMBERS(uint);
#if COMPRESS_BY_TABLE && VECTOR == 8 && T_BITS <= 32
    v = CONVERT(U, permute(CONVERT(int, v), count_below(bits)));
#elif COMPRESS_BY_TABLE && VECTOR == 4 && T_BITS == 64
    v = as_ulong4(permute(as_int8(v), count_below(both_halves(bits))));
#else
    v = shuffle(v, CONVERT(U, popcount((lane - 1) & bits)));
#endif
    return CONVERT(S, (lane & bits) != 0) ? v : fill;
#endif
}
#endif
