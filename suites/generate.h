/* Seeded inputs. Values are made to suit the operator, so that a dropped tile or carry shows. */
#ifndef PT_GENERATE_H
#define PT_GENERATE_H

#include "case.h"

/* Fills one of the case's input arrays. `copy` picks one of its equally likely inputs. */
void pt_generate(const pt_case *c, unsigned array, unsigned copy, void *elements);

pt_element pt_generate_initial(const pt_case *c);

/* Whether float sums and products of this input are exact in any order. */
bool pt_input_is_exact(const pt_case *c);

#endif
