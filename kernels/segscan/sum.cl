/* Segmented scan, an element at a time: a scan with the operator lifted to (head, value) pairs
 * (Blelloch, "Prefix sums and their applications"). A head discards what came before it.
 *
 * With TOTALS it is a segmented reduce: heads are counted, and each gives out the sum before it. */
#include "common/job.cl"

typedef struct {
    fold_t fold; /* from the last head on */
#if TOTALS
    ulong heads;
#else
    uint heads; /* only whether there are any */
#endif
} sum_t;

INLINE sum_t sum_empty(void)
{
    const sum_t sum = {fold_empty(), 0};
    return sum;
}

INLINE sum_t sum_join(sum_t a, sum_t b)
{
    const fold_t joined = fold_join(a.fold, b.fold);
    if (!b.heads)
        b.fold = joined;
    b.heads = TOTALS ? a.heads + b.heads : a.heads | b.heads;
    return b;
}

#define SUM_WORDS (FOLD_WORDS + 1 + TOTALS)
#define TILE_WORDS (FOLD_WORDS + 1)

INLINE void put_sum(uint *word, sum_t sum)
{
    put_fold(word, sum.fold);
    put_words(word + FOLD_WORDS, 1 + TOTALS, sum.heads);
}

INLINE sum_t get_sum(const uint *word)
{
    const sum_t sum = {get_fold(word), get_words(word + FOLD_WORDS, 1 + TOTALS)};
    return sum;
}

/* Element 0 starts a segment whatever its flag says, because this is all that is before it. */
INLINE sum_t sum_start(const job_t *job)
{
    const sum_t sum = {job->seed, 0};
    return sum;
}

INLINE sum_t sum_of(const job_t *job, T x, bool head)
{
    sum_t sum = {fold_of(x), head};
    if (head)
        sum.fold = fold_join(job->seed, sum.fold);
    return sum;
}

INLINE T scan_element(const job_t *job, sum_t *carry, T x, bool head)
{
    const T before = head ? fold_value(job->seed) : fold_value(carry->fold);
    *carry = sum_join(*carry, sum_of(job, x, head));
    return EXCLUSIVE ? before : fold_value(carry->fold);
}

INLINE void store_element(const job_t *job, sum_t *carry, ulong i, T x, bool head)
{
#if TOTALS
    if (head && i > 0)
        job->out[carry->heads - 1] = fold_value(carry->fold);
    if (head && KEYED)
        job->keys_out[carry->heads] = job->keys[i];
    const T sum = scan_element(job, carry, x, head);
    if (i == job->count - 1)
        job->out[carry->heads - 1] = sum;
#else
    job->out[i] = scan_element(job, carry, x, head);
#endif
}

INLINE void store_total(const job_t *job, sum_t total)
{
    if (TOTALS)
        store_kept(job, total.heads);
}
