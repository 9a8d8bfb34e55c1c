/* A run in which every rank measured a device of its own. */
#ifndef PT_FLEET_H
#define PT_FLEET_H

#include "fields.h"

/* A sentence for each rank that is slower than its twins: those with its model and driver. */
json_t *pt_list_stragglers(const json_t *document);

#endif
