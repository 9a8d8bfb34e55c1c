/* Harris's step 6: the whole tree unrolled. */
#include "reduce/harris.cl"

KERNEL void reduce_chunks(REDUCE_PARAMS)
{
    local fold_t tree[GROUP];
    const uint id = item_id();
    tree[id] = two_elements(CHUNK_START, id, CHUNK_COUNT);
    fold_unrolled(tree);
    if (id == 0)
        STORE_CHUNK(tree[0]);
}
