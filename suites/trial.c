#include "trial.h"

#include "clock.h"
#include "evict.h"
#include "names.h"
#include "placement.h"
#include "random.h"
#include "results.h"

#include <stdlib.h>
#include <string.h>

/* A turn is a run that is not timed, which takes the last subject's data out of the caches and
 * wakes the device, and then a burst of samples. A long run needs no such start. */
#define BURST_NS 3e6
#define LONG_RUN_NS 2e8
enum { MOST_IN_BURST = 8, MOST_IN_STEADY_BURST = 2, MOST_SAMPLES = 200 };

/* A subject that has run for this long is let off its least number of turns. */
#define ENOUGH_NS 3e9

typedef struct entrant {
    pt_subject subject;
    json_t *outcome, *samples;
    bool running; /* has passed, and wants more turns */
    unsigned turns, copy;
    double latest_ns, spent_ns;
} entrant;

typedef struct trial {
    const pt_station *station;
    pt_pulse *pulse;
    entrant *entrants;
    bool steady;
    pt_evictor *evictor; /* NULL unless the caches are to be cold */
} trial;

static void beat(const trial *t, const entrant *e)
{
    t->pulse->subject = (int)(e - t->entrants);
    t->pulse->steps++;
}

/* Ranks must decide alike, so each goes by the slowest one's time. */
static double since(const trial *t, double start)
{
    return pt_largest(t->station, pt_now_ns() - start);
}

static void conclude(entrant *e, pt_verdict verdict, const char *reason)
{
    json_object_set_new(e->outcome, "status", json_string(pt_verdict_names[verdict]));
    if (reason)
        json_object_set_new(e->outcome, "reason", pt_json_text(reason));
    e->running = verdict == PT_PASSED;
}

static void conclude_by_error(entrant *e, pt_error *error)
{
    conclude(e,
             error->status == PT_BUILD_FAILED   ? PT_DID_NOT_BUILD
             : error->status == PT_DEVICE_ERROR ? PT_CRASHED
                                                : PT_WAS_REFUSED,
             pt_error_text(error));
    pt_error_clear(error);
}

static bool run_once(const trial *t, entrant *e, pt_error *error)
{
    pt_subject *subject = &e->subject;
    e->copy = (e->copy + 1) % subject->workload->copies;
    beat(t, e);
    if ((!subject->kind->restore || subject->kind->restore(subject, e->copy, error)) && t->evictor)
        pt_evict(t->evictor, t->station, error);
    if (!pt_agree(t->station, error, NULL))
        return false;
    const size_t repeats = pt_max(subject->repeats, 1);
    const double start = pt_now_ns();
    for (size_t i = 0; i < repeats; i++)
        subject->kind->run(subject, e->copy, error);
    e->latest_ns = since(t, start) / (double)repeats;
    return pt_agree(t->station, error, NULL);
}

static void take_turn(const trial *t, entrant *e)
{
    pt_error error = {0};
    const double start = pt_now_ns();
    hwloc_bitmap_t had = e->subject.pinned ? pt_pin(t->station->topology) : NULL;
    bool ok = e->latest_ns > LONG_RUN_NS || run_once(t, e, &error);
    double burst_ns = 0;
    for (unsigned i = 0;
         ok && i < (t->steady ? MOST_IN_STEADY_BURST : MOST_IN_BURST) && burst_ns < BURST_NS; i++) {
        ok = run_once(t, e, &error);
        burst_ns += t->evictor ? BURST_NS : e->latest_ns;
        json_array_append_new(e->samples, json_integer((json_int_t)e->latest_ns));
    }
    pt_unpin(t->station->topology, had);
    e->turns++;
    e->spent_ns += since(t, start);
    if (!ok)
        conclude_by_error(e, &error);
}

static const pt_subject_kind *kind_of(const trial *t, const pt_problem *problem, const char *name)
{
    static const pt_subject_kind *const kinds[] = {&pt_limit_subject, &pt_host_subject,
                                                   &pt_gauge_subject};
    for (size_t i = 0; i < PT_LENGTH(kinds); i++)
        if (strcmp(kinds[i]->name, name) == 0)
            return kinds[i];
    const bool is_plan = strcmp(pt_plan_subject.name, name) == 0;
    if (problem->application)
        return is_plan ? &pt_app_subject : &pt_app_serial_subject;
    if (problem->ranks)
        return is_plan ? t->station->company->spread : t->station->company->alone;
    return is_plan ? &pt_plan_subject : &pt_routine_subject;
}

