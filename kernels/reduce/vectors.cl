/* Reduce on a CPU: each core folds chunks of the input with explicit vectors. It reads a chunk as
 * four long streams, so that four pages are being fetched at once. Reads each element once. Folding
 * each stream in blocks keeps the rounding error of a float sum small. */
#include "common/reduce_chunk.cl"
#include "common/vector_fold.cl"

#define BLOCK (256 * VECTOR)

KERNEL void reduce_chunks(REDUCE_PARAMS)
{
    const job_t job = REDUCE_JOB;
    const ulong first = CHUNK_FIRST;
    const uint length = CHUNK_COUNT;
    const uint stream = COMMUTES && !IN_SCALARS ? length / (4 * VECTOR) * VECTOR : 0;
    fold_t fold = fold_empty();
#if !IN_SCALARS
    for (uint i = 0; i < stream; i += BLOCK) {
        const uint turns = LESSER(stream - i, BLOCK) / VECTOR;
        fold = fold_join(fold, fold_of(fold_streams(&job, first + i, stream, VECTOR, turns)));
    }
#endif
    store_chunk(&job, fold_join(fold, fold_block(&job, first + 4 * stream, length - 4 * stream)));
}
