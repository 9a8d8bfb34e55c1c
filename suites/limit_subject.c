/* The limit as a subject: kernels/limit/stream.cl in one of a few shapes. The fastest counts. */
#include "subject.h"

#include "common/shape.h"
#include "instruments.h"
#include "text.h"

#include <stdlib.h>
#include <string.h>

enum { GROUP, VECTOR, ROWS, WAVES, STREAM };

static const pt_param params[] = {PT_GROUP_PARAM, PT_VECTOR_PARAM, PT_ROWS_PARAM, {0}};
/* Of this class, it has `restrict` and no sub-groups. */
static const pt_variant limit = {
    .name = "limit", .class = PT_CLASS_FPGA, .source = "limit/stream.cl", .params = params};

/* No waves means a work-group for each tile. */
static const unsigned cpu_shapes[PT_LIMIT_SHAPES][PT_MAX_PARAMS] = {
    {1, 16, 1, 1, false}, {1, 16, 1, 1, true}, {1, 16, 4, 8, false}, {1, 16, 4, 8, true}};
static const unsigned group_shapes[PT_LIMIT_SHAPES][PT_MAX_PARAMS] = {
    {256, 4, 1, 0}, {512, 4, 1, 0}, {256, 4, 4, 0}, {256, 4, 4, 32}};

typedef struct state {
    pt_stage stage;
    pt_workspace workspace;
    pt_traffic vectors;
    size_t groups;
} state;

pt_setting pt_limit_setting(const pt_limits *limits, size_t shape)
{
    const bool on_cores = limits->kind == PT_CPU && !limits->caps_loops;
    pt_setting setting = {&limit, .problem = {.type = PT_U32}};
    memcpy(setting.value,
           limits->kind == PT_ACCELERATOR ? cpu_shapes[0]
           : on_cores                     ? cpu_shapes[shape]
                                          : group_shapes[shape],
           sizeof setting.value);
    setting.value[GROUP] = pt_suggest_group(limits, setting.value[GROUP]);
    return setting;
}

static pt_stream in_units(pt_stream bytes, size_t unit)
{
    return (pt_stream){bytes.copied / unit, bytes.read / unit, bytes.filled / unit};
}

static bool prepare(pt_subject *subject, const char *name, pt_error *error)
{
    pt_engine *engine = subject->station->engine;
    const pt_limits *limits = &engine->device.limits;
    state *own = subject->state = pt_or_abort(calloc(1, sizeof *own));
    if (subject->workload->c.offset)
        return pt_fail(error, PT_REFUSED, "the limit needs aligned arrays");
    const bool on_cores = limits->kind == PT_CPU && !limits->caps_loops;
    const pt_setting setting = pt_limit_setting(limits, strtoul(name, NULL, 10) % PT_LIMIT_SHAPES);
    const unsigned *value = setting.value;
    const size_t unit = value[VECTOR] * sizeof(cl_uint);
    const pt_traffic bytes = pt_workload_traffic(subject->workload);
    own->vectors = (pt_traffic){in_units(bytes.elements, unit), in_units(bytes.values, unit),
                                bytes.flags_read / unit};
    const pt_stream *elements = &own->vectors.elements;
    const size_t longest = pt_max(pt_max(elements->copied, elements->read), elements->filled);
    const size_t tiles =
        pt_max(pt_ceil_div(longest, on_cores ? 4096 : (size_t)value[GROUP] * value[ROWS]), 1);
    own->groups = value[WAVES] && !limits->caps_loops
                      ? pt_min(tiles, (size_t)limits->cores * value[WAVES])
                      : tiles;

    own->groups = limits->kind == PT_ACCELERATOR ? 1 : own->groups;
    return pt_build_stage(&engine->programs, &setting, limits, &own->stage, error);
}

static pt_span words(const pt_workload *w, unsigned which, unsigned copy)
{
    const pt_mirror *array = &w->array[which];
    return (pt_span){array->device,
                     (array->first + copy * array->stride) * array->element_size / sizeof(cl_uint)};
}

