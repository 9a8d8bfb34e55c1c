#include "common/pipeline.h"

const pt_variant pt_scan_pipeline = {
    .primitive = PT_SCAN,
    .summary = "one work-item; the carry looks ahead through a shift register",
    .source = "scan/pipeline.cl",
    PT_PIPELINE,
};
