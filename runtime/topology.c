#include "topology.h"

#include <errno.h>
#include <string.h>

static unsigned count_allowed(const pt_topology *topology, hwloc_obj_type_t type)
{
    unsigned count = 0;
    for (hwloc_obj_t object = NULL;
         (object = hwloc_get_next_obj_by_type(topology->hwloc, type, object));)
        count += hwloc_bitmap_intersects(object->cpuset, topology->allowed) ? 1 : 0;
    return count;
}

static unsigned allowed_threads_in(const pt_topology *topology, hwloc_obj_t object)
{
    unsigned count = 0;
    for (int i = -1; (i = hwloc_bitmap_next(object->cpuset, i)) >= 0;)
        count += hwloc_bitmap_isset(topology->allowed, (unsigned)i) ? 1 : 0;
    return count;
}

typedef struct cache_level {
    size_t least_share, total;
} cache_level;

static cache_level measure_caches(const pt_topology *topology, hwloc_obj_type_t type)
{
    cache_level level = {0};
    for (hwloc_obj_t cache = NULL;
         (cache = hwloc_get_next_obj_by_type(topology->hwloc, type, cache));) {
        const unsigned sharers = allowed_threads_in(topology, cache);
        const size_t size = sharers ? (size_t)cache->attr->cache.size : 0;
        if (size && (!level.least_share || size / sharers < level.least_share))
            level.least_share = size / sharers;
        level.total += size;
    }
    return level;
}

static unsigned count_core_kinds(const pt_topology *topology)
{
    unsigned kinds = 0;
    hwloc_bitmap_t threads = hwloc_bitmap_alloc();
    for (unsigned kind = 0;
         threads && !hwloc_cpukinds_get_info(topology->hwloc, kind, threads, NULL, NULL, NULL, 0);
         kind++)
        kinds += hwloc_bitmap_intersects(threads, topology->allowed) ? 1 : 0;
    hwloc_bitmap_free(threads);
    return kinds ? kinds : 1;
}

bool pt_topology_load(pt_topology *topology, bool with_pci, pt_error *error)
{
    *topology = (pt_topology){0};
    if (hwloc_topology_init(&topology->hwloc) != 0)
        return pt_allocated(error, NULL);
    hwloc_topology_t hwloc = topology->hwloc;
    if (with_pci) {
        hwloc_topology_set_io_types_filter(hwloc, HWLOC_TYPE_FILTER_KEEP_IMPORTANT);
        hwloc_topology_set_type_filter(hwloc, HWLOC_OBJ_OS_DEVICE, HWLOC_TYPE_FILTER_KEEP_NONE);
    }
    if (hwloc_topology_load(hwloc) != 0)
        return pt_fail(error, PT_DEVICE_ERROR, "hwloc cannot read the topology: %s",
                       strerror(errno));
    hwloc_const_bitmap_t machine = hwloc_topology_get_allowed_cpuset(hwloc);
    topology->allowed = pt_allocated(error, hwloc_bitmap_dup(machine));
    if (!topology->allowed)
        return false;
    if (hwloc_topology_is_thissystem(hwloc)) {
        if (hwloc_get_cpubind(hwloc, topology->allowed, HWLOC_CPUBIND_PROCESS) == 0)
            hwloc_bitmap_and(topology->allowed, topology->allowed, machine);
        topology->quota = pt_read_quota("");
    }

    hwloc_obj_t package = hwloc_get_obj_by_type(hwloc, HWLOC_OBJ_PACKAGE, 0);
    const char *model = package ? hwloc_obj_get_info_by_name(package, "CPUModel") : NULL;
    topology->model = model ? model : "unknown processor";
    topology->packages = count_allowed(topology, HWLOC_OBJ_PACKAGE);
    topology->numa_nodes = count_allowed(topology, HWLOC_OBJ_NUMANODE);
    topology->threads = count_allowed(topology, HWLOC_OBJ_PU);
    topology->cores = count_allowed(topology, HWLOC_OBJ_CORE);
    if (!topology->cores)
        topology->cores = topology->threads;
    topology->core_kinds = count_core_kinds(topology);
    const cache_level l2 = measure_caches(topology, HWLOC_OBJ_L2CACHE);
    const cache_level l3 = measure_caches(topology, HWLOC_OBJ_L3CACHE);
    topology->l1_bytes = measure_caches(topology, HWLOC_OBJ_L1CACHE).least_share;
    topology->l2_bytes = l2.least_share;
    topology->last_cache_bytes = l3.total ? l3.total : l2.total;
    topology->memory_bytes = (size_t)hwloc_get_root_obj(hwloc)->total_memory;
    if (topology->quota.memory_bytes && topology->quota.memory_bytes < topology->memory_bytes)
        topology->memory_bytes = topology->quota.memory_bytes;
    return true;
}

void pt_topology_release(pt_topology *topology)
{
    hwloc_bitmap_free(topology->allowed);
    if (topology->hwloc)
        hwloc_topology_destroy(topology->hwloc);
    *topology = (pt_topology){0};
}

unsigned pt_topology_usable(const pt_topology *topology)
{
    const unsigned quota = topology->quota.cores;
    return quota && quota < topology->threads ? quota : topology->threads;
}

hwloc_obj_t pt_topology_near(const pt_topology *topology, pt_pci_address address)
{
    hwloc_obj_t device =
        address.known ? hwloc_get_pcidev_by_busid(topology->hwloc, address.domain, address.bus,
                                                  address.device, address.function)
                      : NULL;
    return device ? hwloc_get_non_io_ancestor_obj(topology->hwloc, device) : NULL;
}

void pt_device_apply_topology(pt_device *device, const pt_topology *topology)
{
    pt_limits *limits = &device->limits;
    if (limits->kind != PT_CPU)
        return;
    limits->cores =
        (unsigned)pt_max(pt_min(device->compute_units, pt_topology_usable(topology)), 1);
    limits->l1_bytes = topology->l1_bytes;
    limits->l2_bytes = topology->l2_bytes;
    if (topology->last_cache_bytes)
        limits->last_cache_bytes = topology->last_cache_bytes;
}
