/* The worker's side: opens a device, then answers requests until its parent goes. */
#include "worker.h"

#include "discover.h"

#include <stdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

typedef struct worker {
    pt_shared_page *page;
    pt_topology topology;
    pt_station station;
    pt_workload workload;
    json_t *current_case; /* what the workload was made from, or NULL */
    bool rotates;
} worker;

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

static json_t *open_device(worker *w, const json_t *request)
{
    const size_t number = (size_t)json_integer_value(json_object_get(request, "device"));
    const pt_options options = {.profile = "",
                                .cache_folder =
                                    json_string_value(json_object_get(request, "cache")),
                                .image = json_string_value(json_object_get(request, "image"))};
    pt_error error = {0};
    pt_device_list list;
    if (pt_discover(&list, &error) && number >= list.count)
        pt_fail(&error, PT_DEVICE_ERROR, "the device is no longer listed");
    if (error.status == PT_OK && !list.devices[number].has_compiler &&
        json_is_true(json_object_get(request, "only_describes"))) {
        w->page->device = list.devices[number];
        pt_device_list_release(&list);
        return json_object();
    }
    if (error.status == PT_OK &&
        pt_topology_load(&w->topology, list.devices[number].pci.known, &error) &&
        pt_station_open(&w->station, list.devices[number].id, &w->topology, &options, &error))
        move_near(&w->topology, &list.devices[number]);
    pt_device_list_release(&list);

    json_t *reply = error.status == PT_OK ? json_object() : pt_error_to_json(&error);
    if (error.status == PT_OK) {
        const pt_engine *engine = w->station.engine;
        w->page->device = engine->device;
        if (engine->failed_probe.status != PT_OK)
            json_object_set_new(reply, "failed_probe",
                                pt_json_text(pt_error_text(&engine->failed_probe)));
    }
    pt_error_clear(&error);
    return reply;
}

static void drop_workload(worker *w)
{
    pt_workload_release(&w->workload);
    json_decref(w->current_case);
    w->current_case = NULL;
}

/* A tuner asks for one case many times, and making its data takes longer than running it. */
static bool load_case(worker *w, json_t *wanted, bool rotates, pt_error *error)
{
    if (w->current_case && json_equal(wanted, w->current_case) && rotates == w->rotates)
        return true;
    drop_workload(w);
    pt_leases_release(&w->station.engine->leases); /* the last case's scratch may be large */
    pt_case c;
    if (!pt_case_from_json(&c, wanted, error) ||
        !pt_workload_create(&w->workload, &c, rotates, w->station.context, w->station.queue, error))
        return false;
    w->current_case = json_incref(wanted);
    w->rotates = rotates;
    return true;
}

static size_t bytes_of(pt_stream stream)
{
    return 2 * stream.copied + stream.read + stream.filled;
}

static json_t *run_trial(worker *w, const json_t *request)
{
    pt_error error = {0};
    const json_t *timing = json_object_get(request, "timing");
    const json_t *subjects = json_object_get(request, "subjects");
    bool judges = false;
    for (size_t i = 0; i < json_array_size(subjects); i++)
        judges |= !json_object_get(json_array_get(subjects, i), "verified");
    if (!load_case(w, json_object_get(request, "case"), timing, &error) ||
        ((judges || pt_primitives[w->workload.c.problem.primitive].shrinks) &&
         !pt_workload_solve(&w->workload, &w->station, &error))) {
        drop_workload(w);
        json_t *reply = pt_error_to_json(&error);
        pt_error_clear(&error);
        return reply;
    }
    json_t *outcomes = pt_run_trial(&w->station, &w->workload, request, &w->page->pulse);
    const pt_traffic traffic = pt_workload_traffic(&w->workload);
    const size_t bytes = bytes_of(traffic.elements) + bytes_of(traffic.values) + traffic.flags_read;
    return json_pack("{s:o, s:I, s:I, s:I}", "outcomes", outcomes, "bytes", (json_int_t)bytes,
                     "upload_ns", (json_int_t)w->workload.upload_ns, "download_ns",
                     (json_int_t)w->workload.download_ns);
}

/* Only for what it leaves in the cache. */
static json_t *build(worker *w, const json_t *request)
{
    pt_engine *engine = w->station.engine;
    pt_error ignored = {0};
    pt_problem problem;
    pt_config config;
    pt_plan plan;
    w->page->pulse.subject = 0;
    if (pt_problem_from_json(&problem, json_object_get(request, "problem"), &ignored) &&
        pt_config_parse(&config, json_string_value(json_object_get(request, "build")),
                        &engine->device.limits, &problem, &ignored))
        pt_plan_build(&plan, engine, &config, &ignored);
    pt_error_clear(&ignored);
    return json_object();
}

int pt_worker_main(void)
{
    /* If the parent is already gone, the socket is closed, and the first read says so. */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    worker w = {
        .page = mmap(NULL, sizeof *w.page, PROT_READ | PROT_WRITE, MAP_SHARED, PT_WORKER_PAGE, 0)};
    if (w.page == MAP_FAILED) {
        fputs("primtune: only primtune itself starts a worker\n", stderr);
        return 2;
    }
    for (json_t *request = NULL; (request = pt_receive(PT_WORKER_SOCKET)); json_decref(request)) {
        json_t *reply = !w.station.context                  ? open_device(&w, request)
                        : json_object_get(request, "build") ? build(&w, request)
                                                            : run_trial(&w, request);
        pt_send(PT_WORKER_SOCKET, reply);
        json_decref(reply);
    }
    drop_workload(&w);
    pt_station_close(&w.station);
    pt_topology_release(&w.topology);
    return 0;
}
