/* A sparse matrix times a vector. The matrix is in compressed rows, as SciPy's data, indices and
 * indptr. A segmented reduce of the products is balanced whatever the rows' lengths; a loop over
 * each row never stores the products. */
#include "app.h"

// clang-format off
static const char kernels[] = OPENCL(
KERNEL void multiply(global const double *data, global const int *indices, global const double *x,
                     global double *products, ulong n)
{
    FOR_EACH (i, n)
        products[i] = data[i] * x[indices[i]];
}

KERNEL void sum_rows(global const double *data, global const int *indices,
                     global const ulong *starts, global const double *x, global double *y, ulong m)
{
    FOR_EACH (row, m) {
        double sum = 0;
        for (ulong i = starts[row]; i < starts[row + 1]; i++)
            sum += data[i] * x[indices[i]];
        y[row] = sum;
    }
});
// clang-format on

static void run_segmented(const pt_app_call *c)
{
    cl_mem products = pt_app_scratch(c, c->n, sizeof(double));
    const pt_segreduce_args rows = {
        PT_F64, PT_ADD, c->n, {products, 0}, {c->out[0], 0}, .offsets = {c->in[2], 0}, c->m};
    pt_for_each(c, "multiply", c->n, PT_ARGS(c->in[0], c->in[1], c->in[3], products, c->n));
    pt_app_ok(c, pt_segreduce(c->engine, c->queue, &rows, NULL));
}

static void run_rows(const pt_app_call *c)
{
    pt_for_each(c, "sum_rows", c->m,
                PT_ARGS(c->in[0], c->in[1], c->in[2], c->in[3], c->out[0], c->m));
}

static const char *check(const pt_app_data *d)
{
    const uint32_t *indices = d->in[1];
    const uint64_t *starts = d->in[2];
    for (size_t i = 0; i < d->n; i++)
        if (indices[i] >= d->k || indices[i] > INT32_MAX)
            return "one of the indices is not an element of x";
    bool ascends = starts[0] == 0 && starts[d->m] == d->n;
    for (size_t row = 0; row < d->m; row++)
        ascends &= starts[row] <= starts[row + 1];
    return ascends ? NULL : "indptr must ascend from 0 to the length of data";
}

static const char *serial(const pt_app_data *d)
{
    const double *data = d->in[0];
    const int32_t *indices = d->in[1];
    const uint64_t *starts = d->in[2];
    const double *x = d->in[3];
    double *y = d->out[0];
    for (size_t row = 0, m = d->m; row < m; row++) {
        double sum = 0;
        for (size_t i = starts[row]; i < starts[row + 1]; i++)
            sum += data[i] * x[indices[i]];
        y[row] = sum;
    }
    return NULL;
}

enum { MEAN_ROW = 16, BAND = 4096 };

static void extents(pt_app_data *d)
{
    d->m = d->k = d->n / MEAN_ROW + 1;
}

static void generate(const pt_app_data *d, pt_app_form form, pt_random *random)
{
    uint64_t *starts = d->in[2];
    for (size_t i = 0; i < d->n; i++) {
        ((double *)d->in[0])[i] = pt_draw_signed(random);
        ((int32_t *)d->in[1])[i] = (int32_t)((i / MEAN_ROW + pt_draw(random) % BAND) % d->k);
    }
    for (size_t row = 0; row < d->m; row++) {
        starts[row] = row ? pt_min(row * MEAN_ROW + pt_draw(random) % (MEAN_ROW + 1), d->n) : 0;
        ((double *)d->in[3])[row] = pt_draw_signed(random);
    }
    starts[d->m] = d->n;
}

static const pt_app csr = {
    .summary = "a sparse matrix times a vector",
    .in = {{"data", PT_F64, .shape = "n"},
           {"indices", PT_I32, .shape = "n"},
           {"indptr", PT_I64, .shape = "m+1"},
           {"x", PT_F64, .shape = "k"}},
    .out = {{"y", PT_F64, .shape = "m"}},
    .scratch = 10,
    .extents = extents,
    .generate = generate,
    .check = check,
    .serial = serial,
};

static pt_problem its_reduce(const pt_problem *problem)
{
    return (pt_problem){PT_SEGREDUCE, .type = PT_F64};
}

const pt_method pt_csr_segreduce = {
    {PT_METHOD("csr", "segreduce", PT_CLASS_PORTABLE, "a segmented reduce of the products"),
     .params = pt_app_params, .suggest = pt_app_suggest, .text = {kernels}, .child = {its_reduce}},
    &csr,
    .run = run_segmented,
};

const pt_method pt_csr_rows = {
    {PT_METHOD("csr", "rows", PT_CLASS_CPU, "a work-item for each block of rows"),
     .params = pt_app_params, .suggest = pt_app_suggest, .text = {kernels}},
    &csr,
    .run = run_rows,
};
