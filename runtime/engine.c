#include "engine.h"

#include "probe.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* The choices for one problem, with the plans that have been built for them. */
struct pt_route {
    struct pt_route *next;
    pt_problem problem; /* owns its texts */
    pt_choice *choices;
    size_t count;
    _Atomic(pt_plan *) plans[];
};

struct pt_thread_error {
    struct pt_thread_error *next;
    pthread_t thread;
    pt_error error;
};

/* ---- Life ---- */

/* Whatever the device, it is now what the image's kernels take it to be. */
static bool load_image(pt_engine *engine, pt_error *error)
{
    const pt_image *image = engine->programs.image = &engine->chooser.tuning.image;
    pt_limits *limits = &engine->device.limits;
    if (limits->lacks_int64 && !image->lacks_int64)
        return pt_fail(error, PT_INVALID,
                       "%s uses 64-bit integers, which the device lacks; export it with --no-int64",
                       image->path);
    limits->kind = PT_ACCELERATOR;
    limits->lacks_int64 = image->lacks_int64;
    return (engine->programs.loaded_image =
                pt_image_load(image, engine->context, engine->device.id, error));
}

static bool describe_device(pt_engine *engine, cl_device_id id, pt_error *error)
{
    pt_device *device = &engine->device;
    if (!pt_device_query(device, id, error))
        return false;
    if (engine->chooser.tuning.image.path)
        return load_image(engine, error);
    if (!device->has_compiler)
        return pt_fail(error, PT_DEVICE_ERROR, "%s", pt_image_steps);
    if ((device->limits.kind == PT_CPU && !pt_host_describe(device, error)) ||
        !pt_probe_limits(device, &engine->programs, error))
        return false;
    pt_probe_subgroups(device, &engine->programs, &engine->failed_probe);
    return true;
}

static const char *copy_option(const char *text, pt_error *error)
{
    return text && *text ? pt_allocated(error, strdup(text)) : NULL;
}

static void release_texts(const pt_problem *problem)
{
    free((char *)problem->own);
    free((char *)problem->map);
    free((char *)problem->predicate);
}

static bool set_up(pt_engine *engine, cl_context context, cl_device_id device,
                   const pt_options *options, pt_error *error)
{
    if (!context || !device)
        return pt_fail(error, PT_INVALID, "pt_create needs a context and a device");
    if (!pt_cl_ok(error, clRetainContext(context), "clRetainContext"))
        return false;
    engine->context = context;
    engine->programs = (pt_programs){context, &engine->device,
                                     .cache_folder = copy_option(options->cache_folder, error)};
    engine->chooser =
        (pt_chooser){&engine->device, {0}, copy_option(options->config, error), options->may_block};
    if (engine->chooser.config)
        pt_config_variant(engine->chooser.config, error);
    return error->status == PT_OK &&
           pt_host_tuning(&engine->chooser.tuning, options->profile, options->image, error) &&
           describe_device(engine, device, error);
}

pt_status pt_create(cl_context context, cl_device_id device, const pt_options *options,
                    pt_engine **engine)
{
    if (!engine)
        return PT_INVALID;
    pt_engine *made = *engine = calloc(1, sizeof *made);
    if (!made)
        return PT_NO_MEMORY;
    pthread_mutex_init(&made->lock, NULL);
    pthread_mutex_init(&made->build_lock, NULL);
    pt_error error = {0};
    made->usable = set_up(made, context, device, options ? options : &(pt_options){0}, &error);
    return pt_engine_keep_error(made, &error);
}

void pt_destroy(pt_engine *engine)
{
    if (!engine)
        return;
    while (engine->routes) {
        struct pt_route *route = engine->routes;
        engine->routes = route->next;
        for (size_t i = 0; i < route->count; i++)
            free(route->plans[i]);
        free(route->choices);
        release_texts(&route->problem);
        free(route);
    }
    while (engine->errors) {
        struct pt_thread_error *entry = engine->errors;
        engine->errors = entry->next;
        pt_error_clear(&entry->error);
        free(entry);
    }
    pt_leases_release(&engine->leases);
    pt_programs_release(&engine->programs);
    if (engine->context)
        clReleaseContext(engine->context);
    pt_error_clear(&engine->failed_probe);
    pt_tuning_release(&engine->chooser.tuning);
    free((char *)engine->chooser.config);
    free((char *)engine->programs.cache_folder);
    pthread_mutex_destroy(&engine->lock);
    pthread_mutex_destroy(&engine->build_lock);
    free(engine);
}

/* ---- Messages ---- */

