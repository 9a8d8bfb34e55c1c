/* Harris's step 6: the whole tree unrolled. */
#include "reduce/harris.cl"

KERNEL void reduce_chunks(REDUCE_PARAMS)
{
    local fold_t tree[GROUP];
    const job_t job = REDUCE_JOB;
    const uint id = item_id();
    tree[id] = two_elements(&job, CHUNK_FIRST, id, CHUNK_COUNT);
    fold_unrolled(tree);
    if (id == 0)
        store_chunk(&job, tree[0]);
}
