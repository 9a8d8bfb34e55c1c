#include "common/textbook.h"

const pt_variant pt_segscan_lifted = {
    .primitive = PT_SEGSCAN,
    .name = "lifted",
    .summary = "an ordinary scan with the operator lifted to (head, value)",
    .source = "segscan/lifted.cl",
    .run = pt_pairwise_run,
    PT_TEXTBOOK,
};
