/* The arguments of a reduce kernel, whose work-groups each fold `chunk` elements into one. The
 * host repeats it on those until one is left, and only then passes the seed. */
#include "common/fold_sum.cl"

#define REDUCE_PARAMS                                                                              \
    global const T *in, ulong in_at, global T *out, ulong out_at, ulong count, ulong chunk,        \
        ulong initial, ulong seeded

#define CHUNK_START (in + in_at + get_group_id(0) * chunk)
#define CHUNK_COUNT ((uint)LESSER(count - get_group_id(0) * chunk, chunk))
#define STORE_CHUNK(fold)                                                                          \
    (out[out_at + get_group_id(0)] = fold_value(fold_join(fold_seed(initial, seeded), fold)))
