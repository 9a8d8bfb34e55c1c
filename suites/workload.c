#include "workload.h"

#include "clock.h"
#include "generate.h"
#include "launcher.h"
#include "oracle_text.h"
#include "text.h"

#include <stdlib.h>
#include <string.h>

enum { GUARD_BYTES = 4096, POISON = 0xa5 };

/* This many elements of any size keep the alignment that the strictest devices, FPGAs, ask for. */
enum { ALIGNED = 1024 };

/* Rotating inputs hold this many elements in all, which no predictor remembers. */
enum { ROTATED_ELEMENTS = 1 << 17, MOST_COPIES = 64 };

static size_t byte_of(const pt_mirror *array, unsigned copy)
{
    return (array->first + copy * array->stride) * array->element_size;
}

static void *host_at(const pt_mirror *array, unsigned copy)
{
    return array->host ? array->host + byte_of(array, copy) : NULL;
}

static bool allocate(pt_workload *w, unsigned which, cl_context context, pt_error *error)
{
    const size_t element_size = pt_case_shape(&w->c, which).element_size;
    const size_t count = pt_case_shape(&w->c, which).count;
    if (element_size == 0)
        return true;
    const unsigned copies = which < PT_OUT ? w->copies : 1;
    const size_t guard = pt_ceil_div(GUARD_BYTES / element_size, ALIGNED) * ALIGNED;
    pt_mirror *array = &w->array[which];
    *array = (pt_mirror){element_size, count, guard + w->c.offset * (which + 1),
                         .stride = pt_ceil_div(count, ALIGNED) * ALIGNED};
    array->bytes = pt_ceil_div(byte_of(array, copies) + GUARD_BYTES, GUARD_BYTES) * GUARD_BYTES;
    if (!(array->host = pt_allocated(error, aligned_alloc(GUARD_BYTES, array->bytes))))
        return false;
    memset(array->host, POISON, array->bytes);
    cl_int code = CL_SUCCESS;
    array->device = clCreateBuffer(context, CL_MEM_READ_WRITE, array->bytes, NULL, &code);
    return pt_cl_ok(error, code, "clCreateBuffer");
}

static bool fill_inputs(pt_workload *w, pt_error *error)
{
    const pt_case *c = &w->c;
    for (unsigned copy = 0; copy < w->copies; copy++) {
        void *inputs[PT_OUT];
        for (unsigned i = 0; i < PT_OUT; i++)
            if ((inputs[i] = host_at(&w->array[i], copy)) && !c->files.path[i] &&
                !c->problem.application)
                pt_generate(c, i, copy, inputs[i]);
        if (c->problem.application && !pt_case_is_from_files(c)) {
            const pt_app_data d = pt_workload_of_app(w, copy);
            pt_app_of(c)->generate(&d,
                                   c->data == PT_STAR    ? PT_APP_STAR
                                   : c->data == PT_CHAIN ? PT_APP_CHAIN
                                                         : PT_APP_RANDOM,
                                   &(pt_random){pt_random_at(c->seed, copy), 0});
        }
        if (!pt_case_read_files(c, inputs, error))
            return false;
    }
    return true;
}

static bool write_bytes(const pt_workload *w, const pt_mirror *array, size_t bytes, pt_error *error)
{
    return bytes == 0 || pt_cl_ok(error,
                                  clEnqueueWriteBuffer(w->queue, array->device, CL_TRUE, 0, bytes,
                                                       array->host, 0, NULL, NULL),
                                  "clEnqueueWriteBuffer");
}

/* The first write also allocates, so a second one is timed. */
static bool upload(pt_workload *w, pt_error *error)
{
    for (const pt_mirror *array = w->array; array < w->array + PT_OUT; array++) {
        if (!write_bytes(w, array, array->bytes, error))
            return false;
        const double start = pt_now_ns();
        if (!write_bytes(w, array, array->count * array->element_size, error) ||
            !pt_cl_ok(error, clFinish(w->queue), "clFinish"))
            return false;
        w->upload_ns += array->host ? pt_now_ns() - start : 0;
    }
    return true;
}

static pt_app_data expected_of_app(const pt_workload *w)
{
    pt_app_data d = pt_workload_of_app(w, 0);
    d.out[0] = w->expected.out;
    d.out[1] = w->expected.values_out;
    return d;
}

bool pt_workload_solve(pt_workload *w, const pt_station *station, pt_error *error)
{
    pt_operands *expected = &w->expected;
    if (expected->out)
        return true;
    *expected = pt_workload_on_host(w, 0);
    expected->in = host_at(&w->array[PT_IN], 0);
    expected->values_in = host_at(&w->array[PT_VALUES_IN], 0);
    expected->kept = &w->expected_kept;
    expected->out = pt_calloc(error, w->array[PT_OUT].count, w->array[PT_OUT].element_size);
    expected->values_out =
        pt_calloc(error, w->array[PT_VALUES_OUT].count * w->array[PT_VALUES_OUT].element_size, 1);
    const pt_problem *problem = &w->c.problem;
    if (error->status == PT_OK && problem->application) {
        const pt_app_data d = expected_of_app(w);
        const char *fault = pt_app_of(&w->c)->serial ? pt_app_of(&w->c)->serial(&d) : NULL;
        return !fault || pt_fail(error, PT_INVALID, "%s: %s", problem->application, fault);
    }
    if (error->status == PT_OK && (pt_is_mapped(problem) || problem->predicate))
        w->evaluated = pt_oracle_evaluate(
            station, expected, (pt_span){w->array[PT_IN].device, w->array[PT_IN].first}, error);
    return error->status == PT_OK &&
           (problem->own ? pt_oracle_solve_own(station, expected, &w->initial, error)
                         : pt_oracle_solve(expected, error));
}

