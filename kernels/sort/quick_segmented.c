#include "common/textbook.h"
#include "sort/records.h"

enum { BROADCAST, TALLY };

static pt_problem broadcast(const pt_problem *problem)
{
    return (pt_problem){PT_SEGSCAN, problem->type, PT_FIRST, .in_place = true};
}

static pt_problem tally(const pt_problem *problem)
{
    return (pt_problem){PT_SEGSCAN, PT_U64, PT_ADD, .in_place = true};
}

static void run(pt_launcher *l, const pt_job *job, const unsigned *value)
{
    const size_t count = job->count;
    if (count > CL_UINT_MAX)
        pt_refuse_count(l, CL_UINT_MAX);
    const pt_records sides[] = {pt_scratch_records(l, job, count), pt_records_out(job)};
    cl_mem segments[] = {pt_scratch(l, count, sizeof(cl_uint2)).buffer,
                         pt_scratch(l, count, sizeof(cl_uint2)).buffer};
    const pt_span heads = pt_scratch(l, count, 1);
    const pt_span pivots = pt_scratch(l, count, pt_element_size(job->problem));
    const pt_span tallies = pt_scratch(l, count, sizeof(cl_ulong));
    cl_mem flag = pt_scratch(l, 1, sizeof(cl_uint)).buffer;

    /* It ends with a round that found the keys sorted, and that left them in the output. */
    pt_records from = pt_records_in(job);
    cl_uint unsorted = true;
    for (unsigned round = 0; unsorted || round % 2; round++) {
        const pt_records to = sides[round % 2];
        pt_launch_each(l, "mark_segments", count, value,
                       PT_ARGS(PT_RECORDS_ARGS(from), count, round, segments[round % 2],
                               heads.buffer, pivots.buffer));
        pt_run_child(l, BROADCAST,
                     (pt_job){.count = count, .in = pivots, .out = pivots, .flags = heads});
        pt_launch_each(l, "compare", count, value,
                       PT_ARGS(PT_RECORDS_ARGS(from), count, pivots.buffer, tallies.buffer, flag));
        pt_run_child(l, TALLY,
                     (pt_job){.count = count, .in = tallies, .out = tallies, .flags = heads});
        pt_launch_each(l, "split", count, value,
                       PT_ARGS(PT_RECORDS_ARGS(from), PT_RECORDS_ARGS(to), count, pivots.buffer,
                               tallies.buffer, segments[round % 2], segments[1 - round % 2], flag));
        pt_read(l, flag, &unsorted, sizeof unsorted);
        from = to;
    }
}

const pt_variant pt_sort_quick_segmented = {
    .primitive = PT_SORT,
    .name = "quick-segmented",
    .summary = "quicksort in which segmented scans split all partitions at once",
    .source = "sort/quick_segmented.cl",
    .blocks = true,
    .child = {[BROADCAST] = broadcast, [TALLY] = tally},
    .run = run,
    PT_TEXTBOOK,
};
