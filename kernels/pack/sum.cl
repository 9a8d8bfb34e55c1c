/* Pack, an element at a time: a scan that counts the true flags gives each kept element's place. */
#define COUNT ulong
#include "common/count_sum.cl"
#include "common/job.cl"

INLINE sum_t sum_start(const job_t *job)
{
    return 0;
}

INLINE sum_t sum_of(const job_t *job, T x, bool keep)
{
    return keep;
}

INLINE void store_total(const job_t *job, sum_t total)
{
    *job->kept = total;
}
