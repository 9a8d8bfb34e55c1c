/* Pack in one pass on CPU cores. */
#include "pack/cpu_steps.cl"

#include "common/chained.cl"
