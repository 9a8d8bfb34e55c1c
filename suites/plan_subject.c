/* primtune's own kernels as a subject. */
#include "subject.h"

#include "element.h"
#include "generate.h"
#include "random.h"
#include "text.h"

#include <math.h>
#include <stdlib.h>

/* Up to this size the slower checks are made too. */
enum { CLOSE_LOOK_SIZE = 1 << 22 };

typedef struct state {
    pt_plan plan;
    pt_run_report report;
} state;

static bool prepare(pt_subject *subject, const char *name, pt_error *error)
{
    pt_engine *engine = subject->station->engine;
    state *own = subject->state = pt_or_abort(calloc(1, sizeof *own));
    pt_config config;
    return pt_config_parse(&config, name, &engine->device.limits, &subject->workload->c.problem,
                           error) &&
           pt_plan_build(&own->plan, engine, &config, error);
}

static bool run_on(pt_subject *subject, cl_command_queue queue, unsigned copy,
                   const pt_events *events, pt_error *error)
{
    state *own = subject->state;
    const pt_job job = pt_workload_job(subject->workload, copy);
    return pt_plan_run(&own->plan, queue, &job, events, &own->report, error) &&
           pt_cl_ok(error, clFinish(queue), "clFinish");
}

static bool run(pt_subject *subject, unsigned copy, pt_error *error)
{
    return run_on(subject, subject->station->queue, copy, NULL, error);
}

static bool restore(pt_subject *subject, unsigned copy, pt_error *error)
{
    return pt_workload_restore(subject->workload, true, copy, error);
}

static bool run_afresh(pt_subject *subject, pt_error *error)
{
    return pt_workload_poison(subject->workload, true, error) && restore(subject, 0, error) &&
           run(subject, 0, error) && pt_workload_download(subject->workload, error);
}

static bool write_element(const pt_workload *w, size_t index, const void *element, pt_error *error)
{
    const pt_mirror *in = &w->array[PT_IN];
    return pt_cl_ok(error,
                    clEnqueueWriteBuffer(w->queue, in->device, CL_TRUE,
                                         (in->first + index) * in->element_size, in->element_size,
                                         element, 0, NULL, NULL),
                    "clEnqueueWriteBuffer");
}

/* Most elements leave no trace in a minimum, so one run cannot show that all were read. This puts
 * a value that must win at both ends, and then in each stretch of the input in turn. */
static bool seek_needles(pt_subject *subject, char **fault, pt_error *error)
{
    pt_workload *w = subject->workload;
    const pt_type type = w->c.problem.type;
    const size_t size = pt_types[type].size;
    const size_t count = w->c.size;
    uint64_t needle = 0;
    if (count == 0 || !pt_oracle_needle(&w->c.problem, &needle))
        return true;
    uint64_t element = 0;
    pt_store_bits(&element, size, 0, needle);
    const size_t stretches = pt_min(pt_ceil_div(count, 512), 32);
    for (size_t i = 0; i < stretches + 2 && !*fault; i++) {
        const size_t index = i < stretches
                                 ? (i * count + pt_random_at(w->c.seed, i) % count) / stretches
                                 : (i - stretches) * (count - 1);
        if (!write_element(w, index, &element, error) || !run_afresh(subject, error) ||
            !write_element(w, index, (const char *)w->expected.in + index * size, error))
            return false;
        const uint64_t got = pt_load_bits(pt_workload_on_host(w, 0).out, size, 0);
        if (pt_types[type].kind == 'f' ? !isnan(pt_float_of(type, got)) : got != needle)
            *fault = pt_or_abort(pt_format("with %s at element %zu the result is %s",
                                           pt_element_words(type, needle).text, index,
                                           pt_element_words(type, got).text));
    }
    return true;
}

static bool check_repeats(pt_subject *subject, char **fault, pt_error *error)
{
    const pt_mirror *out = &subject->workload->array[PT_OUT];
    const uint64_t first = pt_hash(PT_HASH_SEED, out->host, out->bytes);
    if (!run_afresh(subject, error))
        return false;
    if (pt_hash(PT_HASH_SEED, out->host, out->bytes) != first)
        *fault = pt_or_abort(strdup("two runs rounded differently"));
    return true;
}

static bool verify(pt_subject *subject, char **fault, pt_error *error)
{
    pt_workload *w = subject->workload;
    const bool exact = pt_input_is_exact(&w->c);
    if (!run_afresh(subject, error))
        return false;
    *fault = pt_workload_judge(w, exact ? PT_EXACT : PT_BLOCKED_SUMS);
    bool intact = true;
    if (!*fault && w->c.size <= CLOSE_LOOK_SIZE && pt_workload_inputs_intact(w, &intact, error) &&
        !intact)
        *fault = pt_or_abort(strdup("it changed its input"));
    if (error->status == PT_OK && !*fault && !exact)
        check_repeats(subject, fault, error);
    return error->status == PT_OK && (*fault || seek_needles(subject, fault, error));
}

/* From the first command's start to the last one's end, or 0 if the timer makes no sense. */
static double device_ns(pt_subject *subject)
{
    state *own = subject->state;
    pt_error ignored = {0};
    cl_event first = NULL;
    cl_event last = NULL;
    cl_ulong start = 0;
    cl_ulong end = 0;
    own->report.first = &first;
    if (restore(subject, 0, &ignored) &&
        run_on(subject, subject->station->timed_queue, 0, &(pt_events){.done = &last}, &ignored)) {
        clGetEventProfilingInfo(first, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL);
        clGetEventProfilingInfo(last, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL);
    }
    own->report.first = NULL;
    if (last) {
        clReleaseEvent(first);
        clReleaseEvent(last);
    }
    pt_error_clear(&ignored);
    return start && end > start ? (double)(end - start) : 0;
}

static void describe(pt_subject *subject, json_t *outcome)
{
    const state *own = subject->state;
    const pt_variant *variant = own->plan.stage[0].variant;
    const pt_limits limits = pt_limits_for(variant, &subject->station->engine->device.limits);
    json_object_set_new(outcome, "launches", json_integer(own->report.launches));
    json_object_set_new(outcome, "scratch_bytes",
                        json_integer((json_int_t)own->report.scratch_bytes));
    if (variant->class != PT_CLASS_CPU)
        json_object_set_new(outcome, "subgroups", json_string(pt_backend_names[limits.backend]));
    if (!subject->station->timed_queue || !json_object_get(outcome, "samples_ns"))
        return;
    const double ns = fmin(device_ns(subject), device_ns(subject));
    if (ns > 0)
        json_object_set_new(outcome, "device_ns", json_integer((json_int_t)ns));
}

const pt_subject_kind pt_plan_subject = {"plan", prepare, run,
                                         verify, restore, .describe = describe};
