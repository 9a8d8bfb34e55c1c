/* A method of an application as a subject, and the application's serial baseline. */
#include "subject.h"

#include "app_runner.h"

#include <stdlib.h>

typedef struct state {
    pt_app_runner runner;
    pt_app_data host;
    cl_mem arrays[PT_ARRAYS]; /* the workload's, without their guards */
} state;

static bool is_on_host(const pt_subject *subject)
{
    return pt_app_of(&subject->workload->c)->baseline;
}

static void release_arrays(state *own)
{
    for (unsigned i = 0; i < PT_ARRAYS; i++) {
        if (own->arrays[i])
            clReleaseMemObject(own->arrays[i]);
        own->arrays[i] = NULL;
    }
}

static bool restore(pt_subject *subject, unsigned copy, pt_error *error)
{
    state *own = subject->state;
    pt_workload *w = subject->workload;
    own->host = pt_workload_of_app(w, copy);
    release_arrays(own);
    cl_int code = CL_SUCCESS;
    for (unsigned i = 0; i < PT_ARRAYS && code == CL_SUCCESS && !is_on_host(subject); i++) {
        const pt_mirror *array = &w->array[i];
        const cl_buffer_region region = {(array->first + (i < PT_OUT ? copy : 0) * array->stride) *
                                             array->element_size,
                                         pt_max(array->count, 1) * array->element_size};
        if (array->device)
            own->arrays[i] =
                clCreateSubBuffer(array->device, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &code);
    }
    return pt_cl_ok(error, code, "clCreateSubBuffer");
}

/* A short message takes less time than ranks take to start together, so it is sent many times. */
static bool prepare(pt_subject *subject, const char *name, pt_error *error)
{
    enum { WORDS_WORTH_TIMING = 1 << 14, MOST_REPEATS = 32 };
    const pt_case *c = &subject->workload->c;
    state *own = subject->state = pt_or_abort(calloc(1, sizeof *own));
    pt_config config;
    if (is_on_host(subject))
        subject->repeats =
            pt_power_within(WORDS_WORTH_TIMING / pt_max(c->size, 1), 1, MOST_REPEATS);
    return pt_config_parse(&config, name, &subject->station->engine->device.limits, &c->problem,
                           error) &&
           pt_app_open(&own->runner, subject->station, &config, error) &&
           restore(subject, 0, error);
}

static bool run(pt_subject *subject, unsigned copy, pt_error *error)
{
    state *own = subject->state;
    return pt_app_do(&own->runner, own->runner.method->run, &own->host, own->arrays, error);
}

/* The serial code has solved this input, so a method that gives up on it is wrong. */
static bool verify(pt_subject *subject, char **fault, pt_error *error)
{
    state *own = subject->state;
    pt_workload *w = subject->workload;
    const pt_method *method = own->runner.method;
    const bool on_device = !is_on_host(subject);
    pt_workload_poison(w, on_device, error);
    if (!pt_agree(subject->station, error, NULL))
        return false;
    run(subject, 0, error);
    if (pt_agree(subject->station, error, NULL) && method->collect)
        pt_app_do(&own->runner, method->collect, &own->host, own->arrays, error);
    if (error->status == PT_INVALID) {
        *fault = error->message;
        *error = (pt_error){0};
        return true;
    }
    if (error->status != PT_OK || (on_device && !pt_workload_download(w, error)))
        return false;
    *fault = pt_workload_judge(w, PT_ANY_ORDER);
    return true;
}

static void describe(pt_subject *subject, json_t *outcome)
{
    const state *own = subject->state;
    const pt_app_call call = {.n = own->host.n,
                              own->host.m,
                              own->host.k,
                              .value = own->runner.stage.value,
                              &own->host,
                              .launcher = &(pt_launcher){.stage = &own->runner.stage},
                              .company = subject->station->company};
    const double ns = own->runner.method->predict ? own->runner.method->predict(&call) : 0;
    if (ns > 0)
        json_object_set_new(outcome, "predicted_ns", json_integer((json_int_t)ns));
}

static void release(pt_subject *subject)
{
    state *own = subject->state;
    release_arrays(own);
    pt_app_close(&own->runner);
}

const pt_subject_kind pt_app_subject = {"plan", prepare, run, verify, restore, describe, release};

/* ---- The baseline. Among ranks, it is the first one's alone ---- */

static bool prepare_serial(pt_subject *subject, const char *name, pt_error *error)
{
    subject->pinned = true;
    return true;
}

static bool run_serial(pt_subject *subject, unsigned copy, pt_error *error)
{
    const pt_app_data d = pt_workload_of_app(subject->workload, copy);
    const char *fault = d.rank == 0 ? pt_app_of(&subject->workload->c)->serial(&d) : NULL;
    return !fault || pt_fail(error, PT_INVALID, "%s", fault);
}

static bool verify_serial(pt_subject *subject, char **fault, pt_error *error)
{
    if (!pt_workload_poison(subject->workload, false, error) || !run_serial(subject, 0, error))
        return false;
    *fault =
        subject->workload->c.rank == 0 ? pt_workload_judge(subject->workload, PT_ANY_ORDER) : NULL;
    return true;
}

const pt_subject_kind pt_app_serial_subject = {"routine", prepare_serial, run_serial,
                                               .verify = verify_serial};
