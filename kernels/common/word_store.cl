/* The store step on an FPGA, where each element knows its own place. */
#include "common/word.cl"

typedef uint outlet_t;

INLINE outlet_t open_outlet(const job_t *job)
{
    return 0;
}

INLINE void store_word(const job_t *job, outlet_t *outlet, ulong first, const word_t *word,
                       sum_t carry)
{
    UNROLL
    for (uint i = 0; i < WIDTH; i++) {
        sum_t sum = sum_join(carry, word->before[i]);
        if (first + i < job->count)
            store_element(job, &sum, first + i, word->at[i], word->flag[i]);
    }
}

INLINE void close_outlet(const job_t *job, outlet_t *outlet)
{
}
