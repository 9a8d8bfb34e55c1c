/* The arguments of a reduce kernel, whose work-groups each fold `chunk` elements into one. The
 * host repeats it on those until one is left, and only then passes the seed. */
#include "common/fold_sum.cl"
#include "common/job.cl"

#define REDUCE_PARAMS                                                                              \
    global const IN *RESTRICT in, ulong in_at, global T *RESTRICT out, ulong out_at, ulong count,  \
        ulong first_index, ulong chunk, ulong level, initial_t initial, ulong seeded

#define REDUCE_JOB                                                                                 \
    {                                                                                              \
        in + in_at, 0, out + out_at, 0, 0, 0, count, 0, first_index, fold_seed(initial, seeded),   \
            level == 0                                                                             \
    }

#define CHUNK_FIRST (get_group_id(0) * chunk)
#define CHUNK_COUNT ((uint)LESSER(count - CHUNK_FIRST, chunk))

INLINE void store_chunk(const job_t *job, fold_t fold)
{
    job->out[get_group_id(0)] = fold_value(fold_join(job->seed, fold));
}
