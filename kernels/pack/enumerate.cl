/* Pack as its definition has it: a scan numbers the true flags, and each kept element goes to its
 * number. */
#include "common/job.cl"

/* One more than there are elements, so that the exclusive scan leaves the total there. */
KERNEL void count_flags(JOB_PARAMS, global ulong *places)
{
    const job_t job = JOB;
    const ulong i = get_global_id(0);
    if (i <= count)
        places[i] = i < count && job.flags[i];
}

KERNEL void scatter(JOB_PARAMS, global const ulong *places)
{
    const job_t job = JOB;
    const ulong i = get_global_id(0);
    if (i < count && job.flags[i])
        job.out[places[i]] = job.in[i];
    if (i == 0)
        *job.kept = places[count];
}
