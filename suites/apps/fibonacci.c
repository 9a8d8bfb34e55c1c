/* The second-order recurrence x[i] = a[i] x[i-1] + b[i] x[i-2], modulo 2^64, as a scan of 2 by 2
 * matrices. With all factors 1, the terms are Fibonacci's. */
#include "app.h"

// clang-format off
static const pt_operator matrices = {.size = 4 * sizeof(cl_ulong), .text = OPENCL(
typedef struct { ulong a, b, c, d; } element;

element combine(element f, element g)
{
    const element product = {g.a * f.a + g.b * f.c, g.a * f.b + g.b * f.d,
                             g.c * f.a + g.d * f.c, g.c * f.b + g.d * f.d};
    return product;
}

element companion(int2 factors)
{
    const element matrix = {(long)factors.x, (long)factors.y, 1, 0};
    return matrix;
})};

static const char kernels[] = OPENCL(
KERNEL void take_terms(global const ulong4 *products, global const ulong *start, global ulong *x,
                       ulong n)
{
    FOR_EACH (i, n)
        x[i] = products[i].x * start[1] + products[i].y * start[0];
});
// clang-format on

static void run(const pt_app_call *c)
{
    cl_mem products = pt_app_scratch(c, c->n, matrices.size);
    const pt_scan_args scan = {.count = c->n,
                               {c->in[0], 0},
                               {products, 0},
                               .in_type = PT_U64, /* a row's two factors */
                               .map = "companion(as_int2(x))",
                               .own = &matrices};
    pt_app_ok(c, pt_scan(c->engine, c->queue, &scan, NULL));
    pt_for_each(c, "take_terms", c->n, PT_ARGS(products, c->in[1], c->out[0], c->n));
}

static const char *serial(const pt_app_data *d)
{
    const int32_t(*factor)[2] = d->in[0];
    uint64_t before = ((const uint64_t *)d->in[1])[0];
    uint64_t last = ((const uint64_t *)d->in[1])[1];
    uint64_t *x = d->out[0];
    for (size_t i = 0, n = d->n; i < n; i++) {
        const uint64_t term = (uint64_t)factor[i][0] * last + (uint64_t)factor[i][1] * before;
        before = last;
        x[i] = last = term;
    }
    return NULL;
}

/* An odd b keeps each matrix invertible, so no term is forgotten. */
static void generate(const pt_app_data *d, pt_app_form form, pt_random *random)
{
    int32_t(*factor)[2] = d->in[0];
    uint64_t *start = d->in[1];
    for (size_t i = 0; i < d->n; i++) {
        factor[i][0] = (int32_t)(pt_draw(random) % 9) - 4;
        factor[i][1] = 2 * (int32_t)(pt_draw(random) % 4) - 3;
    }
    start[0] = pt_draw(random);
    start[1] = pt_draw(random) | 1;
}

static const pt_app fibonacci = {
    .summary = "x[i] = a[i] x[i-1] + b[i] x[i-2], modulo 2^64",
    .in = {{"factors", PT_I32, .shape = "n,2"}, {"start", PT_U64, .shape = "2"}},
    .out = {{"x", PT_U64, .shape = "n"}},
    .scratch = 32,
    .generate = generate,
    .serial = serial,
};

static pt_problem its_scan(const pt_problem *problem)
{
    return pt_scan_with(&matrices);
}

const pt_method pt_fibonacci_scan = {
    {PT_METHOD("fibonacci", "scan", PT_CLASS_PORTABLE, "one scan of 2 by 2 matrices"),
     .params = pt_app_params, .suggest = pt_app_suggest, .text = {kernels}, .child = {its_scan}},
    &fibonacci,
    .run = run,
};
