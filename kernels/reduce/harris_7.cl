/* Harris's step 7: many elements for each work-item, so that the tree is a small part
 * of the work. */
#include "reduce/harris.cl"

KERNEL void reduce_chunks(REDUCE_PARAMS)
{
    local fold_t tree[GROUP];
    const job_t job = REDUCE_JOB;
    const uint id = item_id();
    fold_t fold = fold_empty();
    for (uint i = id; i < CHUNK_COUNT; i += 2 * GROUP)
        fold = fold_join(fold, two_elements(&job, CHUNK_FIRST, i, CHUNK_COUNT));
    tree[id] = fold;
    fold_unrolled(tree);
    if (id == 0)
        store_chunk(&job, tree[0]);
}
