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

/* Where element `i` goes in a partition if it is not kept. All that are kept have been counted. */
INLINE ulong place_if_dropped(const job_t *job, sum_t kept_before, ulong i)
{
    return *job->kept + i - kept_before;
}

INLINE void store_element(const job_t *job, sum_t *carry, ulong i, T x, bool keep)
{
#if UNPACK /* the load does not depend on the flag, so that no branch does */
    if (*carry < job->available) {
        const T next = job->in[*carry];
        x = keep ? next : x;
    }
    job->out[i] = x;
#elif PARTITION
    job->out[keep ? *carry : place_if_dropped(job, *carry, i)] = x;
#else
    if (keep)
        job->out[*carry] = x;
#endif
    *carry += keep;
}

INLINE void store_total(const job_t *job, sum_t total)
{
    if (!UNPACK && !PARTITION)
        store_kept(job, total);
}
