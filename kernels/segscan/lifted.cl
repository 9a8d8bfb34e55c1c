/* Segmented scan as an ordinary scan, of (head, value) pairs under the lifted operator. */
#include "segscan/sum.cl"

#include "common/pairwise.cl"
