/* The oracle for the user's own text, which only an OpenCL compiler can read. One work-item applies
 * it in order, and the host does the rest. */
#ifndef PT_ORACLE_TEXT_H
#define PT_ORACLE_TEXT_H

#include "routine.h"
#include "station.h"

/* Makes the operands those of the plain problem: with the map applied to the input, or the
 * predicate turned into flags. `in` is the input on the device. Returns the new array, for the
 * caller to free. */
void *pt_oracle_evaluate(const pt_station *station, pt_operands *operands, pt_span in,
                         pt_error *error);

/* As pt_oracle_solve, for operands that have been evaluated. */
bool pt_oracle_solve_own(const pt_station *station, pt_operands *operands,
                         const pt_element *initial, pt_error *error);

#endif
