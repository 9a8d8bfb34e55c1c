#include "common/group_scan.h"

const pt_variant pt_pack_two_pass = {
    .primitive = PT_PACK,
    .name = "two-pass",
    .class = PT_CLASS_GPU,
    .summary = "reduce, then scan, on sub-groups",
    .source = "pack/two_pass.cl",
    .rank = 1,
    PT_TWO_PASS_SKELETON,
};

const pt_variant pt_pack_portable = {
    .primitive = PT_PACK,
    .name = "portable",
    .class = PT_CLASS_PORTABLE,
    .summary = "reduce, then scan, in plain OpenCL C 1.2",
    .source = "pack/two_pass.cl",
    PT_TWO_PASS_SKELETON,
};
