#include "common/cpu_scan.h"

const pt_variant pt_scan_chained = {
    .primitive = PT_SCAN,
    .name = "chained",
    .class = PT_CLASS_CPU,
    .summary = "one pass over cache-sized tiles, with vectors",
    .source = "scan/chained.cl",
    PT_CHAINED_SKELETON,
};
