#include "common/textbook.h"

static void run(pt_launcher *l, const pt_job *job, const unsigned *value)
{
    const size_t size = pt_cube_size(job->count);
    const pt_span places = pt_scratch(l, job->count + 1, sizeof(cl_ulong));
    cl_mem cargo = pt_scratch(l, size, pt_element_size(job->problem)).buffer;
    cl_mem goals = pt_scratch(l, size, sizeof(cl_ulong)).buffer;
    pt_launch_each(l, "count_flags", job->count + 1, value,
                   PT_ARGS(PT_JOB_ARGS(job), places.buffer));
    pt_run_child(l, 0, (pt_job){.count = job->count + 1, .in = places, .out = places});
    pt_launch_each(l, "board", size, value,
                   PT_ARGS(PT_JOB_ARGS(job), places.buffer, cargo, goals, size));
    for (size_t bit = 1; bit < size; bit *= 2)
        pt_launch_each(l, "route", size / 2, value, PT_ARGS(cargo, goals, size, bit));
    pt_launch_each(l, "unload", job->count, value, PT_ARGS(PT_JOB_ARGS(job), places.buffer, cargo));
}

const pt_variant pt_pack_hypercube = {
    .primitive = PT_PACK,
    .name = "hypercube",
    .summary = "number the true flags, then route one address bit a step",
    .source = "pack/hypercube.cl",
    .child = {pt_scan_of_counts},
    .run = run,
    PT_TEXTBOOK,
};