/* With `sum`, also gives the xor of the words that were only read. */
static bool move(pt_subject *subject, unsigned copy, cl_uint *sum, pt_error *error)
{
    state *own = subject->state;
    const pt_workload *w = subject->workload;
    const unsigned *value = own->stage.value;
    pt_launcher l = pt_station_launcher(subject->station, &own->stage, &own->workspace, error);
    cl_mem total = pt_scratch(&l, 1, sizeof(cl_uint)).buffer;
    cl_uint before = 0;
    if (sum)
        pt_read(&l, total, &before, sizeof before);
    const pt_stream *elements = &own->vectors.elements;
    const pt_stream *values = &own->vectors.values;
    pt_launch(&l, "move", own->groups, value[GROUP],
              PT_ARGS(words(w, PT_IN, copy), words(w, PT_OUT, 0), words(w, PT_FLAGS, copy),
                      elements->copied, elements->read, elements->filled, own->vectors.flags_read,
                      value[STREAM], total, sum != NULL));
    if (values->copied + values->read + values->filled > 0)
        pt_launch(&l, "move", own->groups, value[GROUP],
                  PT_ARGS(words(w, PT_VALUES_IN, copy), words(w, PT_VALUES_OUT, 0),
                          words(w, PT_FLAGS, 0), values->copied, values->read, values->filled, 0U,
                          value[STREAM], total, sum != NULL));
    if (sum) {
        pt_read(&l, total, sum, sizeof *sum);
        *sum ^= before;
    }
    pt_launcher_release(&l);
    return error->status == PT_OK && pt_cl_ok(error, clFinish(w->queue), "clFinish");
}

static bool run(pt_subject *subject, unsigned copy, pt_error *error)
{
    return move(subject, copy, NULL, error);
}

static cl_uint xor_words(const void *bytes, size_t first, size_t count)
{
    cl_uint sum = 0;
    for (size_t i = first; i < first + count; i++)
        sum ^= ((const cl_uint *)bytes)[i];
    return sum;
}

/* Also takes the words that were only read out of `sum`. */
static bool has_moved(const pt_workload *w, unsigned from, unsigned to, pt_stream vectors,
                      size_t lanes, cl_uint *sum)
{
    const cl_uint *in = pt_workload_host_array(w, from, 0);
    const cl_uint *out = pt_workload_host_array(w, to, 0);
    *sum ^= xor_words(in, vectors.copied * lanes, vectors.read * lanes);
    bool moved = true;
    for (size_t i = 0; i < (vectors.copied + vectors.filled) * lanes; i++)
        moved &= out[i] == (i < vectors.copied * lanes ? in[i] : 0);
    return moved;
}

static bool verify(pt_subject *subject, char **fault, pt_error *error)
{
    const state *own = subject->state;
    pt_workload *w = subject->workload;
    const size_t lanes = own->stage.value[VECTOR];
    const pt_traffic *vectors = &own->vectors;
    cl_uint sum = 0;
    if (!pt_workload_poison(w, true, error) || !move(subject, 0, &sum, error) ||
        !pt_workload_download(w, error))
        return false;
    sum ^= xor_words(pt_workload_host_array(w, PT_FLAGS, 0), 0, vectors->flags_read * lanes);
    if (!has_moved(w, PT_IN, PT_OUT, vectors->elements, lanes, &sum) ||
        !has_moved(w, PT_VALUES_IN, PT_VALUES_OUT, vectors->values, lanes, &sum) || sum != 0)
        *fault = pt_or_abort(strdup("it did not move all the bytes"));
    return true;
}

static void release(pt_subject *subject)
{
    pt_workspace_release(&((state *)subject->state)->workspace);
}

const pt_subject_kind pt_limit_subject = {"limit", prepare, run, verify, .release = release};
