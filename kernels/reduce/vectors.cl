/* Reduce on a CPU: each core folds chunks of the input, in blocks, with explicit vectors. Reads
 * each element once. Folding in levels keeps the rounding error of a float sum small. */
#include "common/reduce_chunk.cl"
#include "common/vector_fold.cl"

#define BLOCK (1024 * VECTOR)

KERNEL void reduce_chunks(REDUCE_PARAMS)
{
    global const T *start = CHUNK_START;
    const uint length = CHUNK_COUNT;
    fold_t fold = fold_empty();
    for (uint i = 0; i < length; i += BLOCK)
        fold = fold_join(fold, fold_block(start + i, LESSER(length - i, BLOCK), true));
    STORE_CHUNK(fold);
}
