#include "common/textbook.h"

static void run(pt_launcher *l, const pt_job *job, const unsigned *value)
{
    const size_t size = pt_cube_size(pt_max(job->count, 2));
    cl_mem sums = pt_scratch_sums(l, job, size);
    pt_launch_each(l, "lift", size, value, PT_ARGS(PT_JOB_ARGS(job), sums, size));
    for (size_t half = 1; half < size / 2; half *= 2)
        pt_launch_each(l, "sweep_up", size / half / 2, value, PT_ARGS(sums, size, half));
    for (size_t half = size / 2; half > 0; half /= 2)
        pt_launch_each(l, "sweep_down", size / half / 2, value, PT_ARGS(sums, size, half));
    pt_launch_each(l, "lower", job->count, value, PT_ARGS(PT_JOB_ARGS(job), sums, false));
}

const pt_variant pt_scan_blelloch = {
    .primitive = PT_SCAN,
    .name = "blelloch",
    .summary = "sweep up a tree, then down it",
    .source = "scan/blelloch.cl",
    .run = run,
    PT_TEXTBOOK,
};
