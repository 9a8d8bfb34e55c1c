/* Scan on CPU cores, by reduce-then-scan. */
#include "scan/cpu_steps.cl"

#include "common/blocked.cl"
