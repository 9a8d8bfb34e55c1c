/* The host machine, from hwloc. HWLOC_XMLFILE and HWLOC_SYNTHETIC stand in for other machines. */
#ifndef PT_TOPOLOGY_H
#define PT_TOPOLOGY_H

#include "device.h"
#include "quota.h"

#include <hwloc.h>

/* Counts cover only what this process may run on. */
typedef struct pt_topology {
    hwloc_topology_t hwloc;
    hwloc_bitmap_t allowed;
    const char *model;
    unsigned packages, numa_nodes, cores, threads;
    unsigned core_kinds; /* more than 1 on a hybrid processor */
    pt_quota quota;
    /* The least share that any hardware thread has of its caches. 0 where unknown. */
    size_t l1_bytes, l2_bytes;
    size_t last_cache_bytes; /* all of them together */
    size_t memory_bytes;     /* within the quota */
    unsigned housemates;     /* other MPI ranks, which each need as much of it */
} pt_topology;

/* Finding PCI devices takes longer, so it is asked for. */
bool pt_topology_load(pt_topology *topology, bool with_pci, pt_error *error);
void pt_topology_release(pt_topology *topology);

/* The least of the allowed hardware threads and the quota. */
unsigned pt_topology_usable(const pt_topology *topology);

/* The cores and memory nearest to a PCI device, or NULL if hwloc does not know the device. */
hwloc_obj_t pt_topology_near(const pt_topology *topology, pt_pci_address address);

/* Gives a CPU device the host's caches and usable cores. Leaves other devices alone. */
void pt_device_apply_topology(pt_device *device, const pt_topology *topology);

#endif
