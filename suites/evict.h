/* Empties the data caches between samples, for a case that asks for cold ones. */
#ifndef PT_EVICT_H
#define PT_EVICT_H

#include "station.h"
#include "team.h"

typedef struct pt_evictor {
    pt_team *team;
    char *host;
    size_t host_bytes;
    cl_mem device; /* NULL where the device's caches are the host's */
    size_t device_bytes;
} pt_evictor;

/* Sets itself up at the first call. It starts zeroed. */
bool pt_evict(pt_evictor *evictor, const pt_station *station, pt_error *error);
void pt_evictor_release(pt_evictor *evictor);

#endif
