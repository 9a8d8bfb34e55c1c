/* Scan as a pipeline on an FPGA. */
#include "scan/sum.cl"

#include "common/word_store.cl"

#include "common/pipeline.cl"
