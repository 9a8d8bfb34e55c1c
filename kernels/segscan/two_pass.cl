/* Segmented scan on work-groups, by reduce-then-scan. */
#include "segscan/sum.cl"

#include "common/tile_scan.cl"

#include "common/two_pass.cl"
