/* Harris's step 4: the first add during the load, where half the work-items were idle. */
#include "reduce/harris.cl"

KERNEL void reduce_chunks(REDUCE_PARAMS)
{
    local fold_t tree[GROUP];
    const job_t job = REDUCE_JOB;
    const uint id = item_id();
    tree[id] = two_elements(&job, CHUNK_FIRST, id, CHUNK_COUNT);
#pragma unroll 1
    for (uint stride = GROUP / 2; stride > 0; stride /= 2) {
        group_barrier();
        fold_halves(tree, stride);
    }
    if (id == 0)
        store_chunk(&job, tree[0]);
}
