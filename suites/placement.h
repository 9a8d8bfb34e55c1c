/* Keeps threads on their cores while they are timed. */
#ifndef PT_PLACEMENT_H
#define PT_PLACEMENT_H

#include "topology.h"

/* Binds this thread to the core that it is on. Returns what it had, for pt_unpin. */
hwloc_bitmap_t pt_pin(const pt_topology *topology);

/* As pt_pin, and deals the process's other threads, a driver's among them, round its cores for
 * good. Left alone, the scheduler stacks two on one core in some processes and not in others. */
hwloc_bitmap_t pt_pin_all(const pt_topology *topology);

/* Frees this thread again. Accepts NULL. */
void pt_unpin(const pt_topology *topology, hwloc_bitmap_t had);

#endif
