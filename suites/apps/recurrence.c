/* The first-order recurrence x[i] = a[i] x[i-1] + b[i], from x[-1] = 0. Each step is an affine map,
 * and maps compose associatively, so a scan gives every term. */
#include "parts.h"

#include <math.h>

// clang-format off
static const char affine[] = OPENCL(
typedef struct { double a, b; } element;

element combine(element f, element g)
{
    const element both = {g.a * f.a, g.a * f.b + g.b};
    return both;
});

static const char kernels[] = OPENCL(
KERNEL void take_terms(global const element *maps, global double *x, ulong n)
{
    FOR_EACH (i, n)
        x[i] = maps[i].b;
}

/* Four steps as one shorten the chain that each term waits on. */
INLINE element four_steps(global const element *step)
{
    return combine(combine(step[0], step[1]), combine(step[2], step[3]));
}

KERNEL void compose_blocks(global const element *steps, global element *maps, ulong n, ulong length)
{
    FOR_OWN (block, CEIL_DIV(n, length)) {
        const ulong end = LESSER((block + 1) * length, n);
        element map = {1, 0};
        ulong i = block * length;
        for (; i + 4 <= end; i += 4)
            map = combine(map, four_steps(steps + i));
        for (; i < end; i++)
            map = combine(map, steps[i]);
        maps[block] = map;
    }
}

KERNEL void run_blocks(global const element *steps, global const element *maps, global double *x,
                       ulong n, ulong length, ulong stream)
{
    FOR_OWN (block, CEIL_DIV(n, length)) {
        const ulong end = LESSER((block + 1) * length, n);
        element term = {0, block > 0 ? maps[block - 1].b : 0};
        ulong i = block * length;
        for (; i + 4 <= end; i += 4) {
            const element first = combine(term, steps[i]);
            const element second = combine(first, steps[i + 1]);
            term = combine(term, four_steps(steps + i));
            PUT(double, x + i, (double4)(first.b, second.b, combine(second, steps[i + 2]).b, term.b),
                stream);
        }
        for (; i < end; i++)
            x[i] = (term = combine(term, steps[i])).b;
    }
    finish_streaming();
});
// clang-format on

const pt_operator pt_affine_maps = {affine, .size = 2 * sizeof(double)};

static const char overflow[] = "the terms, or the products of their factors, are not finite";

static cl_mem compose(const pt_app_call *c, cl_mem maps, size_t count)
{
    cl_mem composed = pt_app_scratch(c, count, pt_affine_maps.size);
    const pt_scan_args scan = {.count = count, {maps, 0}, {composed, 0}, .own = &pt_affine_maps};
    pt_app_ok(c, pt_scan(c->engine, c->queue, &scan, NULL));
    return composed;
}

/* What is not finite stays so to the end. */
static void check_last(const pt_app_call *c)
{
    double last = 0;
    pt_app_read(c, c->out[0], c->n - 1, &last, sizeof last);
    if (!isfinite(last))
        pt_fail(c->error, PT_INVALID, "%s", overflow);
}

static void run_as_one_scan(const pt_app_call *c)
{
    pt_for_each(c, "take_terms", c->n, PT_ARGS(compose(c, c->in[0], c->n), c->out[0], c->n));
    check_last(c);
}

enum { LENGTH = PT_APP_PARAMS };

static void run_in_blocks(const pt_app_call *c)
{
    const size_t length = c->value[LENGTH];
    const size_t blocks = pt_ceil_div(c->n, length);
    cl_mem maps = pt_app_scratch(c, blocks, pt_affine_maps.size);
    pt_one_each(c, "compose_blocks", blocks, PT_ARGS(c->in[0], maps, c->n, length));
    maps = compose(c, maps, blocks);
    pt_one_each(c, "run_blocks", blocks,
                PT_ARGS(c->in[0], maps, c->out[0], c->n, length, pt_app_streams(c, 16 * c->n)));
    check_last(c);
}

static const char *serial(const pt_app_data *d)
{
    const double(*step)[2] = d->in[0];
    double *x = d->out[0];
    double term = 0;
    for (size_t i = 0, n = d->n; i < n; i++)
        x[i] = term = step[i][0] * term + step[i][1];
    return isfinite(term) ? NULL : overflow;
}

/* Factors near 1 in size keep early terms in late ones, so a lost carry shows. */
static void generate(const pt_app_data *d, pt_app_form form, pt_random *random)
{
    double(*step)[2] = d->in[0];
    for (size_t i = 0; i < d->n; i++) {
        const double drawn = pt_draw_signed(random);
        step[i][0] = copysign(1, drawn) - drawn / 65536;
        step[i][1] = pt_draw_signed(random);
    }
}

static const pt_app recurrence = {
    .summary = "x[i] = a[i] x[i-1] + b[i]",
    .in = {{"steps", PT_F64, .shape = "n,2"}},
    .out = {{"x", PT_F64, .shape = "n"}},
    .scratch = 16,
    .generate = generate,
    .serial = serial,
};

static pt_problem its_scan(const pt_problem *problem)
{
    return pt_scan_with(&pt_affine_maps);
}

const pt_method pt_recurrence_scan = {
    {PT_METHOD("recurrence", "scan", PT_CLASS_PORTABLE, "one scan of affine maps"),
     .params = pt_app_params, .suggest = pt_app_suggest, .text = {affine, kernels},
     .child = {its_scan}},
    &recurrence,
    .run = run_as_one_scan,
};

static const pt_param params[] = {
    PT_APP_PARAM_ROWS,
    {"length", "of a block", NULL, {16, 256, 1024, 4096, 16384}, PT_SPANS_TILE},
    {0}};

static void suggest(const pt_limits *limits, const pt_problem *problem, unsigned *value)
{
    pt_app_suggest(limits, problem, value);
    value[LENGTH] = 4096;
}

const pt_method pt_recurrence_blocks = {
    {PT_METHOD("recurrence", "blocks", PT_CLASS_CPU,
               "a scan of each block's map, which moves less"),
     .params = params, .suggest = suggest, .text = {affine, kernels}},
    &recurrence,
    .run = run_in_blocks,
};
