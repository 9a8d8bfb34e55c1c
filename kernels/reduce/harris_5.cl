/* Harris's step 5: the last levels unrolled, and left to one sub-group. */
#include "reduce/harris.cl"

KERNEL void reduce_chunks(REDUCE_PARAMS)
{
    local fold_t tree[GROUP];
    const job_t job = REDUCE_JOB;
    const uint id = item_id();
    tree[id] = two_elements(&job, CHUNK_FIRST, id, CHUNK_COUNT);
#pragma unroll 1
    for (uint stride = GROUP / 2; stride > LANES; stride /= 2) {
        group_barrier();
        fold_halves(tree, stride);
    }
    fold_last_levels(tree);
    if (id == 0)
        store_chunk(&job, tree[0]);
}
