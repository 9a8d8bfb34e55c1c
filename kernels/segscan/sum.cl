/* Segmented scan, an element at a time: a scan with the operator lifted to (head, value) pairs
 * (Blelloch, "Prefix sums and their applications"). A head discards what came before it. */
#include "common/job.cl"

typedef struct {
    fold_t fold; /* from the last head on */
    uint has_head;
} sum_t;

INLINE sum_t sum_empty(void)
{
    const sum_t sum = {fold_empty(), 0};
    return sum;
}

INLINE sum_t sum_join(sum_t a, sum_t b)
{
    const fold_t joined = fold_join(a.fold, b.fold);
    if (!b.has_head)
        b.fold = joined;
    b.has_head |= a.has_head;
    return b;
}

#define SUM_WORDS (FOLD_WORDS + 1)

INLINE void put_sum(uint *word, sum_t sum)
{
    put_fold(word, sum.fold);
    word[FOLD_WORDS] = sum.has_head;
}

INLINE sum_t get_sum(const uint *word)
{
    const sum_t sum = {get_fold(word), word[FOLD_WORDS]};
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

INLINE void store_total(const job_t *job, sum_t total)
{
}
