/* What is needed to repeat a run: the "host" and the "devices" of a result file. */
#ifndef PT_MACHINE_H
#define PT_MACHINE_H

#include "profile.h"
#include "topology.h"

extern const char pt_version[];

json_t *pt_host_to_json(const pt_topology *topology);
json_t *pt_device_to_json(const pt_device *device, const pt_topology *topology);

/* With the host, and with no devices or results yet. */
json_t *pt_new_results(const pt_topology *topology);

#endif