bool pt_workload_create(pt_workload *w, const pt_case *c, bool rotates, cl_context context,
                        cl_command_queue queue, pt_error *error)
{
    *w = (pt_workload){*c, queue, .copies = 1,
                       .initial = c->seeded ? pt_generate_initial(c) : (pt_element){{0}}};
    w->app_memory = pt_or_abort(calloc(1, sizeof *w->app_memory));
    if (rotates && !pt_case_is_from_files(c) && !c->problem.ranks)
        w->copies = pt_power_within(ROTATED_ELEMENTS / pt_max(c->size, 1), 1, MOST_COPIES);
    for (unsigned i = 0; i < PT_ARRAYS; i++)
        if (!allocate(w, i, context, error))
            return false;
    return fill_inputs(w, error) && upload(w, error);
}

void pt_workload_release(pt_workload *w)
{
    for (unsigned i = 0; i < PT_ARRAYS; i++) {
        free(w->array[i].host);
        if (w->array[i].device)
            clReleaseMemObject(w->array[i].device);
    }
    free(w->app_memory ? w->app_memory->start : NULL);
    free(w->app_memory);
    free(w->evaluated);
    free(w->expected.out);
    free(w->expected.values_out);
    *w = (pt_workload){0};
}

void *pt_workload_host_array(const pt_workload *w, unsigned which, unsigned copy)
{
    return host_at(&w->array[which], copy);
}

pt_operands pt_workload_on_host(const pt_workload *w, unsigned copy)
{
    const pt_case *c = &w->c;
    void *out = host_at(&w->array[PT_OUT], 0);
    void *values_out = host_at(&w->array[PT_VALUES_OUT], 0);
    return (pt_operands){
        .problem = c->problem,
        .count = c->size,
        .in = c->problem.in_place ? out : host_at(&w->array[PT_IN], copy),
        .flags = host_at(&w->array[PT_FLAGS], copy),
        .values_in = c->problem.in_place ? values_out : host_at(&w->array[PT_VALUES_IN], copy),
        .out = out,
        .values_out = values_out,
        .kept = host_at(&w->array[PT_KEPT], 0),
        .seeded = c->seeded,
        .initial = w->initial.word[0],
        .offsets = host_at(&w->array[PT_OFFSETS], copy),
        .segments = pt_case_segments(c),
    };
}

pt_app_data pt_workload_of_app(const pt_workload *w, unsigned copy)
{
    pt_app_data d = pt_app_data_of(&w->c);
    d.memory = w->app_memory;
    for (unsigned i = 0; i < PT_APP_INPUTS; i++)
        d.in[i] = host_at(&w->array[i], copy);
    for (unsigned i = 0; i < PT_APP_OUTPUTS; i++)
        d.out[i] = host_at(&w->array[PT_OUT + i], 0);
    return d;
}

static pt_span device_at(const pt_workload *w, unsigned which, unsigned copy)
{
    const pt_mirror *array = &w->array[which];
    return (pt_span){array->device, array->first + copy * array->stride};
}

pt_job pt_workload_job(const pt_workload *w, unsigned copy)
{
    pt_job job = {.count = w->c.size,
                  .segments = pt_case_segments(&w->c),
                  .initial = w->initial,
                  .seeded = w->c.seeded};
    for (unsigned i = 0; i < PT_ARRAYS; i++)
        job.span[i] = device_at(w, i, i < PT_OUT ? copy : 0);
    if (w->c.problem.in_place) {
        job.in = job.out;
        job.values_in = job.values_out;
    }
    return job;
}

pt_device_operands pt_workload_on_device(const pt_workload *w, unsigned copy)
{
    const pt_job job = pt_workload_job(w, copy);
    return (pt_device_operands){w->queue, job.in,         job.flags, job.values_in,
                                job.out,  job.values_out, job.kept};
}

bool pt_workload_poison(pt_workload *w, bool on_device, pt_error *error)
{
    for (const pt_mirror *array = w->array + PT_OUT; array < w->array + PT_ARRAYS; array++) {
        if (array->host)
            memset(array->host, POISON, array->bytes);
        if (array->host && on_device)
            write_bytes(w, array, array->bytes, error);
    }
    return error->status == PT_OK && pt_cl_ok(error, clFinish(w->queue), "clFinish");
}

