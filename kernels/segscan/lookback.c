#include "common/group_scan.h"

const pt_variant pt_segscan_lookback = {
    .primitive = PT_SEGSCAN,
    .name = "lookback",
    .class = PT_CLASS_GPU,
    .summary = "one pass, by decoupled look-back with fallback",
    .source = "segscan/lookback.cl",
    PT_SINGLE_PASS_SKELETON,
};
