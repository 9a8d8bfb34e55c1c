/* Harris's step 2: interleaved addressing by a strided index. The busy work-items are
 * neighbours, but their accesses meet in the banks of local memory. */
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
        const uint node = 2 * stride * id;
        if (node < GROUP)
            tree[node] = fold_join(tree[node], tree[node + stride]);
    }
    if (id == 0)
        store_chunk(&job, tree[0]);
}
