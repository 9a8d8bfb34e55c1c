#include "common/textbook.h"

const pt_variant pt_scan_pairwise = {
    .primitive = PT_SCAN,
    .name = "pairwise",
    .summary = "add pairs, scan those, fill in",
    .source = "scan/pairwise.cl",
    .run = pt_pairwise_run,
    PT_TEXTBOOK,
};
