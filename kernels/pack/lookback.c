#include "common/group_scan.h"

const pt_variant pt_pack_lookback = {
    .primitive = PT_PACK,
    .name = "lookback",
    .class = PT_CLASS_GPU,
    .summary = "one pass, by decoupled look-back with fallback",
    .source = "pack/lookback.cl",
    PT_SINGLE_PASS_SKELETON,
};
