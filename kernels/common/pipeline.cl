/* The skeleton for FPGAs: one work-item, whose loop becomes a pipeline that takes in a word of
 * WIDTH elements each cycle. Moves each element once in and once out.
 *
 * Only one operation is carried round the loop, and it has DEPTH cycles: the sum before a word is
 * the sum before the word DEPTH back, joined with the totals of the words between. Those wait in
 * shift registers, and are joined off the loop's path. Sums start afresh in each tile, which keeps
 * the rounding of floats small.
 *
 * The including file defines sum_t, its functions, and store_word with its outlet_t. */

#define WORDS_A_TILE CEIL_DIV(4096, WIDTH)

typedef struct {
    sum_t before[DEPTH], total[DEPTH]; /* of the last words, oldest first */
} delay_t;

INLINE sum_t sum_so_far(const delay_t *delay)
{
    sum_t between = delay->total[0];
    UNROLL
    for (uint d = 1; d < DEPTH; d++)
        between = sum_join(between, delay->total[d]);
    return sum_join(delay->before[0], between);
}

INLINE void shift_in(delay_t *delay, sum_t before, sum_t total)
{
    UNROLL
    for (uint d = 1; d < DEPTH; d++) {
        delay->before[d - 1] = delay->before[d];
        delay->total[d - 1] = delay->total[d];
    }
    delay->before[DEPTH - 1] = before;
    delay->total[DEPTH - 1] = total;
}

/* Returns the tile's sum. */
INLINE sum_t stream_tile(const job_t *job, outlet_t *outlet, ulong first, sum_t carry)
{
    const uint words = (uint)LESSER(CEIL_DIV(job->count - first, WIDTH), WORDS_A_TILE);
    delay_t delay;
    UNROLL
    for (uint d = 0; d < DEPTH; d++)
        delay.before[d] = delay.total[d] = sum_empty();
    for (uint w = 0; w < words; w++, first += WIDTH) {
        word_t word;
        const sum_t total = load_word(job, first, &word);
        const sum_t before = sum_so_far(&delay);
        store_word(job, outlet, first, &word, sum_join(carry, before));
        shift_in(&delay, before, total);
    }
    return sum_so_far(&delay);
}

KERNEL void stream(JOB_PARAMS)
{
    const job_t job = JOB;
    sum_t carry = sum_start(&job);
#if IS_PLAIN_LOOP
    if (count > 0) /* after this the compiler knows that the carry has a value */
        store_element(&job, &carry, 0, load_element(&job, 0), load_flag(&job, 0));
    for (ulong i = 1; i < count; i++)
        store_element(&job, &carry, i, load_element(&job, i), load_flag(&job, i));
#else
    outlet_t outlet = open_outlet(&job);
    for (ulong first = 0; first < count; first += WORDS_A_TILE * WIDTH)
        carry = sum_join(carry, stream_tile(&job, &outlet, first, carry));
    close_outlet(&job, &outlet);
#endif
    store_total(&job, carry);
}
