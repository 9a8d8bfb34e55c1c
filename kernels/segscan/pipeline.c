#include "common/pipeline.h"

const pt_variant pt_segscan_pipeline = {
    .primitive = PT_SEGSCAN,
    .summary = "one work-item; the carry looks ahead through a shift register",
    .source = "segscan/pipeline.cl",
    PT_PIPELINE,
};
