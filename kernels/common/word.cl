/* A word: the WIDTH neighbouring elements that enter an FPGA's pipeline together. Its loops are
 * unrolled, so the compiler makes one wide access of them.
 * The including file defines sum_t, its functions and sum_of. */

/* One element a cycle needs no look-ahead, unless floats are to be summed in blocks. */
#define IS_PLAIN_LOOP (WIDTH == 1 && DEPTH == 1 && (T_OWN || !ROUNDS))

typedef struct {
    T at[WIDTH];
    bool flag[WIDTH];
    sum_t before[WIDTH]; /* the sum of the word up to each element */
} word_t;

/* Returns the word's sum. */
INLINE sum_t load_word(const job_t *job, ulong first, word_t *word)
{
    sum_t sum = sum_empty();
    UNROLL
    for (uint i = 0; i < WIDTH; i++) {
        const bool is_there = first + i < job->count;
        word->at[i] = load_element(job, is_there ? first + i : first);
        word->flag[i] = is_there && load_flag(job, first + i);
        word->before[i] = sum;
        if (is_there)
            sum = sum_join(sum, sum_of(job, word->at[i], word->flag[i]));
    }
    return sum;
}
