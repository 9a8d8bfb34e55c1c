/* What every kernel file may use. The runtime puts these in front of it:
 *
 *   T, U, S                         the element type; the unsigned and signed integers of its size
 *   T_BITS, T_FLOAT, T_SIGNED, NEEDS_FP64
 *   T_OWN, T_STRUCT                 T has no vectors, and U and S are not its size; it is a struct
 *   OP_<NAME>, COMMUTES, HAS_IDENTITY, IDENTITY_BITS, EXCLUSIVE, REVERSE, HAS_FLAGS
 *   SCANS_IN_PLACE                  a scan's output is its input
 *   IN, MAPPED, MAP(x, i)           the input's type, and what turns that into T
 *   FILTERED, KEEP(x, i)            the flags are a predicate's
 *   TOTALS, KEYED                   a segmented reduce; its segments are runs of VALUE keys
 *   PARTITION, UNPACK, UNIQUE       relatives of pack
 *   DESCENDING, HAS_VALUES, VALUE   sort
 *   ON_GPU, ON_FPGA, ON_OCLGRIND, CPU_BY_INTEL, LOCAL_BYTES, BACKEND_<NAME>
 *   RESTRICT                        `restrict`, for a pipeline whose arrays do not overlap
 *
 * and the variant's parameters. Scalar kernel arguments are ulong, and a span is a pointer
 * followed by an offset in elements. */

/* A fused multiply-add would let one sum round differently in two places. */
#pragma OPENCL FP_CONTRACT OFF
#if NEEDS_FP64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#ifndef GROUP
#define GROUP 1
#endif

#define PASTE(a, b) a##b
#define CAT(a, b) PASTE(a, b)
#define CEIL_DIV(a, b) (((a) + (b)-1) / (b))

/* Unlike min and max, these take mixed types and can size an array. */
#define LESSER(a, b) ((a) < (b) ? (a) : (b))
#define GREATER(a, b) ((a) < (b) ? (b) : (a))

#define KERNEL kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
#if ON_OCLGRIND /* it cannot run what LLVM leaves of an inlined function that returns a struct */
#define INLINE static __attribute__((noinline))
#else
#define INLINE static inline __attribute__((always_inline))
#endif

/* An array stays in registers only if its loops are unrolled. A CPU compiler that runs a
 * work-group as a loop is slow to build unrolled barriers, and gains nothing from them. */
#if ON_GPU || GROUP == 1
#define UNROLL _Pragma("unroll")
#else
#define UNROLL
#endif

#ifdef __has_builtin
#define HAS_BUILTIN(name) __has_builtin(name)
#else
#define HAS_BUILTIN(name) 0
#endif

/* The compiler targets a processor directly. Simulators and SPIR do not, and some abort on its
 * builtins. */
#if defined(__x86_64__) || defined(__aarch64__)
#define ON_HOST_ISA 1
#else
#define ON_HOST_ISA 0
#endif

/* Intel's CPU runtime goes through SPIR, but makes single instructions of shuffle and prefetch. */
#define ON_INTEL_CPU (CPU_BY_INTEL && !ON_HOST_ISA)

/* An FPGA's compiler makes a pipeline only of a kernel that never asks which work-item it is. */
#if GROUP == 1
#define item_id() 0u
#else
#define item_id() ((uint)get_local_id(0))
#endif

#if ON_FPGA
#define GROUP_NUMBER 0
#define GROUP_COUNT 1
#else
#define GROUP_NUMBER get_group_id(0)
#define GROUP_COUNT get_num_groups(0)
#endif

INLINE void group_barrier(void)
{
#if GROUP > 1
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
}

/* Also orders the group's accesses to global memory. */
INLINE void global_barrier(void)
{
#if GROUP > 1
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
#endif
}

INLINE bool is_aligned(global const void *pointer, uint bytes)
{
    return (size_t)pointer % bytes == 0;
}

/* Numbers pass between lanes and between work-groups as one or two 32-bit words. */
INLINE void put_words(uint *word, uint words, ulong bits)
{
    word[0] = (uint)bits;
    if (words > 1)
        word[1] = (uint)(bits >> 16 >> 16); /* a ulong may be a uint */
}

INLINE ulong get_words(const uint *word, uint words)
{
    return words > 1 ? (ulong)word[1] << 16 << 16 | word[0] : word[0];
}

/* How many bits it takes to write `x`. */
INLINE uint bit_width(ulong x)
{
    return 8 * sizeof x - (uint)clz(x);
}
