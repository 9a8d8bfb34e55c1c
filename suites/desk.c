#include "desk.h"

#include "channel.h"

/* The thread that feeds a PCI device, and the host memory that it fills, belong beside it. */
static void move_near(const pt_topology *topology, const pt_device *device)
{
    hwloc_obj_t near = pt_topology_near(topology, device->pci);
    if (!near)
        return;
    hwloc_bitmap_t cores = pt_or_abort(hwloc_bitmap_dup(near->cpuset));
    hwloc_bitmap_and(cores, cores, topology->allowed);
    if (!hwloc_bitmap_iszero(cores) &&
        hwloc_set_cpubind(topology->hwloc, cores, HWLOC_CPUBIND_THREAD) == 0)
        hwloc_set_membind(topology->hwloc, cores, HWLOC_MEMBIND_BIND, HWLOC_MEMBIND_THREAD);
    hwloc_bitmap_free(cores);
}

bool pt_desk_open(pt_desk *desk, const pt_device *device, const pt_options *options,
                  pt_error *error)
{
    if (!pt_topology_load(&desk->topology, device->pci.known, error) ||
        !pt_station_open(&desk->station, device->id, &desk->topology, options, error))
        return false;
    move_near(&desk->topology, device);
    return true;
}

static void drop_workload(pt_desk *desk)
{
    pt_workload_release(&desk->workload);
    json_decref(desk->current_case);
    desk->current_case = NULL;
}

/* A tuner asks for one case many times, and making its data takes longer than running it. */
static bool load_case(pt_desk *desk, json_t *wanted, bool rotates, pt_error *error)
{
    if (desk->current_case && json_equal(wanted, desk->current_case) && rotates == desk->rotates)
        return true;
    drop_workload(desk);
    pt_leases_release(&desk->station.engine->leases); /* the last case's scratch may be large */
    pt_case c;
    if (!pt_case_from_json(&c, wanted, error))
        return false;
    c.rank = desk->rank;
    if (c.problem.ranks && !c.problem.application && !rotates) /* a check's parts are uneven */
        c.size = c.size * (size_t[]){2, 0, 3, 1}[c.rank % 4] / 2;
    c.seed += c.problem.application ? 0 : c.rank; /* an application's ranks share one input */
    if (!pt_workload_create(&desk->workload, &c, rotates, desk->station.context,
                            desk->station.queue, error))
        return false;
    desk->current_case = json_incref(wanted);
    desk->rotates = rotates;
    return true;
}

static size_t bytes_of(pt_stream stream)
{
    return 2 * stream.copied + stream.read + stream.filled;
}

json_t *pt_desk_trial(pt_desk *desk, const json_t *request, pt_pulse *pulse)
{
    pt_error error = {0};
    const json_t *timing = json_object_get(request, "timing");
    const json_t *subjects = json_object_get(request, "subjects");
    bool judges = false;
    for (size_t i = 0; i < json_array_size(subjects); i++)
        judges |= !json_object_get(json_array_get(subjects, i), "verified");
    if (load_case(desk, json_object_get(request, "case"), timing, &error) &&
        (judges || pt_primitives[desk->workload.c.problem.primitive].shrinks))
        pt_workload_solve(&desk->workload, &desk->station, &error);
    if (!pt_agree(&desk->station, &error, NULL)) {
        drop_workload(desk);
        json_t *reply = pt_error_to_json(&error);
        pt_error_clear(&error);
        return reply;
    }
    json_t *outcomes = pt_run_trial(&desk->station, &desk->workload, request, pulse);
    const pt_traffic traffic = pt_workload_traffic(&desk->workload);
    const size_t bytes = bytes_of(traffic.elements) + bytes_of(traffic.values) + traffic.flags_read;
    return json_pack("{s:o, s:I, s:I, s:I}", "outcomes", outcomes, "bytes", (json_int_t)bytes,
                     "upload_ns", (json_int_t)desk->workload.upload_ns, "download_ns",
                     (json_int_t)desk->workload.download_ns);
}

void pt_desk_close(pt_desk *desk)
{
    drop_workload(desk);
    pt_station_close(&desk->station);
    pt_topology_release(&desk->topology);
}
