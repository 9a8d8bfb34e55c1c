/* What the seven steps of Harris's "Optimizing parallel reduction in CUDA" share. Each work-group
 * folds its chunk down a tree in local memory, and each step removes one cost of the one before. */
#include "common/reduce_chunk.cl"
#include "common/subgroup.cl"

INLINE fold_t one_element(const job_t *job, ulong first, uint i, uint count)
{
    if (i < count)
        return fold_of(load_element(job, first + i));
    return fold_empty();
}

/* This work-item's element, and the one a work-group further on. */
INLINE fold_t two_elements(const job_t *job, ulong first, uint i, uint count)
{
    return fold_join(one_element(job, first, i, count), one_element(job, first, i + GROUP, count));
}

/* One level of the tree with sequential addressing. */
INLINE void fold_halves(local fold_t *tree, uint stride)
{
    if (item_id() < stride)
        tree[item_id()] = fold_join(tree[item_id()], tree[item_id() + stride]);
}

/* The levels that one sub-group does alone. Harris left out their barriers, which today's GPUs no
 * longer allow; a sub-group's barrier costs next to nothing. */
INLINE void fold_last_levels(local fold_t *tree)
{
    group_barrier();
    if (!BACKEND_LOCAL && subgroup_id() > 0)
        return;
#pragma unroll
    for (uint stride = LESSER(LANES, GROUP / 2); stride > 0; stride /= 2) {
        fold_halves(tree, stride);
        subgroup_barrier();
    }
}

INLINE void fold_unrolled(local fold_t *tree)
{
#pragma unroll
    for (uint stride = GROUP / 2; stride > LANES; stride /= 2) {
        group_barrier();
        fold_halves(tree, stride);
    }
    fold_last_levels(tree);
}
