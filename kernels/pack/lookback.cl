/* Pack in one pass on work-groups, by decoupled look-back. */
#include "pack/tile_pack.cl"

#include "common/single_pass.cl"
