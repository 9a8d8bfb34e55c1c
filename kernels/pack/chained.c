#include "common/cpu_scan.h"

const pt_variant pt_pack_chained = {
    .primitive = PT_PACK,
    .name = "chained",
    .class = PT_CLASS_CPU,
    .summary = "one pass over cache-sized tiles, with vectors",
    .source = "pack/chained.cl",
    PT_CHAINED_SKELETON,
};
