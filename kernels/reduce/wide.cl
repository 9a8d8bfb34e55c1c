/* Reduce on work-groups: each folds a chunk of tiles, with ROWS wide loads in flight in every
 * work-item. Reads each element once. If the operator commutes, work-items meet only at the end
 * of the chunk; otherwise after each row, to keep the operands in order. */
#include "common/reduce_chunk.cl"

#include "common/group.cl"
#include "common/run.cl"

#define ROW (GROUP * RUN)
#define TILE (ROW * ROWS)

INLINE fold_t fold_run(const job_t *job, ulong first, uint index, uint count, bool whole)
{
    const run_t run = load_run(job, first, index, count, whole);
    fold_t fold = fold_empty();
    UNROLL
    for (uint i = 0; i < RUN; i++)
        if (whole || index + i < count)
            fold = fold_join(fold, fold_of(run.at[i]));
    return fold;
}

INLINE fold_t fold_tile(const job_t *job, ulong first, uint count, bool whole)
{
    fold_t fold = fold_empty();
    UNROLL
    for (uint row = 0; row < ROWS; row++)
        fold = fold_join(fold, fold_run(job, first, row * ROW + item_id() * RUN, count, whole));
    return fold;
}

KERNEL void reduce_chunks(REDUCE_PARAMS)
{
    local group_t group;
    const job_t job = REDUCE_JOB;
    const ulong first = CHUNK_FIRST;
    const uint length = CHUNK_COUNT;
    fold_t fold = fold_empty();
#if COMMUTES
    uint i = 0;
    if (is_input_aligned(&job))
        for (; i + TILE <= length; i += TILE)
            fold = fold_join(fold, fold_tile(&job, first + i, TILE, true));
    for (; i < length; i += TILE)
        fold = fold_join(fold, fold_tile(&job, first + i, length - i, false));
    fold = group_total(&group, fold);
#else
    for (uint i = 0; i < length; i += ROW)
        fold = fold_join(
            fold, group_total(&group, fold_run(&job, first, i + item_id() * RUN, length, false)));
#endif
    if (item_id() == 0)
        store_chunk(&job, fold);
}
