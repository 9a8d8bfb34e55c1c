/* Segmented scan on CPU cores, by reduce-then-scan. */
#include "segscan/cpu_steps.cl"

#include "common/blocked.cl"
