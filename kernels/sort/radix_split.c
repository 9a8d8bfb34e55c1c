#include "common/textbook.h"
#include "sort/records.h"

static void run(pt_launcher *l, const pt_job *job, const unsigned *value)
{
    const size_t count = job->count;
    const pt_span clear = pt_scratch(l, count + 1, sizeof(cl_ulong));
    const pt_records spare = pt_scratch_records(l, job, count);
    pt_records from = pt_records_in(job);
    for (size_t bit = 0; bit < 8 * pt_element_size(job->problem); bit++) {
        const pt_records to = bit % 2 ? pt_records_out(job) : spare;
        pt_launch_each(l, "count_clear", count + 1, value,
                       PT_ARGS(PT_RECORDS_ARGS(from), count, bit, clear.buffer));
        pt_run_child(l, 0, (pt_job){.count = count + 1, .in = clear, .out = clear});
        pt_launch_each(
            l, "split", count, value,
            PT_ARGS(PT_RECORDS_ARGS(from), PT_RECORDS_ARGS(to), count, bit, clear.buffer));
        from = to;
    }
}

const pt_variant pt_sort_radix_split = {
    .primitive = PT_SORT,
    .name = "radix-split",
    .summary = "one stable split for each bit",
    .source = "sort/radix_split.cl",
    .child = {pt_scan_of_counts},
    .run = run,
    PT_TEXTBOOK,
};
