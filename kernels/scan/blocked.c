#include "common/cpu_scan.h"

const pt_variant pt_scan_blocked = {
    .primitive = PT_SCAN,
    .name = "blocked",
    .class = PT_CLASS_CPU,
    .summary = "reduce, then scan, with vectors",
    .source = "scan/blocked.cl",
    .rank = 1,
    PT_BLOCKED_SKELETON,
};
