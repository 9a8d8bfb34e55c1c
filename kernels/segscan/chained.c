#include "common/cpu_scan.h"

const pt_variant pt_segscan_chained = {
    .primitive = PT_SEGSCAN,
    .name = "chained",
    .class = PT_CLASS_CPU,
    .summary = "one pass over cache-sized tiles, with vectors",
    .source = "segscan/chained.cl",
    PT_CHAINED_SKELETON,
};
