#include "common/textbook.h"

static void run(pt_launcher *l, const pt_job *job, const unsigned *value)
{
    const size_t size = pt_cube_size(job->count);
    cl_mem prefixes = pt_scratch_sums(l, job, size);
    cl_mem totals = pt_scratch_sums(l, job, size);
    pt_launch_each(l, "lift", size, value, PT_ARGS(PT_JOB_ARGS(job), prefixes, size));
    pt_launch_each(l, "lift", size, value, PT_ARGS(PT_JOB_ARGS(job), totals, size));
    for (size_t bit = 1; bit < size; bit *= 2)
        pt_launch_each(l, "exchange", size / 2, value, PT_ARGS(prefixes, totals, size, bit));
    pt_launch_each(l, "lower", job->count, value, PT_ARGS(PT_JOB_ARGS(job), prefixes, true));
}

const pt_variant pt_scan_hypercube = {
    .primitive = PT_SCAN,
    .name = "hypercube",
    .summary = "nodes keep prefix and total, and exchange along each dimension",
    .source = "scan/hypercube.cl",
    .run = run,
    PT_TEXTBOOK,
};
