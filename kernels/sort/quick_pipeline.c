#include "common/pipeline.h"
#include "sort/quick_rounds.h"

enum { WIDTH, LEAF, DEPTH };

static const pt_param params[] = {
    PT_WIDTH_PARAM,
    {"leaf",
     "records in the shift register that finishes a range",
     "LEAF",
     {4, 8, 16, 32, 64, 128},
     PT_SPANS_TILE},
    PT_DEPTH_PARAM,
    {0},
};

static void suggest(const pt_limits *limits, const pt_problem *problem, unsigned *value)
{
    value[WIDTH] = 4;
    value[LEAF] = 32;
    value[DEPTH] = 2;
}

static size_t count_unless_same(const pt_job *job, pt_span from, pt_span to)
{
    return from.buffer == to.buffer && from.offset == to.offset ? 0 : job->count;
}

static void run(pt_launcher *l, const pt_job *job, const unsigned *value)
{
    const pt_records spare = pt_scratch_records(l, job, job->count);
    const size_t keys = count_unless_same(job, job->in, job->out);
    const size_t values = count_unless_same(job, job->values_in, job->values_out);
    if (keys + values > 0)
        pt_launch(l, "copy_input", 1, 1,
                  PT_ARGS(job->in, job->values_in, job->out, job->values_out, keys, values));
    pt_launch(l, "sort_in_place", 1, 1,
              PT_ARGS(PT_RECORDS_ARGS(spare), job->out, job->values_out, job->count,
                      pt_sampled_levels(job->count, value[DEPTH])));
}

const pt_variant pt_sort_quick_pipeline = {
    .primitive = PT_SORT,
    .name = "quick-pipeline",
    .class = PT_CLASS_FPGA,
    .summary = "one work-item; partitions from an on-chip stack, and inserts in a shift register",
    .source = "sort/quick_pipeline.cl",
    .params = params,
    .rank = 1,
    .suggest = suggest,
    .refuse = pt_pipeline_refuse,
    .run = run,
};
