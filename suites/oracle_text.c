#include "oracle_text.h"

#include "element.h"
#include "instruments.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Short enough for a display's watchdog, and for a device that caps loops. */
enum { STEPS_A_LAUNCH = 1 << 12 };

const pt_variant pt_oracle_kernels = {.name = "oracle",
                                      .class = PT_CLASS_PORTABLE,
                                      .source = "oracle/text.cl",
                                      .params = PT_NO_PARAMS};

typedef struct session {
    pt_stage stage;
    pt_workspace workspace;
    pt_launcher l;
} session;

static void open_session(session *s, const pt_station *station, const pt_problem *problem,
                         pt_error *error)
{
    pt_engine *engine = station->engine;
    *s = (session){0};
    pt_build_stage(&engine->programs, &(pt_setting){&pt_oracle_kernels, .problem = *problem},
                   &engine->device.limits, &s->stage, error);
    s->l = pt_station_launcher(station, &s->stage, &s->workspace, error);
}

static cl_mem upload(session *s, const void *data, size_t bytes)
{
    cl_mem buffer = pt_scratch(&s->l, bytes, 1).buffer;
    if (buffer && data && bytes)
        pt_cl_ok(s->l.error,
                 clEnqueueWriteBuffer(s->l.queue, buffer, CL_TRUE, 0, bytes, data, 0, NULL, NULL),
                 "clEnqueueWriteBuffer");
    return buffer;
}

/* Returns the start of the buffer, on the host. */
static char *close_session(session *s, cl_mem result, size_t bytes)
{
    char *data = pt_calloc(s->l.error, bytes, 1);
    if (data && bytes)
        pt_read(&s->l, result, data, bytes);
    pt_launcher_release(&s->l);
    pt_workspace_release(&s->workspace);
    return data;
}

void *pt_oracle_evaluate(const pt_station *station, pt_operands *operands, pt_span in,
                         pt_error *error)
{
    pt_problem *problem = &operands->problem;
    const size_t count = operands->count;
    const size_t bytes = count * (problem->predicate ? 1 : pt_element_size(problem));
    session s;
    open_session(&s, station, problem, error);
    cl_mem out = upload(&s, NULL, bytes);
    for (size_t begin = 0; begin < count; begin += STEPS_A_LAUNCH)
        pt_launch(&s.l, "evaluate", 1, 1,
                  PT_ARGS(in, out, begin, pt_min(begin + STEPS_A_LAUNCH, count)));
    void *evaluated = close_session(&s, out, bytes);
    if (problem->predicate)
        operands->flags = evaluated;
    else
        operands->in = evaluated;
    return evaluated;
}

static uint8_t *find_heads(const pt_operands *o, pt_error *error)
{
    uint8_t *heads = pt_calloc(error, o->count + 1, 1);
    if (heads && o->flags)
        memcpy(heads, o->flags, o->count);
    for (size_t segment = 0; heads && o->offsets && segment < o->segments; segment++)
        heads[o->offsets[segment]] = true;
    if (heads)
        heads[o->count] = true;
    return heads;
}

/* Every output is one of the running folds, or the initial value. */
static void pick_outputs(pt_operands *o, const char *folds, const uint8_t *heads,
                         const pt_element *initial)
{
    const pt_problem *problem = &o->problem;
    const size_t size = pt_element_size(problem);
    const size_t count = o->count;
    pt_element seed = *initial;
    if (!problem->fields)
        pt_store_bits(&seed, size, 0, initial->word[0]);
    char *out = o->out;
    if (problem->primitive == PT_REDUCE)
        memcpy(out, count ? folds + (count - 1) * size : (char *)&seed, size);
    for (size_t s = 0; o->offsets && s < o->segments; s++)
        memcpy(out + s * size,
               o->offsets[s] < o->offsets[s + 1] ? folds + (o->offsets[s + 1] - 1) * size
                                                 : (char *)&seed,
               size);
    for (size_t i = 0; problem->primitive == PT_SEGREDUCE && i < count; i++)
        if (heads[i + 1])
            memcpy(out + (*o->kept)++ * size, folds + i * size, size);
    for (size_t i = 0; pt_primitives[problem->primitive].scans && i < count; i++) {
        const bool is_first = problem->reverse ? i == count - 1 : i == 0 || heads[i];
        const size_t from = !problem->exclusive ? i : problem->reverse ? i + 1 : i - 1;
        memcpy(out + i * size, problem->exclusive && is_first ? (char *)&seed : folds + from * size,
               size);
    }
}

bool pt_oracle_solve_own(const pt_station *station, pt_operands *operands,
                         const pt_element *initial, pt_error *error)
{
    const pt_problem *problem = &operands->problem;
    const size_t count = operands->count;
    const size_t bytes = count * pt_element_size(problem);
    uint8_t *heads = find_heads(operands, error);
    session s;
    open_session(&s, station, problem, error);
    cl_mem elements = upload(&s, operands->in, bytes);
    cl_mem device_heads = upload(&s, heads, count);
    cl_mem seed = operands->seeded ? upload(&s, initial, sizeof *initial) : NULL;
    for (size_t begin = 0; begin < count; begin += STEPS_A_LAUNCH)
        pt_launch(&s.l, "fold", 1, 1,
                  PT_ARGS(elements, device_heads, seed, count, begin,
                          pt_min(begin + STEPS_A_LAUNCH, count)));
    char *folds = close_session(&s, elements, bytes);
    const pt_type_info *type = &pt_types[problem->type];
    for (size_t i = 0; error->status == PT_OK && type->kind == 'f' && i < bytes / type->size; i++) {
        const double magnitude =
            fabs(pt_float_of(problem->type, pt_load_bits(folds, type->size, i)));
        operands->scale = isfinite(magnitude) ? fmax(operands->scale, magnitude) : operands->scale;
    }
    if (error->status == PT_OK && folds)
        pick_outputs(operands, folds, heads, initial);
    free(folds);
    free(heads);
    return error->status == PT_OK;
}
