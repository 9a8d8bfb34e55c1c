#include "common/pipeline.h"

const pt_variant pt_pack_pipeline = {
    .primitive = PT_PACK,
    .summary = "one work-item; kept elements close ranks in registers",
    .source = "pack/pipeline.cl",
    PT_PIPELINE,
};
