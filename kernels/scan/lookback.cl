/* Scan in one pass on work-groups, by decoupled look-back. */
#include "scan/sum.cl"

#include "common/tile_scan.cl"

#include "common/single_pass.cl"
