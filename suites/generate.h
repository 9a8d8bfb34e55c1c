/* Seeded inputs. Values are made to suit the operator, so that a dropped tile or carry shows. */
#ifndef PT_GENERATE_H
#define PT_GENERATE_H

#include "case.h"

/* Each fills c->size elements. `copy` picks one of the case's equally likely inputs. */
void pt_generate_input(const pt_case *c, unsigned copy, void *in);
void pt_generate_flags(const pt_case *c, unsigned copy, uint8_t *flags);
void pt_generate_values(const pt_case *c, unsigned copy, void *values);

uint64_t pt_generate_initial(const pt_case *c);

/* Whether float sums and products of this input are exact in any order. */
bool pt_input_is_exact(const pt_case *c);

#endif
