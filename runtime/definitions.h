/* What stands in front of a variant's kernels: the problem, as OpenCL C. common/base.cl lists it.
 */
#ifndef PT_DEFINITIONS_H
#define PT_DEFINITIONS_H

#include "problem.h"
#include "text.h"

void pt_define_flag(pt_text *text, const char *name, bool value);
void pt_define_problem(pt_text *text, const pt_problem *problem);

#endif
