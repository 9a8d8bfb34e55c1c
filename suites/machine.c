#include "machine.h"

#include "results.h"

#include <stdlib.h>
#include <sys/utsname.h>
#include <time.h>

const char pt_version[] = PT_VERSION;

json_t *pt_host_to_json(const pt_topology *topology)
{
    struct utsname system = {0};
    uname(&system);
    return json_pack(
        "{s:s, s:o, s:o, s:i, s:i, s:i, s:i, s:i, s:i, s:I, s:I, s:I, s:I, s:s, s:s}", "primtune",
        pt_version, "system",
        json_sprintf("%s %s %s", system.sysname, system.release, system.machine), "processor",
        pt_json_text(topology->model), "packages", (int)topology->packages, "numa_nodes",
        (int)topology->numa_nodes, "cores", (int)topology->cores, "core_kinds",
        (int)topology->core_kinds, "threads", (int)topology->threads, "usable_threads",
        (int)pt_topology_usable(topology), "l1_bytes", (json_int_t)topology->l1_bytes, "l2_bytes",
        (json_int_t)topology->l2_bytes, "last_cache_bytes", (json_int_t)topology->last_cache_bytes,
        "memory_bytes", (json_int_t)topology->memory_bytes, "compiler", PT_COMPILER,
        "baseline_flags", PT_BASELINE_FLAGS);
}

static json_t *place_to_json(pt_pci_address pci, const pt_topology *topology)
{
    if (!pci.known)
        return NULL;
    json_t *json =
        json_pack("{s:o}", "address",
                  json_sprintf("%04x:%02x:%02x.%x", pci.domain, pci.bus, pci.device, pci.function));
    hwloc_obj_t near = pt_topology_near(topology, pci);
    char *threads = NULL;
    char *nodes = NULL;
    if (near && hwloc_bitmap_list_asprintf(&threads, near->cpuset) >= 0 &&
        hwloc_bitmap_list_asprintf(&nodes, near->nodeset) >= 0)
        json_object_update_new(
            json, json_pack("{s:s, s:s}", "near_threads", threads, "near_numa_nodes", nodes));
    free(threads);
    free(nodes);
    return json;
}

json_t *pt_device_to_json(const pt_device *device, const pt_topology *topology)
{
    const pt_limits *limits = &device->limits;
    json_t *lanes = json_array();
    for (unsigned size = 1; size <= limits->native_lanes; size *= 2)
        if (limits->native_lanes & size)
            json_array_append_new(lanes, json_integer(size));
    json_t *json = pt_model_to_json(device);
    json_object_update_new(
        json,
        json_pack("{s:s, s:s, s:s, s:i, s:I, s:I, s:I, s:I, s:I, s:b, s:b, s:s, s:o, s:o*}", "type",
                  pt_kind_names[limits->kind], "driver", device->driver, "opencl", device->version,
                  "compute_units", (int)device->compute_units, "max_work_group",
                  (json_int_t)limits->max_group, "local_bytes", (json_int_t)limits->local_bytes,
                  "max_buffer_bytes", (json_int_t)limits->max_buffer_bytes, "memory_bytes",
                  (json_int_t)limits->memory_bytes, "vector_bytes",
                  (json_int_t)limits->vector_bytes, "fp64", limits->has_fp64, "caps_loops",
                  limits->caps_loops, "subgroups", pt_backend_names[limits->backend],
                  "subgroup_sizes", lanes, "pci", place_to_json(device->pci, topology)));
    json_object_update_new(json,
                           json_pack("{s:b, s:b, s:b}", "int64", !limits->lacks_int64, "compiler",
                                     device->has_compiler, "emulated", device->is_emulated));
    return json;
}

json_t *pt_new_results(const pt_topology *topology)
{
    char date[32] = "";
    struct tm parts;
    const time_t now = time(NULL);
    strftime(date, sizeof date, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&now, &parts));
    json_t *document = pt_new_document(pt_results_format);
    json_object_update_new(document, json_pack("{s:s, s:o, s:[], s:[]}", "date", date, "host",
                                               pt_host_to_json(topology), "devices", "results"));
    return document;
}
