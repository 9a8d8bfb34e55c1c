#include "common/pipeline.h"

enum { WIDTH, DEPTH };

const pt_param pt_pipeline_params[] = {
    PT_WIDTH_PARAM,
    {"depth",
     "cycles that the operator may take",
     "DEPTH",
     {1, 2, 4, 6, 8, 12, 16},
     PT_ANY_BETWEEN | PT_SPANS_TILE},
    {0},
};

void pt_pipeline_suggest(const pt_limits *limits, const pt_problem *problem, unsigned *value)
{
    value[WIDTH] = pt_suggest_width(problem);
    value[DEPTH] = pt_rounds(problem) || problem->op == PT_MUL || problem->own ? 8 : 1;
}

const char *pt_pipeline_refuse(const pt_limits *limits, const pt_problem *problem,
                               const unsigned *value)
{
    return pt_refuse_long_loops(limits);
}

void pt_pipeline_run(pt_launcher *l, const pt_job *job, const unsigned *value)
{
    pt_launch(l, "stream", 1, 1, PT_ARGS(PT_JOB_ARGS(job)));
}
