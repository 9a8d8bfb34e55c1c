/* The sub-group layer: all that differs between GPU vendors. A sub-group is LANES work-items.
 *
 *   BACKEND_PTX      NVIDIA's inline assembly, since its OpenCL has no sub-groups
 *   BACKEND_KHRONOS  cl_khr_subgroup_shuffle and cl_khr_subgroup_ballot
 *   BACKEND_LOCAL    local memory and barriers, for any device and any work-group size
 *
 * Because of the last, every work-item of the work-group must reach each call that takes an
 * exchange_t, and each subgroup_barrier.
 *
 * load_state and store_state touch words that running work-groups share. They are atomic,
 * device-wide and relaxed. Each such word carries its own status, so none needs a fence. */
#include "common/base.cl"

#ifndef MOST_LANES
#define MOST_LANES 16
#endif
#define LANES LESSER(GROUP & -GROUP, MOST_LANES) /* a power of two that divides the work-group */
#define SUBGROUPS (GROUP / LANES)

/* One bit a lane. */
#if LANES > 32
typedef ulong lanes_t;
#else
typedef uint lanes_t;
#endif

typedef struct {
    uint word[BACKEND_LOCAL ? GROUP : 1];
} exchange_t;

#if BACKEND_KHRONOS

#ifdef cl_khr_subgroups
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif
#ifdef cl_intel_required_subgroup_size
#undef KERNEL
#define KERNEL                                                                                     \
    kernel __attribute__((reqd_work_group_size(GROUP, 1, 1), intel_reqd_sub_group_size(LANES)))
#endif

#endif

/* The probe checks that the device's own sub-groups are laid out like this. */
INLINE uint lane_id(void)
{
    return item_id() % LANES;
}

INLINE uint subgroup_id(void)
{
    return item_id() / LANES;
}

INLINE lanes_t lanes_below(void)
{
    return ((lanes_t)1 << lane_id()) - 1;
}

/* Orders the sub-group's accesses to local memory. */
INLINE void subgroup_barrier(void)
{
#if BACKEND_PTX
    __asm__ volatile("bar.warp.sync 0xffffffff;" ::: "memory");
#elif BACKEND_KHRONOS
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
#elif LANES > 1
    group_barrier();
#endif
}

#if BACKEND_LOCAL
/* Shows `word` to the sub-group, and returns where its lanes' words are. */
INLINE local const uint *show(local exchange_t *exchange, uint word)
{
    subgroup_barrier(); /* the previous words have been read */
    exchange->word[item_id()] = word;
    subgroup_barrier();
    return exchange->word + subgroup_id() * LANES;
}
#endif

/* The `word` of lane `from`, modulo LANES. */
INLINE uint shuffle_word(local exchange_t *exchange, uint word, uint from)
{
#if BACKEND_PTX
    __asm__ volatile("shfl.sync.idx.b32 %0, %0, %1, 31, 0xffffffff;" : "+r"(word) : "r"(from));
    return word;
#elif BACKEND_KHRONOS
    return sub_group_shuffle(word, from % LANES);
#else
    return show(exchange, word)[from % LANES];
#endif
}

#if BACKEND_LOCAL
INLINE lanes_t lanes_showing(local const uint *words, uint word)
{
    lanes_t lanes = 0;
    for (uint lane = 0; lane < LANES; lane++)
        lanes |= (lanes_t)(words[lane] == word) << lane;
    return lanes;
}
#endif

/* The lanes whose `vote` is true. */
INLINE lanes_t ballot(local exchange_t *exchange, bool vote)
{
#if BACKEND_PTX
    uint lanes;
    __asm__ volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0;"
                     "  vote.sync.ballot.b32 %0, p, 0xffffffff; }"
                     : "=r"(lanes)
                     : "r"((uint)vote));
    return lanes;
#elif BACKEND_KHRONOS
    const uint4 lanes = sub_group_ballot(vote);
    return (lanes_t)upsample(lanes.y, lanes.x);
#else
    return lanes_showing(show(exchange, vote), 1);
#endif
}

/* The lanes whose `digit`, of `bits` bits, equals this lane's. */
INLINE lanes_t lanes_matching(local exchange_t *exchange, uint digit, uint bits)
{
#if BACKEND_LOCAL
    return lanes_showing(show(exchange, digit), digit);
#else
    lanes_t peers = ~(lanes_t)0 >> (8 * sizeof(lanes_t) - LANES);
    UNROLL
    for (uint bit = 0; bit < bits; bit++) {
#if BACKEND_PTX /* one predicate serves the vote and the flip */
        uint same;
        __asm__ volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0;"
                         "  vote.sync.ballot.b32 %0, p, 0xffffffff; @!p not.b32 %0, %0; }"
                         : "=r"(same)
                         : "r"(digit & (1u << bit)));
        peers &= same;
#else
        const bool set = (digit >> bit) & 1;
        const lanes_t with = ballot(exchange, set);
        peers &= set ? with : ~with;
#endif
    }
    return peers;
#endif
}

/* `x`, which all lanes share, as a value that the compiler knows nothing of. What is derived from
 * it is then worked out again, and not held in registers since its last use. */
INLINE uint afresh(uint x)
{
#if BACKEND_PTX
    __asm__ volatile("shfl.sync.idx.b32 %0, %0, 0, 31, 0xffffffff;" : "+r"(x));
#endif
    return x;
}

/* The work-group asks for memory that another will soon read, into the cache that all share. */
INLINE void prefetch_tile(global const void *tile, uint bytes)
{
    enum { LINE = 128 };
    for (uint first = item_id() * LINE; first < bytes; first += GROUP * LINE) {
#if BACKEND_PTX
        __asm__ volatile("prefetch.global.L2 [%0];" ::"l"((global const uchar *)tile + first));
#else
        prefetch((global const uchar *)tile + first, LESSER(bytes - first, (uint)LINE));
#endif
    }
}

INLINE uint load_state(global uint *word)
{
#if BACKEND_PTX
    uint value;
    __asm__ volatile("ld.volatile.global.u32 %0, [%1];" : "=r"(value) : "l"(word));
    return value;
#elif ON_HOST_ISA && HAS_BUILTIN(__atomic_load_n)
    return __atomic_load_n(word, __ATOMIC_RELAXED); /* a locked one would stall all streams */
#else
    return atomic_or(word, 0);
#endif
}

INLINE void store_state(global uint *word, uint value)
{
#if BACKEND_PTX
    __asm__ volatile("st.volatile.global.u32 [%0], %1;" ::"l"(word), "r"(value));
#elif ON_HOST_ISA && HAS_BUILTIN(__atomic_store_n)
    __atomic_store_n(word, value, __ATOMIC_RELAXED);
#else
    atomic_xchg(word, value);
#endif
}

/* Two aligned words, in one access where the device has it. Only each word is atomic. */
INLINE uint2 load_state_pair(global uint *words)
{
#if BACKEND_PTX
    uint x, y;
    __asm__ volatile("ld.volatile.global.v2.u32 {%0, %1}, [%2];" : "=r"(x), "=r"(y) : "l"(words));
    return (uint2)(x, y);
#else
    return (uint2)(load_state(words), load_state(words + 1));
#endif
}

INLINE void store_state_pair(global uint *words, uint x, uint y)
{
#if BACKEND_PTX
    __asm__ volatile("st.volatile.global.v2.u32 [%0], {%1, %2};" ::"l"(words), "r"(x), "r"(y));
#else
    store_state(words, x);
    store_state(words + 1, y);
#endif
}
