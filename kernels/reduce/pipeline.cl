/* Reduce as a pipeline on an FPGA: one work-item folds a word of WIDTH elements each cycle. If the
 * operator commutes, the words take turns among DEPTH sums in a shift register, which hides its
 * latency. Tiles are joined pairwise, as a binary counter carries, which keeps the rounding of
 * floats small. Reads each element once. */
#include "scan/sum.cl"

#include "common/word.cl"

#define SUMS (COMMUTES ? DEPTH : 1)
#define WORDS_A_TILE (128 * SUMS)
#define MOST_LEVELS 48

INLINE sum_t fold_tile(const job_t *job, ulong first)
{
    const uint words = (uint)LESSER(CEIL_DIV(job->count - first, WIDTH), WORDS_A_TILE);
    sum_t sums[SUMS];
    UNROLL
    for (uint d = 0; d < SUMS; d++)
        sums[d] = sum_empty();
    for (uint w = 0; w < words; w++, first += WIDTH) {
        word_t word;
        const sum_t newest = sum_join(sums[0], load_word(job, first, &word));
        UNROLL
        for (uint d = 1; d < SUMS; d++)
            sums[d - 1] = sums[d];
        sums[SUMS - 1] = newest;
    }
    UNROLL
    for (uint d = 1; d < SUMS; d++)
        sums[0] = sum_join(sums[0], sums[d]);
    return sums[0];
}

KERNEL void stream(JOB_PARAMS)
{
    const job_t job = JOB;
    sum_t total = sum_empty();
#if IS_PLAIN_LOOP
    if (count > 0) {
        T sum = load_element(&job, 0);
        for (ulong i = 1; i < count; i++)
            sum = combine(sum, load_element(&job, i));
        total = fold_of(sum);
    }
#else
    sum_t waiting[MOST_LEVELS]; /* of ever shorter stretches */
    uint levels = 0;
    for (ulong tile = 0; tile * WORDS_A_TILE * WIDTH < count; tile++) {
        sum_t sum = fold_tile(&job, tile * WORDS_A_TILE * WIDTH);
        for (ulong bits = tile; bits & 1; bits /= 2)
            sum = sum_join(waiting[--levels], sum);
        waiting[levels++] = sum;
    }
    while (levels > 0)
        total = sum_join(waiting[--levels], total);
#endif
    *job.out = fold_value(sum_join(job.seed, total));
}