bool pt_workload_restore(pt_workload *w, bool on_device, unsigned copy, pt_error *error)
{
    static const unsigned pairs[][2] = {{PT_IN, PT_OUT}, {PT_VALUES_IN, PT_VALUES_OUT}};
    if (!w->c.problem.in_place)
        return true;
    for (size_t i = 0; i < PT_LENGTH(pairs); i++) {
        const pt_mirror *from = &w->array[pairs[i][0]];
        const pt_mirror *to = &w->array[pairs[i][1]];
        const size_t bytes = from->count * from->element_size;
        if (bytes && !on_device)
            memcpy(host_at(to, 0), host_at(from, copy), bytes);
        else if (bytes)
            pt_cl_ok(error,
                     clEnqueueCopyBuffer(w->queue, from->device, to->device, byte_of(from, copy),
                                         byte_of(to, 0), bytes, 0, NULL, NULL),
                     "clEnqueueCopyBuffer");
    }
    return error->status == PT_OK &&
           (!on_device || pt_cl_ok(error, clFinish(w->queue), "clFinish"));
}

static bool read_all(const pt_workload *w, const pt_mirror *array, void *to, pt_error *error)
{
    return !array->host || pt_cl_ok(error,
                                    clEnqueueReadBuffer(w->queue, array->device, CL_TRUE, 0,
                                                        array->bytes, to, 0, NULL, NULL),
                                    "clEnqueueReadBuffer");
}

bool pt_workload_download(pt_workload *w, pt_error *error)
{
    const double start = pt_now_ns();
    for (const pt_mirror *array = w->array + PT_OUT; array < w->array + PT_ARRAYS; array++)
        if (!read_all(w, array, array->host, error))
            return false;
    w->download_ns = pt_now_ns() - start;
    return true;
}

static bool is_poison(const char *bytes, size_t count)
{
    return count == 0 ||
           ((unsigned char)bytes[0] == POISON && memcmp(bytes, bytes + 1, count - 1) == 0);
}

char *pt_workload_judge(const pt_workload *w, pt_strictness strictness)
{
    char *fault = NULL;
    if (w->c.problem.application) {
        const pt_app_data expected = expected_of_app(w);
        const pt_app_data got = pt_workload_of_app(w, 0);
        fault = pt_app_judge(&w->c, &expected, &got);
    } else {
        const pt_operands got = pt_workload_on_host(w, 0);
        fault = pt_oracle_judge(&w->expected, &got, strictness);
    }
    return fault ? fault : pt_workload_judge_guards(w, strictness);
}

char *pt_workload_judge_guards(const pt_workload *w, pt_strictness strictness)
{
    const pt_operands got = pt_workload_on_host(w, 0);
    char *fault = NULL;
    for (unsigned i = PT_OUT; !fault && i < PT_ARRAYS; i++) {
        const pt_mirror *array = &w->array[i];
        /* Another's pack may use all its room; primtune's writes only what it keeps. */
        const size_t count =
            i != PT_KEPT && strictness < PT_ANY_ORDER ? pt_output_count(&got) : array->count;
        const size_t end = byte_of(array, 0) + count * array->element_size;
        if (array->host && !(is_poison(array->host, byte_of(array, 0)) &&
                             is_poison(array->host + end, array->bytes - end)))
            fault = pt_or_abort(strdup("it wrote outside its output"));
    }
    return fault;
}

bool pt_workload_inputs_intact(const pt_workload *w, bool *intact, pt_error *error)
{
    *intact = true;
    for (const pt_mirror *array = w->array; array < w->array + PT_OUT; array++) {
        char *copy =
            array->host ? pt_allocated(error, aligned_alloc(GUARD_BYTES, array->bytes)) : NULL;
        if (copy && read_all(w, array, copy, error))
            *intact &= memcmp(copy, array->host, array->bytes) == 0;
        free(copy);
    }
    return error->status == PT_OK;
}

static pt_stream stream_of(size_t in_bytes, size_t out_bytes)
{
    const size_t copied = pt_min(in_bytes, out_bytes);
    return (pt_stream){copied, in_bytes - copied, out_bytes - copied};
}

pt_traffic pt_workload_traffic(const pt_workload *w)
{
    const pt_mirror *array = w->array;
    const pt_problem *problem = &w->c.problem;
    const uint8_t *flags = host_at(&array[PT_FLAGS], 0);
    const size_t outputs = pt_family(problem) == PT_REDUCE             ? 0
                           : pt_primitives[problem->primitive].shrinks ? w->expected_kept
                                                                       : array[PT_OUT].count;
    size_t inputs = problem->primitive == PT_UNPACK ? 0 : array[PT_IN].count;
    for (size_t i = 0; problem->primitive == PT_UNPACK && i < w->c.size; i++)
        inputs += flags[i] != 0;
    return (pt_traffic){
        stream_of(inputs * array[PT_IN].element_size, outputs * array[PT_OUT].element_size),
        stream_of(array[PT_VALUES_IN].count * array[PT_VALUES_IN].element_size,
                  (problem->application ? array[PT_VALUES_OUT].count : outputs) *
                      array[PT_VALUES_OUT].element_size),
        array[PT_FLAGS].count * array[PT_FLAGS].element_size};
}