/* NULL without memory. */
static pt_error *own_error(pt_engine *engine)
{
    pthread_mutex_lock(&engine->lock);
    struct pt_thread_error *entry = engine->errors;
    while (entry && !pthread_equal(entry->thread, pthread_self()))
        entry = entry->next;
    if (!entry && (entry = malloc(sizeof *entry))) {
        *entry = (struct pt_thread_error){engine->errors, pthread_self(), {0}};
        engine->errors = entry;
    }
    pthread_mutex_unlock(&engine->lock);
    return entry ? &entry->error : NULL;
}

pt_status pt_engine_keep_error(pt_engine *engine, pt_error *error)
{
    const pt_status status = error->status;
    pt_error *kept = status == PT_OK ? NULL : own_error(engine);
    pt_error_clear(kept ? kept : error);
    if (kept)
        *kept = *error;
    return status;
}

const char *pt_message(pt_engine *engine)
{
    const pt_error *error = engine ? own_error(engine) : NULL;
    return pt_error_text(error ? error : &(pt_error){PT_NO_MEMORY, NULL});
}

/* ---- Running ---- */

static struct pt_route *new_route(pt_engine *engine, const pt_problem *problem, pt_error *error)
{
    pt_problem kept = *problem;
    kept.own = problem->own ? pt_allocated(error, strdup(problem->own)) : NULL;
    kept.map = copy_option(problem->map, error);
    kept.predicate = copy_option(problem->predicate, error);
    size_t count = 0;
    pt_choice *choices =
        error->status == PT_OK ? pt_list_choices(&engine->chooser, &kept, &count, error) : NULL;
    struct pt_route *route =
        choices ? pt_calloc(error, 1, sizeof *route + count * sizeof route->plans[0]) : NULL;
    if (!route) {
        release_texts(&kept);
        free(choices);
        return NULL;
    }
    route->next = engine->routes;
    route->problem = kept;
    route->choices = choices;
    route->count = count;
    return engine->routes = route;
}

static struct pt_route *find_route(pt_engine *engine, const pt_problem *problem, pt_error *error)
{
    pthread_mutex_lock(&engine->lock);
    struct pt_route *route = engine->routes;
    while (route && !pt_problem_equal(&route->problem, problem))
        route = route->next;
    if (!route)
        route = new_route(engine, problem, error);
    pthread_mutex_unlock(&engine->lock);
    return route;
}

/* Two threads may both get here first. They get the same programs, and one plan is kept. */
static const pt_plan *find_plan(pt_engine *engine, struct pt_route *route, size_t i,
                                pt_error *error)
{
    pt_plan *kept = route->plans[i];
    pt_plan *plan = kept ? NULL : pt_calloc(error, 1, sizeof *plan);
    if (plan && pt_plan_build(plan, engine, &route->choices[i].config, error) &&
        atomic_compare_exchange_strong(&route->plans[i], &kept, plan))
        return plan;
    free(plan);
    return kept;
}

/* A mistake in the user's text would fail every other choice too. */
static bool may_step_down(const pt_error *error)
{
    static const char *const marks[] = {"operator:", "operator's use:", "map:", "predicate:"};
    for (size_t i = 0; error->status == PT_BUILD_FAILED && i < sizeof marks / sizeof *marks; i++)
        if (strstr(pt_error_text(error), marks[i]))
            return false;
    return error->status == PT_BUILD_FAILED || error->status == PT_REFUSED;
}

bool pt_engine_build(pt_engine *engine, const pt_problem *problem, pt_error *error)
{
    struct pt_route *route = find_route(engine, problem, error);
    for (size_t i = 0; route && i < route->count; i++) {
        pt_error_clear(error);
        const pt_choice *choice = &route->choices[i];
        if (find_plan(engine, route, i, error)
                ? choice->min_size == 0 && choice->max_size >= INT64_MAX
                : !may_step_down(error))
            break;
    }
    return error->status == PT_OK;
}

bool pt_engine_run(pt_engine *engine, cl_command_queue queue, const pt_problem *problem,
                   const pt_job *job, const pt_events *events, pt_error *error)
{
    struct pt_route *route = find_route(engine, problem, error);
    for (size_t i = 0; route && i < route->count; i++) {
        if (!pt_choice_covers(&route->choices[i], job->count))
            continue;
        pt_error_clear(error);
        pt_run_report report = {0};
        const pt_plan *plan = find_plan(engine, route, i, error);
        if (plan && pt_plan_run(plan, queue, job, events, &report, error))
            return true;
        if (report.enqueued || !may_step_down(error))
            break;
    }
    return false;
}
