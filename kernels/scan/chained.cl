/* Scan in one pass on CPU cores. */
#include "scan/cpu_steps.cl"

#include "common/chained.cl"
