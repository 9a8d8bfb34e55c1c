/* Scan on work-groups, by reduce-then-scan. */
#include "scan/sum.cl"

#include "common/tile_scan.cl"

#include "common/two_pass.cl"
