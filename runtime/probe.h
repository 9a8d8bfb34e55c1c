/* Runs kernels/common/probe.cl. */
#ifndef PT_PROBE_H
#define PT_PROBE_H

#include "program.h"

/* Each sets what it finds in `device->limits`. */

/* Whether loops are capped, and the work-group size that kernels really get. */
bool pt_probe_limits(pt_device *device, pt_programs *programs, pt_error *error);

/* Fails if an advertised size does not pass. The sizes that pass are usable all the same. */
bool pt_probe_subgroups(pt_device *device, pt_programs *programs, pt_error *error);

#endif
