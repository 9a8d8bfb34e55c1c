/* Scan by recursion on pairs. */
#include "scan/sum.cl"

#include "common/pairwise.cl"
