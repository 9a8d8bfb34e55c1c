/* Segmented scan as a pipeline on an FPGA. */
#include "segscan/sum.cl"

#include "common/word_store.cl"

#include "common/pipeline.cl"
