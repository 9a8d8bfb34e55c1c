/* Solves a[i] x[i-1] + b[i] x[i] + c[i] x[i+1] = d[i] by LU without pivoting, as three scans
 * (Stone's recursive doubling). The pivots u[i] = b[i] - a[i] c[i-1] / u[i-1] are ratios of the
 * entries of a product of 2 by 2 matrices, so any scale of it will do, and each product is scaled
 * to stay near 1. The two substitutions are first-order recurrences. */
#include "parts.h"

#include <math.h>

// clang-format off
static const pt_operator scaled_matrices = {.size = 4 * sizeof(double), .text = OPENCL(
typedef struct { double a, b, c, d; } element;

element combine(element f, element g)
{
    const double4 p = (double4)(g.a * f.a + g.b * f.c, g.a * f.b + g.b * f.d,
                                g.c * f.a + g.d * f.c, g.c * f.b + g.d * f.d);
    const long4 exponent = as_long4(p) & 0x7ff0000000000000;
    const long greatest = max(max(exponent.x, exponent.y), max(exponent.z, exponent.w));
    const double scale = as_double(0x7fe0000000000000 - greatest); /* a power of two is exact */
    const element product = {scale * p.x, scale * p.y, scale * p.z, scale * p.w};
    return product;
})};

static const char kernels[] = OPENCL(
/* What lies outside the matrix counts as 0. */
INLINE double4 row_at(global const double4 *rows, ulong i, ulong n)
{
    return (double4)(i > 0 ? rows[i].x : 0, rows[i].y, i + 1 < n ? rows[i].z : 0, rows[i].w);
}

INLINE double size_of(double4 row)
{
    return fabs(row.x) + fabs(row.y) + fabs(row.z);
}

/* Each row is divided by its size, so that a[i] c[i-1] cannot overflow. */
KERNEL void lift(global const double4 *rows, global double4 *matrices, ulong n)
{
    FOR_EACH (i, n) {
        const double4 row = row_at(rows, i, n);
        const double4 above = row_at(rows, i - (i > 0), n);
        matrices[i] = (double4)(row.y / size_of(row),
                                -row.x / size_of(row) * (above.z / size_of(above)), 1, 0);
    }
}

INLINE double pivot(global const double4 *rows, global const double4 *products, ulong i, ulong n)
{
    return size_of(row_at(rows, i, n)) * (products[i].x / products[i].z);
}

KERNEL void factor(global const double4 *rows, global const double4 *products, global double2 *lu,
                   global double2 *forward, ulong n)
{
    FOR_EACH (i, n) {
        const double l = i > 0 ? rows[i].x / pivot(rows, products, i - 1, n) : 0;
        lu[i] = (double2)(l, pivot(rows, products, i, n));
        forward[i] = (double2)(-l, rows[i].w);
    }
}

KERNEL void turn_back(global const double4 *rows, global const double2 *lu, global const double2 *y,
                      global double2 *backward, ulong n)
{
    FOR_EACH (i, n)
        backward[n - 1 - i] = (double2)(-row_at(rows, i, n).z, y[i].y) / lu[i].y;
}

KERNEL void take_solution(global const double4 *rows, global const double2 *reversed,
                          global double *x, global double *residual, ulong n)
{
    FOR_EACH (i, n) {
        const double4 row = row_at(rows, i, n);
        const ulong j = n - 1 - i;
        x[i] = reversed[j].y;
        residual[i] = (row.x * reversed[j + (i > 0)].y + row.y * x[i] +
                       row.z * reversed[j - (j > 0)].y - row.w) / size_of(row);
    }
});
// clang-format on

/* Of each row's residual, over the row's size and the solution's. */
#define MOST_RESIDUAL 1e-9
static const char unstable[] = "the residual is large: the matrix is singular or needs pivoting";

static void scan(const pt_app_call *c, const pt_operator *own, cl_mem in, cl_mem out)
{
    const pt_scan_args args = {.count = c->n, {in, 0}, {out, 0}, .own = own};
    pt_app_ok(c, pt_scan(c->engine, c->queue, &args, NULL));
}

