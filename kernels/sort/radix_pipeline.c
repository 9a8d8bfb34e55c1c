#include "common/pipeline.h"
#include "sort/records.h"

enum { WIDTH, DEPTH };

static const pt_param params[] = {
    PT_WIDTH_PARAM,
    {"depth",
     "cycles that an on-chip memory may take to show a write",
     "DEPTH",
     {1, 2, 4, 6, 8, 12, 16},
     PT_ANY_BETWEEN},
    {0},
};

static void suggest(const pt_limits *limits, const pt_problem *problem, unsigned *value)
{
    value[WIDTH] = (unsigned)pt_min(pt_suggest_width(problem), 8);
    value[DEPTH] = 4;
}

/* The passes are an even number, so the last lands in the output. */
static void run(pt_launcher *l, const pt_job *job, const unsigned *value)
{
    const pt_records sides[] = {pt_scratch_records(l, job, job->count), pt_records_out(job)};
    pt_records from = pt_records_in(job);
    for (size_t pass = 0; pass < pt_max(pt_element_size(job->problem), 2); pass++) {
        pt_launch(
            l, "sort_pass", 1, 1,
            PT_ARGS(PT_RECORDS_ARGS(from), PT_RECORDS_ARGS(sides[pass % 2]), job->count, pass));
        from = sides[pass % 2];
    }
}

const pt_variant pt_sort_radix_pipeline = {
    .primitive = PT_SORT,
    .name = "radix-pipeline",
    .class = PT_CLASS_FPGA,
    .summary = "one work-item; counts and scatters each digit through on-chip tables",
    .source = "sort/radix_pipeline.cl",
    .params = params,
    .suggest = suggest,
    .refuse = pt_pipeline_refuse,
    .run = run,
};
