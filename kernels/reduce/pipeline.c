#include "common/pipeline.h"

const pt_variant pt_reduce_pipeline = {
    .primitive = PT_REDUCE,
    .summary = "one work-item; sums take turns in a shift register",
    .source = "reduce/pipeline.cl",
    PT_PIPELINE,
};
