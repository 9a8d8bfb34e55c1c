/* What one application lends to another. A method that calls a part has that part's kernels in its
 * text, and its parameters. */
#ifndef PT_PARTS_H
#define PT_PARTS_H

#include "app.h"

/* ---- recurrence.c: x -> a x + b, as two doubles ---- */

extern const pt_operator pt_affine_maps;

/* ---- list.c ---- */

extern const char pt_list_kernels[];
extern const pt_param pt_list_params[];
void pt_list_suggest(const pt_limits *limits, const pt_problem *problem, unsigned *value);

/* Gives each node its distances from the head and to the tail, as a uint2. With `values`, also the
 * sums from the head and to the tail, as a long2. No two links may lead to one node. */
void pt_rank_list(const pt_app_call *c, cl_mem next, size_t count, cl_mem ranks, cl_mem values,
                  cl_mem sums);

#define PT_HAS_A_CYCLE "some of the links form a cycle"

/* ---- matvec.c ---- */

extern const char pt_product_kernels[];
extern const pt_param pt_product_params[];
void pt_product_suggest(const pt_limits *limits, const pt_problem *problem, unsigned *value);

/* y[i] is row first + i of the matrix, times x. */
void pt_multiply(const pt_app_call *c, cl_mem matrix, size_t first, size_t rows, cl_mem x,
                 cl_mem y);
void pt_multiply_serially(const double *matrix, size_t rows, size_t columns, const double *x,
                          double *y);

/* ---- jacobi.c ---- */

extern const pt_app pt_jacobi;
extern const char pt_jacobi_kernels[];

/* Works on some of the rows. Where others do the rest, `largest` gives the greatest of everyone's
 * numbers and of their errors, and `share` passes each one's part of x to all. */
void pt_iterate(const pt_app_call *c, size_t first, size_t rows,
                double (*largest)(const pt_app_call *, double), void (*share)(const pt_app_call *));

/* ---- heat.c ---- */

extern const pt_app pt_heat;
extern const char pt_heat_kernels[];
extern const pt_param pt_strip_params[];
void pt_strip_suggest(const pt_limits *limits, const pt_problem *problem, unsigned *value);

/* One step in strips. The grid's border stays as it is. */
void pt_heat_step(const pt_app_call *c, cl_mem from, cl_mem to, size_t rows, size_t columns);

#endif
