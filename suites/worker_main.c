/* The worker's side: opens a device, then answers requests until its parent goes. */
#include "worker.h"

#include "desk.h"
#include "discover.h"

#include <stdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

typedef struct worker {
    pt_shared_page *page;
    pt_desk desk;
} worker;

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
    if (error.status == PT_OK)
        pt_desk_open(&w->desk, &list.devices[number], &options, &error);
    pt_device_list_release(&list);

    json_t *reply = error.status == PT_OK ? json_object() : pt_error_to_json(&error);
    if (error.status == PT_OK) {
        const pt_engine *engine = w->desk.station.engine;
        w->page->device = engine->device;
        if (engine->failed_probe.status != PT_OK)
            json_object_set_new(reply, "failed_probe",
                                pt_json_text(pt_error_text(&engine->failed_probe)));
    }
    pt_error_clear(&error);
    return reply;
}

/* Only for what it leaves in the cache. */
static json_t *build(worker *w, const json_t *request)
{
    pt_engine *engine = w->desk.station.engine;
    pt_error ignored = {0};
    pt_problem problem;
    pt_config config;
    pt_plan plan;
    w->page->pulse.subject = 0;
    if (pt_problem_from_json(&problem, json_object_get(request, "problem"), &ignored) &&
        !problem.application &&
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
        json_t *reply = !w.desk.station.context ? open_device(&w, request)
                        : json_object_get(request, "build")
                            ? build(&w, request)
                            : pt_desk_trial(&w.desk, request, &w.page->pulse);
        pt_send(PT_WORKER_SOCKET, reply);
        json_decref(reply);
    }
    pt_desk_close(&w.desk);
    return 0;
}
