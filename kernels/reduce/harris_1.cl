/* Harris's step 1: interleaved addressing. The work-items that are busy lie scattered,
 * so every sub-group diverges. */
#include "reduce/harris.cl"

KERNEL void reduce_chunks(REDUCE_PARAMS)
{
    local fold_t tree[GROUP];
    const job_t job = REDUCE_JOB;
    const uint id = item_id();
    tree[id] = one_element(&job, CHUNK_FIRST, id, CHUNK_COUNT);
#pragma unroll 1
    for (uint stride = 1; stride < GROUP; stride *= 2) {
        group_barrier();
        if (id % (2 * stride) == 0)
            tree[id] = fold_join(tree[id], tree[id + stride]);
    }
    if (id == 0)
        store_chunk(&job, tree[0]);
}