static void enter(const trial *t, entrant *e, const json_t *asked)
{
    pt_subject *subject = &e->subject;
    subject->kind = kind_of(t, &subject->workload->c.problem,
                            json_string_value(json_object_get(asked, "kind")));
    pt_error error = {0};
    char *fault = NULL;
    beat(t, e);
    const double start = pt_now_ns();
    subject->kind->prepare(subject, json_string_value(json_object_get(asked, "name")), &error);
    const double built = pt_now_ns();
    json_object_set_new(e->outcome, "build_ns", json_integer((json_int_t)(built - start)));
    beat(t, e);
    if (pt_agree(t->station, &error, NULL) && !json_object_get(asked, "verified") &&
        subject->kind->verify)
        subject->kind->verify(subject, &fault, &error);
    const bool ok = pt_agree(t->station, &error, &fault);
    /* A serial routine compiles nothing at its first run, so that run tells how long it takes. */
    e->latest_ns = subject->pinned ? since(t, built) : 0;
    if (ok)
        conclude(e, fault ? PT_WRONG : PT_PASSED, fault);
    else
        conclude_by_error(e, &error);
    free(fault);
}

static void shuffle(size_t *order, size_t count, pt_random *random)
{
    for (size_t i = 0; i < count; i++) {
        const size_t other = pt_draw(random) % (i + 1);
        order[i] = order[other];
        order[other] = i;
    }
}

/* A thread that started later would inherit this one's single core, so each subject runs first. */
static hwloc_bitmap_t settle(const trial *t, size_t count)
{
    for (entrant *e = t->entrants; e < t->entrants + count; e++) {
        pt_error error = {0};
        if (e->running && !e->subject.pinned && !run_once(t, e, &error))
            conclude_by_error(e, &error);
    }
    return pt_pin_all(t->station->topology);
}

/* Turns go round until no subject wants one, so drift hits all alike. A fast subject therefore
 * stays as long as any does. Each round has a new order, because a subject gains from following one
 * that used the same buffers, and loses from following one whose threads still spin. */
static void time_all(const trial *t, size_t count, const json_t *timing)
{
    const double wanted_ns = 1e9 * json_number_value(json_object_get(timing, "seconds"));
    const double cutoff = json_number_value(json_object_get(timing, "cutoff"));
    const json_int_t turns = json_integer_value(json_object_get(timing, "turns"));
    size_t *order = pt_or_abort(calloc(count + 1, sizeof *order));
    pt_random random = {(uint64_t)pt_largest(t->station, pt_now_ns()), 0};
    hwloc_bitmap_t had = t->steady ? settle(t, count) : NULL;
    for (bool more = true; more;) {
        more = false;
        shuffle(order, count, &random);
        for (size_t i = 0; i < count; i++) {
            entrant *e = &t->entrants[order[i]];
            if (!e->running)
                continue;
            take_turn(t, e);
            if (e->spent_ns > wanted_ns + ENOUGH_NS)
                e->running = false;
            const bool is_own = strcmp(e->subject.kind->name, pt_plan_subject.name) == 0 ||
                                e->subject.kind == &pt_gauge_subject;
            more |=
                e->running && (e->turns < turns || (is_own && e->spent_ns < wanted_ns &&
                                                    json_array_size(e->samples) < MOST_SAMPLES));
        }
        if (cutoff > 0 && count > 1)
            more &= t->entrants[0].running && pt_summarize(t->entrants[0].samples).min <=
                                                  cutoff * pt_summarize(t->entrants[1].samples).min;
    }
    pt_unpin(t->station->topology, had);
    free(order);
}

json_t *pt_run_trial(const pt_station *station, pt_workload *workload, const json_t *request,
                     pt_pulse *pulse)
{
    const json_t *subjects = json_object_get(request, "subjects");
    const json_t *timing = json_object_get(request, "timing");
    const size_t count = json_array_size(subjects);
    pt_evictor evictor = {0};
    const trial t = {station, pulse, pt_or_abort(calloc(count + 1, sizeof(entrant))),
                     json_is_true(json_object_get(timing, "steady")),
                     workload->c.cold ? &evictor : NULL};
    for (size_t i = 0; i < count; i++) {
        entrant *e = &t.entrants[i];
        *e = (entrant){
            {.station = station, .workload = workload}, json_object(), .samples = json_array()};
        enter(&t, e, json_array_get(subjects, i));
    }
    if (timing)
        time_all(&t, count, timing);

    json_t *outcomes = json_array();
    for (entrant *e = t.entrants; e < t.entrants + count; e++) {
        const pt_subject_kind *kind = e->subject.kind;
        const bool passed = pt_verdict_of(e->outcome) == PT_PASSED;
        beat(&t, e);
        if (passed && timing)
            json_object_set(e->outcome, "samples_ns", e->samples);
        if (passed && kind->describe)
            kind->describe(&e->subject, e->outcome);
        if (kind->release)
            kind->release(&e->subject);
        free(e->subject.state);
        json_decref(e->samples);
        json_array_append_new(outcomes, e->outcome);
    }
    pulse->subject = -1;
    pt_evictor_release(&evictor);
    free(t.entrants);
    return outcomes;
}
