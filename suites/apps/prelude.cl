/* What an application's kernels may use. Buffers arrive as pointers, and numbers as ulong. */
#define VECTOR 4

#include "adapt/each.cl"
#include "common/vector.cl"

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

/* Runs once, for this work-item's own number, if that is below `count`. */
#define FOR_OWN(i, count) for (ulong i = get_global_id(0), once = i < (count); once; once = 0)

/* Stores a vector, if need be past the caches. Such a kernel ends with finish_streaming. */
#define PUT(type, to, v, stream)                                                                   \
    if ((stream) && is_aligned(to, sizeof(VEC(type))))                                             \
        STREAM((global VEC(type) *)(to), v);                                                       \
    else                                                                                           \
        STORE(to, v)
