/* The serial baselines: what a good C programmer would write for one core. */
#ifndef PT_SERIAL_H
#define PT_SERIAL_H

#include "routine.h"

extern const pt_routine pt_serial_loops; /* all but the sorts */
extern const pt_routine pt_serial_radix;
extern const pt_routine pt_serial_introsort;

/* Such a sort has only the radix baseline. */
bool pt_serial_goes_by_index(const pt_problem *problem);

/* For pt_serial_loops: partition, unpack, enumerate, unique and run-length. */
void pt_serial_move(const pt_operands *o);

/* For reduce-by-key: flags the heads among `count` keys from `first` on, but for key 0, and writes
 * the keys of the runs from number `last` on. */
void pt_serial_mark_runs(const pt_operands *o, size_t first, size_t count, uint8_t *heads,
                         size_t last);

#endif
