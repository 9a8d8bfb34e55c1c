#include "common/cpu_scan.h"

const pt_variant pt_segscan_blocked = {
    .primitive = PT_SEGSCAN,
    .name = "blocked",
    .class = PT_CLASS_CPU,
    .summary = "reduce, then scan, with vectors",
    .source = "segscan/blocked.cl",
    .rank = 1,
    PT_BLOCKED_SKELETON,
};
