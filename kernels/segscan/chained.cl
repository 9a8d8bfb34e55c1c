/* Segmented scan in one pass on CPU cores. */
#include "segscan/cpu_steps.cl"

#include "common/chained.cl"
