/* The serial baselines: what a good C programmer would write for one core. */
#ifndef PT_SERIAL_H
#define PT_SERIAL_H

#include "routine.h"

extern const pt_routine pt_serial_loops; /* reduce, scan, segscan and pack */
extern const pt_routine pt_serial_radix;
extern const pt_routine pt_serial_introsort;

#endif
