/* The two ends of a textbook scan, which works on an array of sums between them.
 * The including file defines sum_t: see scan/sum.cl. */

/* One sum for each element, and then empty ones up to `size`. */
KERNEL void lift(JOB_PARAMS, global sum_t *sums, ulong size)
{
    const job_t job = JOB;
    const ulong i = get_global_id(0);
    if (i < count)
        sums[i] = sum_of(&job, load_element(&job, i), load_flag(&job, i));
    else if (i < size)
        sums[i] = sum_empty();
}

/* Writes the output from the scanned sums, which are `inclusive` or exclusive. */
KERNEL void lower(JOB_PARAMS, global const sum_t *sums, ulong inclusive)
{
    const job_t job = JOB;
    const ulong i = get_global_id(0);
    if (i >= count)
        return;
    sum_t carry = sum_start(&job);
    if (i >= inclusive)
        carry = sum_join(carry, sums[i - inclusive]);
    store_element(&job, &carry, i, load_element(&job, i), load_flag(&job, i));
}
