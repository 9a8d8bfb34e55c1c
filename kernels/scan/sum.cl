/* Scan, an element at a time: what the skeletons need to know of the primitive. */
#include "common/fold_sum.cl"
#include "common/job.cl"

/* The carry into the first element. */
INLINE sum_t sum_start(const job_t *job)
{
    return job->seed;
}

INLINE sum_t sum_of(const job_t *job, T x, bool flag)
{
    return fold_of(x);
}

/* Moves `carry` past an element, and returns that element's output. */
INLINE T scan_element(const job_t *job, sum_t *carry, T x, bool flag)
{
    const sum_t before = *carry;
    *carry = sum_join(before, sum_of(job, x, flag));
    return EXCLUSIVE ? fold_value(before) : fold_value(*carry);
}

/* The same for element number `i`, and writes its output. */
INLINE void store_element(const job_t *job, sum_t *carry, ulong i, T x, bool flag)
{
    job->out[place_of(job, i)] = scan_element(job, carry, x, flag);
}

/* One work-item calls this with the sum of the whole input. */
INLINE void store_total(const job_t *job, sum_t total)
{
}
