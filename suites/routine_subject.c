/* A serial baseline or a peer as a subject. */
#include "subject.h"

#include "peers.h"
#include "serial.h"

#include <stdlib.h>
#include <string.h>

typedef struct state {
    const pt_routine *routine;
    pt_routine_call call;
    unsigned loaded; /* 1 + the copy that was loaded last */
} state;

static const pt_routine *find(const pt_routine *const *routines, const char *name)
{
    while (*routines && strcmp((*routines)->name, name) != 0)
        routines++;
    return *routines;
}

static void aim(pt_subject *subject, unsigned copy)
{
    pt_routine_call *call = &((state *)subject->state)->call;
    call->host = pt_workload_on_host(subject->workload, copy);
    call->device = pt_workload_on_device(subject->workload, copy);
}

static bool call(pt_subject *subject, const char *(*step)(pt_routine_call *), pt_status status,
                 pt_error *error)
{
    const char *message = step ? step(&((state *)subject->state)->call) : NULL;
    return !message || pt_fail(error, status, "%s", message);
}

static bool prepare(pt_subject *subject, const char *name, pt_error *error)
{
    static const pt_routine *const baselines[] = {&pt_serial_loops, &pt_serial_radix,
                                                  &pt_serial_introsort, NULL};
    state *own = subject->state = pt_or_abort(calloc(1, sizeof *own));
    own->routine = find(baselines, name);
    if (!own->routine && !(own->routine = find(pt_peers(), name)))
        return pt_fail(error, PT_REFUSED, "there is no peer named %s", name);
    own->call.device_name = subject->station->engine->device.name;
    subject->pinned = own->routine->place == PT_ON_ONE_CORE;
    aim(subject, 0);
    return call(subject, own->routine->open, PT_REFUSED, error);
}

static bool restore(pt_subject *subject, unsigned copy, pt_error *error)
{
    state *own = subject->state;
    const pt_routine *routine = own->routine;
    /* A routine with memory of its own keeps its input, so only a new copy needs loading. */
    if (routine->place == PT_ELSEWHERE && own->loaded == copy + 1)
        return true;
    own->loaded = copy + 1;
    aim(subject, copy);
    return pt_workload_restore(subject->workload, routine->place == PT_ON_DEVICE, copy, error) &&
           call(subject, routine->load, PT_DEVICE_ERROR, error);
}

static bool run(pt_subject *subject, unsigned copy, pt_error *error)
{
    return call(subject, ((state *)subject->state)->routine->run, PT_DEVICE_ERROR, error);
}

static bool verify(pt_subject *subject, char **fault, pt_error *error)
{
    const pt_routine *routine = ((state *)subject->state)->routine;
    pt_workload *w = subject->workload;
    const bool on_device = routine->place == PT_ON_DEVICE;
    if (!pt_workload_poison(w, on_device, error) || !restore(subject, 0, error) ||
        !run(subject, 0, error) || !call(subject, routine->fetch, PT_DEVICE_ERROR, error) ||
        (on_device && !pt_workload_download(w, error)))
        return false;
    *fault = pt_workload_judge(w, routine->reorders_ties ? PT_ANY_TIES : PT_ANY_ORDER);
    return true;
}

static void describe(pt_subject *subject, json_t *outcome)
{
    const char *version = ((state *)subject->state)->routine->version;
    if (version)
        json_object_set_new(outcome, "version", json_string(version));
}

static void release(pt_subject *subject)
{
    const state *own = subject->state;
    if (own->call.state && own->routine->close)
        own->routine->close(own->call.state);
}

const pt_subject_kind pt_routine_subject = {"routine", prepare,  run,    verify,
                                            restore,   describe, release};
