#include "common/group_scan.h"

const pt_variant pt_scan_lookback = {
    .primitive = PT_SCAN,
    .name = "lookback",
    .class = PT_CLASS_GPU,
    .summary = "one pass, by decoupled look-back with fallback",
    .source = "scan/lookback.cl",
    PT_SINGLE_PASS_SKELETON,
};
