/* A dense matrix times a vector. A work-group takes a block of ROWS rows, so each piece of the
 * vector that it loads serves all of them. */
#include "parts.h"

// clang-format off
const char pt_product_kernels[] = OPENCL(
KERNEL void multiply(global const double *matrix, global const double *x, global double *y,
                     ulong first, ulong rows, ulong n)
{
    local double parts[GROUP];
    const ulong top = get_group_id(0) * ROWS;
    global const double *row[ROWS];
    double4 sum[ROWS];
    UNROLL for (uint r = 0; r < ROWS; r++) {
        row[r] = matrix + (first + LESSER(top + r, rows - 1)) * n;
        sum[r] = 0;
    }
    for (ulong j = 4 * item_id(); j + 4 <= n; j += 4 * GROUP)
        UNROLL for (uint r = 0; r < ROWS; r++)
            sum[r] += LOAD(row[r] + j) * LOAD(x + j);
    UNROLL for (uint r = 0; r < ROWS; r++) {
        double own = sum[r].x + sum[r].y + sum[r].z + sum[r].w;
        for (ulong j = n / 4 * 4 + item_id(); j < n; j += GROUP)
            own += row[r][j] * x[j];
        parts[item_id()] = own;
        for (uint stride = GROUP / 2; stride > 0; stride /= 2) {
            group_barrier();
            if (item_id() < stride)
                parts[item_id()] += parts[item_id() + stride];
        }
        if (item_id() == 0 && top + r < rows)
            y[top + r] = parts[0];
        group_barrier(); /* the next row reuses `parts` */
    }
});
// clang-format on

enum { ROWS = PT_APP_PARAMS };

void pt_multiply(const pt_app_call *c, cl_mem matrix, size_t first, size_t rows, cl_mem x, cl_mem y)
{
    pt_launch(c->launcher, "multiply", pt_ceil_div(rows, c->value[ROWS]), c->value[PT_APP_GROUP],
              PT_ARGS(matrix, x, y, first, rows, c->n));
}

static void run(const pt_app_call *c)
{
    pt_multiply(c, c->in[0], 0, c->m, c->in[1], c->out[0]);
}

/* Sixteen sums are vectors to the compiler, which may not reorder one. */
FOR_EACH_VECTOR_WIDTH static double dot(const double *a, const double *b, size_t n)
{
    double sums[16] = {0};
    double sum = 0;
    size_t j = 0;
    for (; j + 16 <= n; j += 16)
        for (size_t lane = 0; lane < 16; lane++)
            sums[lane] += a[j + lane] * b[j + lane];
    for (; j < n; j++)
        sum += a[j] * b[j];
    for (size_t lane = 0; lane < 16; lane++)
        sum += sums[lane];
    return sum;
}

void pt_multiply_serially(const double *matrix, size_t rows, size_t columns, const double *x,
                          double *y)
{
    for (size_t i = 0; i < rows; i++)
        y[i] = dot(matrix + i * columns, x, columns);
}

static const char *serial(const pt_app_data *d)
{
    pt_multiply_serially(d->in[0], d->m, d->n, d->in[1], d->out[0]);
    return NULL;
}

static void generate(const pt_app_data *d, pt_app_form form, pt_random *random)
{
    for (size_t i = 0; i < d->m * d->n; i++)
        ((double *)d->in[0])[i] = pt_draw_signed(random);
    for (size_t j = 0; j < d->n; j++)
        ((double *)d->in[1])[j] = pt_draw_signed(random);
}

static const pt_app matvec = {
    .summary = "a dense matrix times a vector",
    .in = {{"matrix", PT_F64, .shape = "m,n"}, {"x", PT_F64, .shape = "n"}},
    .out = {{"y", PT_F64, .shape = "m"}},
    .extents = pt_app_square,
    .generate = generate,
    .serial = serial,
};

const pt_param pt_product_params[] = {
    PT_APP_PARAM_ROWS, {"rows", "in a block", "ROWS", {1, 2, 4, 8}, 0}, {0}};

void pt_product_suggest(const pt_limits *limits, const pt_problem *problem, unsigned *value)
{
    pt_app_suggest(limits, problem, value);
    value[ROWS] = 4;
}

const pt_method pt_matvec_rows = {
    {PT_METHOD("matvec", "rows", PT_CLASS_PORTABLE, "a work-group for each block of rows"),
     .params = pt_product_params, .suggest = pt_product_suggest, .text = {pt_product_kernels}},
    &matvec,
    .run = run,
};
