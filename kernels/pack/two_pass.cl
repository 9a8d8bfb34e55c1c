/* Pack on work-groups, by reduce-then-scan. */
#include "pack/tile_pack.cl"

#include "common/two_pass.cl"
