/* Harris's step 5: the last levels unrolled, and left to one sub-group. */
#include "reduce/harris.cl"

KERNEL void reduce_chunks(REDUCE_PARAMS)
{
    local fold_t tree[GROUP];
    const uint id = item_id();
    tree[id] = two_elements(CHUNK_START, id, CHUNK_COUNT);
#pragma unroll 1
    for (uint stride = GROUP / 2; stride > LANES; stride /= 2) {
        group_barrier();
        fold_halves(tree, stride);
    }
    fold_last_levels(tree);
    if (id == 0)
        STORE_CHUNK(tree[0]);
}
