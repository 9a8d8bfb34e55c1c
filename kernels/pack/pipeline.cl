/* Pack as a pipeline on an FPGA. The kept elements close ranks in registers, and leave as whole
 * words, so that there is one wide store and not WIDTH narrow ones. */
#include "pack/sum.cl"

#include "common/word.cl"

#if UNPACK || PARTITION
#include "common/word_store.cl"
#else

typedef struct {
    T held[2 * WIDTH];
    uint count;
    ulong written;
} outlet_t;

INLINE outlet_t open_outlet(const job_t *job)
{
    const outlet_t outlet = {{0}, 0, 0};
    return outlet;
}

/* Every index is a constant, or the array would be put in a memory and not in registers. */
INLINE void store_word(const job_t *job, outlet_t *outlet, ulong first, const word_t *word,
                       sum_t carry)
{
    UNROLL
    for (uint i = 0; i < WIDTH; i++) {
        UNROLL
        for (uint place = 0; place < WIDTH + i; place++)
            if (word->flag[i] && place == outlet->count + (uint)word->before[i])
                outlet->held[place] = word->at[i];
    }
    outlet->count += (uint)word->before[WIDTH - 1] + word->flag[WIDTH - 1];
    if (outlet->count >= WIDTH) {
        UNROLL
        for (uint i = 0; i < WIDTH; i++) {
            job->out[outlet->written + i] = outlet->held[i];
            outlet->held[i] = outlet->held[WIDTH + i];
        }
        outlet->written += WIDTH;
        outlet->count -= WIDTH;
    }
}

INLINE void close_outlet(const job_t *job, outlet_t *outlet)
{
    UNROLL
    for (uint i = 0; i < WIDTH; i++)
        if (i < outlet->count)
            job->out[outlet->written + i] = outlet->held[i];
}

#endif

#include "common/pipeline.cl"
