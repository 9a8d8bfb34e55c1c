/* The heat equation on a grid whose border is held fixed. In each step a cell becomes the mean of
 * itself and its four neighbours. A work-item takes a strip of whole rows, or a block, which keeps
 * the rows that it reuses in a cache however wide the grid is. */
#include "parts.h"

#include <string.h>

// clang-format off
const char pt_heat_kernels[] = OPENCL(
KERNEL void diffuse(global const double *from, global double *to, ulong m, ulong n, ulong rows,
                    ulong columns, ulong stream)
{
    const ulong across = CEIL_DIV(n, columns);
    FOR_OWN (block, CEIL_DIV(m, rows) * across) {
        const ulong top = block / across * rows;
        const ulong left = block % across * columns;
        const ulong right = LESSER(left + columns, n);
        for (ulong i = top; i < LESSER(top + rows, m); i++) {
            global const double *u = from + i * n;
            const bool is_border = i == 0 || i == m - 1;
            ulong j = left;
            for (; !is_border && j + 4 <= right; j += 4) {
                double4 mean = 0.2 * (LOAD(u + j) + (LOAD(u + j - 1) + LOAD(u + j + 1)) +
                                      (LOAD(u + j - n) + LOAD(u + j + n)));
                if (RARELY(j == 0 || j + 4 == n))
                    mean = (double4)(j == 0 ? u[0] : mean.x, mean.yz, j + 4 == n ? u[n - 1] : mean.w);
                PUT(double, to + i * n + j, mean, stream);
            }
            for (; j < right; j++)
                to[i * n + j] = is_border || j == 0 || j == n - 1 ? u[j]
                    : 0.2 * (u[j] + (u[j - 1] + u[j + 1]) + ((u - n)[j] + u[j + n]));
        }
    }
    finish_streaming();
});
// clang-format on

enum { ROWS = PT_APP_PARAMS, COLUMNS };

/* Streaming pays only where every row starts at a whole vector. */
static void step(const pt_app_call *c, cl_mem from, cl_mem to, size_t m, size_t n, size_t columns)
{
    const size_t rows = c->value[ROWS];
    pt_one_each(c, "diffuse", pt_ceil_div(m, rows) * pt_ceil_div(n, pt_max(columns, 1)),
                PT_ARGS(from, to, m, n, rows, columns, n % 4 == 0 && pt_app_streams(c, 8 * m * n)));
}

void pt_heat_step(const pt_app_call *c, cl_mem from, cl_mem to, size_t rows, size_t columns)
{
    step(c, from, to, rows, columns, c->limits->kind == PT_GPU ? 4 : columns);
}

static void run(const pt_app_call *c, size_t columns)
{
    cl_mem grids[2] = {c->out[0], pt_app_scratch(c, c->m * c->n, sizeof(double))};
    cl_mem from = c->in[0];
    for (size_t left = c->host->steps; left-- > 0; from = grids[left % 2])
        step(c, from, grids[left % 2], c->m, c->n, columns);
}

static void run_strips(const pt_app_call *c)
{
    run(c, c->n);
}

static void run_blocks(const pt_app_call *c)
{
    run(c, c->value[COLUMNS]);
}

FOR_EACH_VECTOR_WIDTH static void step_serially(const double *restrict u, double *restrict to,
                                                size_t m, size_t n)
{
    memcpy(to, u, n * sizeof *u);
    for (size_t row = n; row < (m - 1) * n; row += n) {
        to[row] = u[row];
        for (size_t i = row + 1; i < row + n - 1; i++)
            to[i] = 0.2 * (u[i] + (u[i - 1] + u[i + 1]) + (u[i - n] + u[i + n]));
        to[row + n - 1] = u[row + n - 1];
    }
    memcpy(to + (m - 1) * n, u + (m - 1) * n, n * sizeof *u);
}

static const char *serial(const pt_app_data *d)
{
    double *grids[2] = {d->out[0], pt_app_memory(d, d->m * d->n * sizeof(double))};
    const double *from = d->in[0];
    for (size_t left = d->steps; left-- > 0; from = grids[left % 2])
        step_serially(from, grids[left % 2], d->m, d->n);
    return NULL;
}

static void generate(const pt_app_data *d, pt_app_form form, pt_random *random)
{
    for (size_t i = 0; i < d->m * d->n; i++)
        ((double *)d->in[0])[i] = pt_fraction(pt_draw(random));
}

const pt_app pt_heat = {
    .summary = "steps of the heat equation on a grid with a fixed border",
    .in = {{"grid", PT_F64, .shape = "m,n"}},
    .out = {{"grid", PT_F64, .shape = "m,n"}},
    .steps = 10,
    .scratch = 8,
    .extents = pt_app_square,
    .generate = generate,
    .serial = serial,
};

// clang-format off
#define ROWS_PARAM {"rows", "that a work-item takes", NULL, {1, 4, 16, 64, 256}, 0}
const pt_param pt_strip_params[] = {PT_APP_PARAM_ROWS, ROWS_PARAM, {0}};
static const pt_param block_params[] = {
    PT_APP_PARAM_ROWS, ROWS_PARAM, {"columns", "that it takes", NULL, {4, 64, 512, 2048, 8192}, 0}, {0}};
// clang-format on

void pt_strip_suggest(const pt_limits *limits, const pt_problem *problem, unsigned *value)
{
    pt_app_suggest(limits, problem, value);
    value[ROWS] = limits->kind == PT_GPU ? 4 : 64;
}

static void suggest_blocks(const pt_limits *limits, const pt_problem *problem, unsigned *value)
{
    pt_strip_suggest(limits, problem, value);
    value[COLUMNS] = limits->kind == PT_GPU ? 4 : 2048;
}

const pt_method pt_heat_strips = {
    {PT_METHOD("heat", "strips", PT_CLASS_CPU, "a work-item for each strip of rows"),
     .params = pt_strip_params, .suggest = pt_strip_suggest, .text = {pt_heat_kernels}},
    &pt_heat,
    .run = run_strips,
};

const pt_method pt_heat_blocks = {
    {PT_METHOD("heat", "blocks", PT_CLASS_PORTABLE, "a work-item for each block"),
     .params = block_params, .suggest = suggest_blocks, .text = {pt_heat_kernels}},
    &pt_heat,
    .run = run_blocks,
};
