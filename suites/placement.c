#include "placement.h"

#include <dirent.h>
#include <hwloc/linux.h>
#include <stdlib.h>
#include <unistd.h>

static hwloc_bitmap_t own_cores(const pt_topology *topology)
{
    hwloc_bitmap_t cores = pt_or_abort(hwloc_bitmap_alloc());
    if (hwloc_get_cpubind(topology->hwloc, cores, HWLOC_CPUBIND_THREAD) != 0)
        hwloc_bitmap_copy(cores, topology->allowed);
    return cores;
}

hwloc_bitmap_t pt_pin(const pt_topology *topology)
{
    hwloc_bitmap_t had = own_cores(topology);
    hwloc_bitmap_t one = pt_or_abort(hwloc_bitmap_dup(had));
    if (hwloc_get_last_cpu_location(topology->hwloc, one, HWLOC_CPUBIND_THREAD) != 0)
        hwloc_bitmap_singlify(one);
    hwloc_set_cpubind(topology->hwloc, one, HWLOC_CPUBIND_THREAD);
    hwloc_bitmap_free(one);
    return had;
}

/* Threads are listed in the order of their creation, so those of one pool get different cores. */
hwloc_bitmap_t pt_pin_all(const pt_topology *topology)
{
    hwloc_bitmap_t had = own_cores(topology);
    hwloc_bitmap_t one = pt_or_abort(hwloc_bitmap_alloc());
    DIR *threads = opendir("/proc/self/task");
    int core = -1;
    for (const struct dirent *entry = NULL; threads && (entry = readdir(threads));) {
        const pid_t thread = (pid_t)strtol(entry->d_name, NULL, 10);
        if (thread == 0)
            continue;
        core = hwloc_bitmap_next(had, core) < 0 ? hwloc_bitmap_first(had)
                                                : hwloc_bitmap_next(had, core);
        hwloc_bitmap_only(one, (unsigned)core);
        hwloc_linux_set_tid_cpubind(topology->hwloc, thread, one);
    }
    if (threads)
        closedir(threads);
    hwloc_bitmap_free(one);
    return had;
}

void pt_unpin(const pt_topology *topology, hwloc_bitmap_t had)
{
    if (had)
        hwloc_set_cpubind(topology->hwloc, had, HWLOC_CPUBIND_THREAD);
    hwloc_bitmap_free(had);
}
