/* What the FPGA variants share on the host. Each is one launch, or a few, of a single work-item. */
#ifndef PT_PIPELINE_H
#define PT_PIPELINE_H

#include "common/job.h"

// clang-format off
#define PT_WIDTH_PARAM {"width", "elements that enter the pipeline in a cycle", "WIDTH", \
    {1, 2, 4, 8, 16, 32, 64}, PT_SPANS_TILE}
// clang-format on

/* As many as fill the 512 bits that a board's memory gives in a cycle. */
static inline unsigned pt_suggest_width(const pt_problem *problem)
{
    return pt_power_within(64 / pt_element_size(problem), 1, 16);
}

/* Width and depth. */
extern const pt_param pt_pipeline_params[];

void pt_pipeline_suggest(const pt_limits *limits, const pt_problem *problem, unsigned *value);
const char *pt_pipeline_refuse(const pt_limits *limits, const pt_problem *problem,
                               const unsigned *value);
void pt_pipeline_run(pt_launcher *l, const pt_job *job, const unsigned *value);

#define PT_PIPELINE                                                                                \
    .name = "pipeline", .class = PT_CLASS_FPGA, .params = pt_pipeline_params,                      \
    .suggest = pt_pipeline_suggest, .refuse = pt_pipeline_refuse, .run = pt_pipeline_run

#endif
