#include "app.h"

#include "common/shape.h"
#include "launcher.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

void *pt_app_memory(const pt_app_data *d, size_t bytes)
{
    if (d->memory->bytes <= bytes) {
        free(d->memory->start);
        *d->memory = (struct pt_app_memory){pt_or_abort(malloc(bytes + 1)), bytes + 1};
    }
    return d->memory->start;
}

int32_t *pt_draw_order(const pt_app_data *d, size_t count, pt_random *random)
{
    int32_t *order = pt_app_memory(d, count * sizeof *order);
    for (size_t i = 0; i < count; i++) {
        const size_t other = pt_draw(random) % (i + 1);
        order[i] = other < i ? order[other] : 0;
        order[other] = (int32_t)i;
    }
    return order;
}

void pt_app_square(pt_app_data *d)
{
    d->m = (size_t)sqrt((double)d->n);
    d->n /= d->m;
}

bool pt_app_ok(const pt_app_call *c, pt_status status)
{
    if (status != PT_OK)
        pt_fail(c->error, status, "%s", pt_message(c->engine));
    return c->error->status == PT_OK;
}

void pt_app_read(const pt_app_call *c, cl_mem from, size_t index, void *to, size_t size)
{
    memset(to, 0, size);
    if (c->error->status == PT_OK)
        pt_cl_ok(
            c->error,
            clEnqueueReadBuffer(c->queue, from, CL_TRUE, index * size, size, to, 0, NULL, NULL),
            "clEnqueueReadBuffer");
}

void pt_app_write(const pt_app_call *c, cl_mem to, const void *from, size_t bytes)
{
    if (c->error->status == PT_OK)
        pt_cl_ok(c->error,
                 clEnqueueWriteBuffer(c->queue, to, CL_TRUE, 0, bytes, from, 0, NULL, NULL),
                 "clEnqueueWriteBuffer");
}

double pt_app_max_norm(const pt_app_call *c, cl_mem from, size_t count, cl_mem one)
{
    const pt_reduce_args norm = {PT_F64,   PT_MAX,       count,           {from, 0},
                                 {one, 0}, &(double){0}, .map = "fabs(x)"};
    double result = 0;
    pt_app_ok(c, pt_reduce(c->engine, c->queue, &norm, NULL));
    pt_app_read(c, one, 0, &result, sizeof result);
    return result;
}

void pt_one_each(const pt_app_call *c, const char *kernel, size_t count, const pt_arg *args)
{
    const size_t group = c->value[PT_APP_GROUP];
    pt_launch(c->launcher, kernel, pt_ceil_div(count, group), group, args);
}

void pt_for_each(const pt_app_call *c, const char *kernel, size_t count, const pt_arg *args)
{
    pt_one_each(c, kernel, pt_ceil_div(count, c->value[PT_APP_STRETCH]), args);
}

const pt_param pt_app_params[] = {PT_APP_PARAM_ROWS, {0}};

void pt_app_suggest(const pt_limits *limits, const pt_problem *problem, unsigned *value)
{
    value[PT_APP_GROUP] = limits->kind == PT_GPU ? pt_power_within(limits->max_group, 1, 256) : 1;
    value[PT_APP_STRETCH] = limits->kind == PT_GPU ? 1 : 16384;
}

const char *pt_app_refuse(const pt_limits *limits, const pt_problem *problem, const unsigned *value)
{
    if (limits->kind == PT_ACCELERATOR)
        return "applications have no pipelines for an FPGA";
    if (problem->type == PT_F64 && !limits->has_fp64)
        return "the device has no double precision";
    return value[PT_APP_GROUP] > limits->max_group
               ? "the work-group is larger than the device allows"
               : pt_refuse_long_loops(limits);
}
