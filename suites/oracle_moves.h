/* The oracle's answers for the primitives that only move elements. */
#ifndef PT_ORACLE_MOVES_H
#define PT_ORACLE_MOVES_H

#include "routine.h"

/* A number that orders as the element does: for floats, by IEEE 754 totalOrder. */
uint64_t pt_order_of(pt_type type, uint64_t bits);

/* Whether element `i` of the input differs from the one before it. */
bool pt_starts_run(const pt_operands *o, size_t i);

/* For any primitive without an operator, and for the keys of reduce-by-key. */
bool pt_oracle_move(const pt_operands *o, pt_error *error);

#endif
