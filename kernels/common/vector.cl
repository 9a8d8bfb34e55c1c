/* Explicit vectors of VECTOR lanes, for CPU variants, whose work-groups are one work-item.
 * Each compiler builtin has a portable fallback. */
#include "common/base.cl"

#define VEC(type) CAT(type, VECTOR)
#if HAS_BUILTIN(__builtin_convertvector)
#define CONVERT_TO(vector_type, v) __builtin_convertvector(v, vector_type)
#else
#define CONVERT_TO(vector_type, v) CAT(convert_, vector_type)(v)
#endif
#define CONVERT(type, v) CONVERT_TO(VEC(type), v)

#if !T_OWN
typedef VEC(T) vec;
#endif

#define ALL_LANES ((1u << VECTOR) - 1)

/* EACH_LANE(f, k) is f(0, k), f(1, k), ... */
#define FOUR_LANES(f, k, i) f((i), k), f((i) + 1, k), f((i) + 2, k), f((i) + 3, k)
#define SIXTEEN_LANES(f, k)                                                                        \
    FOUR_LANES(f, k, 0), FOUR_LANES(f, k, 4), FOUR_LANES(f, k, 8), FOUR_LANES(f, k, 12)
#if VECTOR == 4
#define EACH_LANE(f, k) FOUR_LANES(f, k, 0)
#elif VECTOR == 8
#define EACH_LANE(f, k) FOUR_LANES(f, k, 0), FOUR_LANES(f, k, 4)
#else
#define EACH_LANE SIXTEEN_LANES
#endif
#define LANE_PLUS(i, k) ((i) + (k))
#define LANE_NUMBERS(type) ((VEC(type))(EACH_LANE(LANE_PLUS, 0)))

/* Lane i of the result is lane f(i, k) of `a` followed by `b`. Lanes are as wide as
 * `unsigned_type`. */
#if HAS_BUILTIN(__builtin_shufflevector)
#define SHUFFLE(unsigned_type, a, b, f, k) __builtin_shufflevector(a, b, EACH_LANE(f, k))
#else
#define SHUFFLE(unsigned_type, a, b, f, k) shuffle2(a, b, (VEC(unsigned_type))(EACH_LANE(f, k)))
#endif

/* At any alignment, in any address space. PoCL's own functions move 16 bytes at a time. */
#if ON_HOST_ISA && HAS_BUILTIN(__builtin_memcpy)
#define LOAD_LANES(lanes, from)                                                                    \
    ({                                                                                             \
        __typeof__(CAT(vload, lanes)(0, from)) moved_;                                             \
        __builtin_memcpy(&moved_, from, sizeof moved_);                                            \
        moved_;                                                                                    \
    })
#define STORE(to, v)                                                                               \
    ({                                                                                             \
        const __typeof__(CAT(vload, VECTOR)(0, to)) stored_ = (v);                                 \
        __builtin_memcpy(to, &stored_, sizeof stored_);                                            \
    })
#else
#define LOAD_LANES(lanes, from) CAT(vload, lanes)(0, from)
#define STORE(to, v) CAT(vstore, VECTOR)(v, 0, to)
#endif
#define LOAD(from) LOAD_LANES(VECTOR, from)

#if HAS_BUILTIN(__builtin_expect)
#define RARELY(condition) __builtin_expect(condition, 0)
#else
#define RARELY(condition) (condition)
#endif

/* STREAM stores an aligned vector past the caches, which saves reading the line first. */
#if (ON_HOST_ISA || ON_INTEL_CPU) && HAS_BUILTIN(__builtin_nontemporal_store)
#define STREAM(to, v) __builtin_nontemporal_store(v, to)
#else
#define STREAM(to, v) (*(to) = (v))
#endif

#if ON_HOST_ISA && HAS_BUILTIN(__builtin_prefetch)
#define PREFETCH(address) __builtin_prefetch((const void *)(size_t)(address))
#elif ON_INTEL_CPU
#define PREFETCH(address) prefetch((global const uchar *)(size_t)(address), 1)
#else
#define PREFETCH(address) ((void)0)
#endif

/* Streamed stores are weakly ordered: a kernel that made any ends with this. Intel's compiler has
 * no such fence, so there it is left to the locked instruction by which a thread reports its work.
 */
INLINE void finish_streaming(void)
{
#if defined(__x86_64__) && HAS_BUILTIN(__builtin_ia32_sfence)
    __builtin_ia32_sfence();
#endif
}

/* Bit i says whether lane i of a comparison's result is true. */
INLINE uint byte_bits(char16 mask)
{
#if defined(__SSE2__) && HAS_BUILTIN(__builtin_ia32_pmovmskb128)
    return __builtin_ia32_pmovmskb128(mask);
#else /* a product gathers one bit of each of eight bytes in its top byte */
    const uchar16 bytes = as_uchar16(mask) & (uchar)1;
#ifdef __ENDIAN_LITTLE__
    const ulong gather = 0x0102040810204080;
#else
    const ulong gather = 0x8040201008040201;
#endif
    return as_ulong(bytes.lo) * gather >> 56 | as_ulong(bytes.hi) * gather >> 56 << 8;
#endif
}

INLINE uint lane_bits(VEC(S) mask)
{
#if VECTOR == 16
    return byte_bits(CONVERT(char, mask));
#elif VECTOR == 8
    return byte_bits((char16)(CONVERT(char, mask), (char8)0));
#else
    return byte_bits((char16)(CONVERT(char, mask), (char4)0, (char8)0));
#endif
}

/* Each lane is replaced by that one of the table's 16 bytes. */
INLINE uchar16 look_up(global const uchar *table, uchar16 index)
{
#if defined(__SSSE3__) && HAS_BUILTIN(__builtin_ia32_pshufb128)
    char16 bytes;
    __builtin_memcpy(&bytes, table, sizeof bytes);
    return as_uchar16(__builtin_ia32_pshufb128(bytes, as_char16(index)));
#else
    return shuffle(vload16(0, table), index);
#endif
}
