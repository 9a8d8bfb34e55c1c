#include "common/textbook.h"

static void run(pt_launcher *l, const pt_job *job, const unsigned *value)
{
    const pt_span places = pt_scratch(l, job->count + 1, sizeof(cl_ulong));
    pt_launch_each(l, "count_flags", job->count + 1, value,
                   PT_ARGS(PT_JOB_ARGS(job), places.buffer));
    pt_run_child(l, 0, (pt_job){.count = job->count + 1, .in = places, .out = places});
    pt_launch_each(l, "scatter", job->count, value, PT_ARGS(PT_JOB_ARGS(job), places.buffer));
}

const pt_variant pt_pack_enumerate = {
    .primitive = PT_PACK,
    .name = "enumerate",
    .summary = "number the true flags, then scatter",
    .source = "pack/enumerate.cl",
    .child = {pt_scan_of_counts},
    .run = run,
    PT_TEXTBOOK,
};
