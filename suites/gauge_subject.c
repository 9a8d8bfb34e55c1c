/* The driver's own costs. Preparing builds a kernel that no cache can hold and launches it once,
 * since some drivers finish compiling only then. A run is an empty launch. */
#include "subject.h"

#include "clock.h"
#include "instruments.h"
#include "text.h"

#include <stdlib.h>
#include <string.h>

static const pt_param params[] = {{"stamp", "makes the text new", "STAMP", {0}, 0}, {0}};
static const pt_variant gauge = {
    .name = "gauge", .class = PT_CLASS_PORTABLE, .source = "limit/gauge.cl", .params = params};

pt_setting pt_gauge_setting(unsigned stamp)
{
    return (pt_setting){&gauge, {.type = PT_U32}, {stamp}, {0}};
}

typedef struct state {
    pt_programs programs;
    pt_stage stage;
    pt_workspace workspace;
} state;

static bool run(pt_subject *subject, unsigned copy, pt_error *error)
{
    state *own = subject->state;
    pt_launcher l = pt_station_launcher(subject->station, &own->stage, &own->workspace, error);
    pt_launch(&l, "idle", 1, 1, PT_ARGS(subject->workload->array[PT_OUT].device, 0U));
    pt_launcher_release(&l);
    return error->status == PT_OK && pt_cl_ok(error, clFinish(l.queue), "clFinish");
}

static bool prepare(pt_subject *subject, const char *name, pt_error *error)
{
    pt_engine *engine = subject->station->engine;
    state *own = subject->state = pt_or_abort(calloc(1, sizeof *own));
    const bool afresh = strcmp(name, "build") == 0;
    own->programs = (pt_programs){engine->context, .device = &engine->device};
    if (afresh && engine->programs.image)
        return pt_fail(error, PT_REFUSED, "with an image, nothing is built");
    const pt_setting setting = pt_gauge_setting(afresh ? (unsigned)(uint64_t)pt_now_ns() : 0);
    return pt_build_stage(afresh ? &own->programs : &engine->programs, &setting,
                          &engine->device.limits, &own->stage, error) &&
           run(subject, 0, error);
}

static void release(pt_subject *subject)
{
    state *own = subject->state;
    pt_workspace_release(&own->workspace);
    pt_programs_release(&own->programs);
}

const pt_subject_kind pt_gauge_subject = {"gauge", prepare, run, .release = release};