static void run(const pt_app_call *c)
{
    const size_t n = c->n;
    cl_mem rows = c->in[0];
    cl_mem steps = pt_app_scratch(c, n, scaled_matrices.size);
    cl_mem scanned = pt_app_scratch(c, n, scaled_matrices.size);

    pt_for_each(c, "lift", n, PT_ARGS(rows, steps, n));
    scan(c, &scaled_matrices, steps, scanned);
    pt_for_each(c, "factor", n, PT_ARGS(rows, scanned, c->out[1], steps, n));
    scan(c, &pt_affine_maps, steps, scanned);
    pt_for_each(c, "turn_back", n, PT_ARGS(rows, c->out[1], scanned, steps, n));
    scan(c, &pt_affine_maps, steps, scanned);
    pt_for_each(c, "take_solution", n, PT_ARGS(rows, scanned, c->out[0], steps, n));
    const double size = pt_app_max_norm(c, c->out[0], n, scanned);
    if (!(pt_app_max_norm(c, steps, n, scanned) <= MOST_RESIDUAL * size && isfinite(size)))
        pt_fail(c->error, PT_INVALID, "%s", unstable);
}

static const char *thomas(const pt_app_data *d)
{
    const double(*row)[4] = d->in[0];
    double *x = d->out[0];
    double(*lu)[2] = d->out[1];
    const size_t n = d->n;
    double u = 1;
    double y = 0;
    for (size_t i = 0; i < n; i++) {
        const double l = i > 0 ? row[i][0] / u : 0;
        lu[i][0] = l;
        lu[i][1] = u = i > 0 ? row[i][1] - l * row[i - 1][2] : row[i][1];
        x[i] = y = row[i][3] - l * y;
    }
    x[n - 1] = y /= u;
    for (size_t i = n - 1; i-- > 0;)
        x[i] = y = (x[i] - row[i][2] * y) * (1 / lu[i][1]);
    return isfinite(y) ? NULL : unstable;
}

/* A x must be d, and L U must be A. */
static const char *judge(const pt_app_data *d)
{
    const double(*row)[4] = d->in[0];
    const double *x = d->out[0];
    const double(*lu)[2] = d->out[1];
    double largest = 0;
    for (size_t i = 0; i < d->n; i++)
        largest = fmax(largest, fabs(x[i]));
    for (size_t i = 0; i < d->n; i++) {
        const size_t up = i - (i > 0);
        const double a = i > 0 ? row[i][0] : 0;
        const double c = i + 1 < d->n ? row[i][2] : 0;
        const double most = MOST_RESIDUAL * (fabs(a) + fabs(row[i][1]) + fabs(c));
        if (!(fabs(a * x[up] + row[i][1] * x[i] + c * x[i + (i + 1 < d->n)] - row[i][3]) <=
              most * largest))
            return unstable;
        if (!(fabs(lu[i][0] * lu[up][1] - a) <= most &&
              fabs((i > 0 ? lu[i][0] * row[up][2] : 0) + lu[i][1] - row[i][1]) <= most))
            return "the factors do not multiply to the matrix";
    }
    return NULL;
}

/* A chain is Poisson's equation, in which every row bears on every other. */
static void generate(const pt_app_data *d, pt_app_form form, pt_random *random)
{
    double(*row)[4] = d->in[0];
    for (size_t i = 0; i < d->n; i++) {
        for (unsigned j = 0; j < 4; j++)
            row[i][j] = form == PT_APP_CHAIN && j < 3 ? -1 : pt_draw_signed(random);
        row[i][1] += 3;
    }
}

static const pt_app tridiagonal = {
    .summary = "factor and solve a tridiagonal system",
    .in = {{"rows", PT_F64, .shape = "n,4"}},
    .out = {{"x", PT_F64, .shape = "n"}, {"lu", PT_F64, .shape = "n,2"}},
    .forms = PT_APP_CHAIN,
    .scratch = 64,
    .generate = generate,
    .serial = thomas,
    .judge = judge,
};

static pt_problem its_scan(const pt_problem *problem)
{
    return pt_scan_with(&scaled_matrices);
}

const pt_method pt_tridiagonal_scans = {
    {PT_METHOD("tridiagonal", "scans", PT_CLASS_PORTABLE,
               "a scan of matrices, and two of affine maps"),
     .params = pt_app_params, .suggest = pt_app_suggest, .text = {kernels}, .child = {its_scan}},
    &tridiagonal,
    .run = run,
};
