/* Jacobi's iteration for A x = b, from x = 0: a product, a max-norm reduce of the residual, and a
 * correction, until the residual has fallen to `tolerance` times b. */
#include "parts.h"

#include <math.h>
#include <string.h>

// clang-format off
const char pt_jacobi_kernels[] = OPENCL(
KERNEL void clear(global double *x, ulong n)
{
    FOR_EACH (i, n)
        x[i] = 0;
}

KERNEL void subtract(global const double *b, global double *residual, ulong first, ulong rows)
{
    FOR_EACH (i, rows)
        residual[i] = b[first + i] - residual[i];
}

KERNEL void correct(global const double *matrix, global const double *residual, global double *x,
                    ulong first, ulong rows, ulong n)
{
    FOR_EACH (i, rows)
        x[first + i] += residual[i] / matrix[(first + i) * (n + 1)];
});
// clang-format on

/* Why to give up, or NULL. `start` is the first step's residual, which is b. */
static const char *despair(double residual, double start, size_t step, size_t most_steps)
{
    if (!(residual < 1e30 * start) || (step == most_steps && residual >= start))
        return "the iteration diverges; it converges if the diagonal dominates each row";
    return step == most_steps ? "the iteration has not converged; give it more --steps" : NULL;
}

void pt_iterate(const pt_app_call *c, size_t first, size_t rows,
                double (*largest)(const pt_app_call *, double), void (*share)(const pt_app_call *))
{
    cl_mem x = c->out[0];
    cl_mem residual = pt_app_scratch(c, rows + 1, sizeof(double));
    cl_mem one = pt_app_scratch(c, 1, sizeof(double));
    double start = 0;
    pt_for_each(c, "clear", c->n, PT_ARGS(x, c->n));
    for (size_t step = 0;; step++) {
        pt_multiply(c, c->in[0], first, rows, x, residual);
        pt_for_each(c, "subtract", rows, PT_ARGS(c->in[1], residual, first, rows));
        double norm = pt_app_max_norm(c, residual, rows, one);
        norm = largest ? largest(c, norm) : norm;
        start = step == 0 ? norm : start;
        if (c->error->status != PT_OK || (isfinite(norm) && norm <= c->host->tolerance * start))
            return;
        const char *reason = despair(norm, start, step, c->host->steps);
        if (reason) {
            pt_fail(c->error, PT_INVALID, "%s (after %zu steps the residual is %.3g times b)",
                    reason, step, norm / start);
            return;
        }
        pt_for_each(c, "correct", rows, PT_ARGS(c->in[0], residual, x, first, rows, c->n));
        if (share)
            share(c);
    }
}

static void run(const pt_app_call *c)
{
    pt_iterate(c, 0, c->n, NULL, NULL);
}

static double max_norm(const double *x, size_t n)
{
    double norm = 0;
    for (size_t i = 0; i < n; i++)
        norm = fabs(x[i]) > norm || isnan(x[i]) ? fabs(x[i]) : norm;
    return norm;
}

static const double *residual_of(const pt_app_data *d)
{
    double *residual = pt_app_memory(d, d->n * sizeof *residual);
    pt_multiply_serially(d->in[0], d->n, d->n, d->out[0], residual);
    for (size_t i = 0; i < d->n; i++)
        residual[i] = ((const double *)d->in[1])[i] - residual[i];
    return residual;
}

static const char *serial(const pt_app_data *d)
{
    const double *matrix = d->in[0];
    double *x = memset(d->out[0], 0, d->n * sizeof *x);
    const double start = max_norm(d->in[1], d->n);
    for (size_t step = 0;; step++) {
        const double *residual = residual_of(d);
        const double norm = max_norm(residual, d->n);
        if (isfinite(norm) && norm <= d->tolerance * start)
            return NULL;
        if (despair(norm, start, step, d->steps))
            return despair(norm, start, step, d->steps);
        for (size_t i = 0; i < d->n; i++)
            x[i] += residual[i] / matrix[i * (d->n + 1)];
    }
}

/* The slack is for sums that round in another order. */
static const char *judge(const pt_app_data *d)
{
    return max_norm(residual_of(d), d->n) <=
                   (1.01 * d->tolerance + 1e-14) * max_norm(d->in[1], d->n)
               ? NULL
               : "the residual is above the tolerance";
}

static const char *check(const pt_app_data *d)
{
    for (size_t i = 0; i < d->n; i++)
        if (((const double *)d->in[0])[i * (d->n + 1)] == 0)
            return "the matrix has a zero on its diagonal";
    return NULL;
}

static void extents(pt_app_data *d)
{
    d->n = (size_t)sqrt((double)d->n);
}

/* The diagonal is about three times the rest of its row. */
static void generate(const pt_app_data *d, pt_app_form form, pt_random *random)
{
    for (size_t i = 0; i < d->n * d->n; i++)
        ((double *)d->in[0])[i] = pt_fraction(pt_draw(random));
    for (size_t i = 0; i < d->n; i++) {
        ((double *)d->in[0])[i * (d->n + 1)] += 1.5 * (double)d->n;
        ((double *)d->in[1])[i] = pt_fraction(pt_draw(random));
    }
}

const pt_app pt_jacobi = {
    .summary = "solve A x = b by iteration",
    .in = {{"matrix", PT_F64, .shape = "n,n"}, {"b", PT_F64, .shape = "n"}},
    .out = {{"x", PT_F64, .shape = "n"}},
    .steps = 10000,
    .tolerance = 1e-10,
    .extents = extents,
    .generate = generate,
    .check = check,
    .serial = serial,
    .judge = judge,
};

const pt_method pt_jacobi_rows = {
    {PT_METHOD("jacobi", "rows", PT_CLASS_PORTABLE, "a product and a max-norm reduce a step"),
     .params = pt_product_params, .suggest = pt_product_suggest,
     .text = {pt_product_kernels, pt_jacobi_kernels}},
    &pt_jacobi,
    .run = run,
};
