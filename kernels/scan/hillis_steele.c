#include "common/textbook.h"

static void run(pt_launcher *l, const pt_job *job, const unsigned *value)
{
    const size_t count = job->count;
    cl_mem sums[] = {pt_scratch_sums(l, job, count), pt_scratch_sums(l, job, count)};
    unsigned now = 0;
    pt_launch_each(l, "lift", count, value, PT_ARGS(PT_JOB_ARGS(job), sums[now], count));
    for (size_t distance = 1; distance < count; distance *= 2, now = !now)
        pt_launch_each(l, "reach_back", count, value,
                       PT_ARGS(sums[now], sums[!now], count, distance));
    pt_launch_each(l, "lower", count, value, PT_ARGS(PT_JOB_ARGS(job), sums[now], true));
}

const pt_variant pt_scan_hillis_steele = {
    .primitive = PT_SCAN,
    .name = "hillis-steele",
    .summary = "every element reaches back 1, 2, 4, ... places",
    .source = "scan/hillis_steele.cl",
    .run = run,
    PT_TEXTBOOK,
};
