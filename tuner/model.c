/* The covariance of two points is exp(-d). Each axis adds three weighted terms to d: the gap in
 * rank, whether the values differ at all, and whether only one is a power of two. The weights are
 * fitted to the evidence, so the model learns which axes matter, and which are smooth. */
#include "model.h"

#include "error.h"
#include "results.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { TERMS = 3 };

/* The cost of a step grows with the square of the evidence. Past this, the model stays as it is. */
enum { MOST_POINTS = 400 };

enum { FIT_STEPS = 25, REFIT_AFTER = 4 };
#define FIT_RATE 0.15
#define PRIOR_SPREAD 1.0 /* of the logarithm of a weight */
#define PRIOR_NOISE 0.03

/* The best configs stand out by more than a Gaussian allows, so the model's doubt is scaled up. */
#define DOUBT 3.0

struct pt_model {
    size_t count, axes;
    float *rank, *is_power; /* a row of `count` for each axis that varies */
    size_t *row_of_axis;    /* for each of the space's axes; SIZE_MAX if it does not vary */

    size_t weights; /* TERMS for each axis, and the noise */
    double *log_weight, *prior;

    size_t added, observed, fitted, projected;
    size_t point[MOST_POINTS];
    double speed[MOST_POINTS];
    double factor[MOST_POINTS][MOST_POINTS]; /* L, where L L' is the added points' covariance */
    float *projection; /* a row for each added point: inverse(L) times the covariances with all
                          points */
};

static void *zeroed(size_t count, size_t size)
{
    return pt_or_abort(calloc(count + 1, size));
}

static void add_axis(pt_model *m, pt_space space, size_t axis)
{
    double *values = zeroed(space.count, sizeof *values);
    for (size_t i = 0; i < space.count; i++)
        values[i] = space.value[i * space.axes + axis];
    qsort(values, space.count, sizeof *values, pt_compare_doubles);
    size_t distinct = 0;
    for (size_t i = 0; i < space.count; i++)
        if (distinct == 0 || values[i] != values[distinct - 1])
            values[distinct++] = values[i];
    m->row_of_axis[axis] = distinct > 1 ? m->axes++ : SIZE_MAX;
    for (size_t i = 0; distinct > 1 && i < space.count; i++) {
        const double *value = &space.value[i * space.axes + axis];
        const double *found = bsearch(value, values, distinct, sizeof *values, pt_compare_doubles);
        const size_t at = m->row_of_axis[axis] * space.count + i;
        m->rank[at] = (float)(found - values) / (float)(distinct - 1);
        m->is_power[at] = pt_is_power_of_two(*value);
    }
    free(values);
}

pt_model *pt_model_create(pt_space space)
{
    pt_model *m = zeroed(0, sizeof *m);
    m->count = space.count;
    m->rank = zeroed(space.count * space.axes, sizeof(float));
    m->is_power = zeroed(space.count * space.axes, sizeof(float));
    m->row_of_axis = zeroed(space.axes, sizeof(size_t));
    m->projection = zeroed(space.count * MOST_POINTS, sizeof(float));
    for (size_t axis = 0; axis < space.axes; axis++)
        add_axis(m, space, axis);

    static const double typical[TERMS] = {3.0, 0.7, 2.0}; /* shared out among the axes */
    m->weights = TERMS * m->axes + 1;
    m->prior = zeroed(m->weights, sizeof(double));
    m->log_weight = zeroed(m->weights, sizeof(double));
    for (size_t w = 0; w < m->weights; w++)
        m->log_weight[w] = m->prior[w] =
            log(w + 1 < m->weights ? typical[w % TERMS] / (double)m->axes : PRIOR_NOISE);
    return m;
}

void pt_model_destroy(pt_model *model)
{
    if (!model)
        return;
    free(model->rank);
    free(model->is_power);
    free(model->row_of_axis);
    free(model->projection);
    free(model->prior);
    free(model->log_weight);
    free(model);
}

double pt_model_gap(const pt_model *model, size_t axis, size_t a, size_t b)
{
    const size_t row = model->row_of_axis[axis];
    return row == SIZE_MAX
               ? 0
               : fabsf(model->rank[row * model->count + a] - model->rank[row * model->count + b]);
}

void pt_model_add(pt_model *model, size_t point)
{
    if (model->added < MOST_POINTS)
        model->point[model->added++] = point;
}

void pt_model_observe(pt_model *model, double speed)
{
    if (model->observed < model->added)
        model->speed[model->observed++] = speed;
}

/* ---- Linear algebra on the added points ---- */

static void find_terms(const pt_model *m, size_t a, size_t b, double *terms)
{
    for (size_t axis = 0; axis < m->axes; axis++, terms += TERMS) {
        const size_t row = axis * m->count;
        terms[0] = fabsf(m->rank[row + a] - m->rank[row + b]);
        terms[1] = terms[0] > 0;
        terms[2] = fabsf(m->is_power[row + a] - m->is_power[row + b]);
    }
}

static double dot(const double *a, const double *b, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

/* Weights, and room for one pair's terms. */
typedef struct kernel {
    double *weight, *terms;
} kernel;

static kernel open_kernel(const pt_model *m)
{
    const kernel k = {zeroed(m->weights, sizeof(double)), zeroed(m->weights, sizeof(double))};
    for (size_t w = 0; w < m->weights; w++)
        k.weight[w] = exp(m->log_weight[w]);
    return k;
}

static void close_kernel(kernel k)
{
    free(k.weight);
    free(k.terms);
}

static double covariance(const pt_model *m, kernel k, size_t i, size_t j)
{
    find_terms(m, m->point[i], m->point[j], k.terms);
    return exp(-dot(k.weight, k.terms, m->weights - 1));
}

/* Row `i` of the Cholesky factor, from the rows above it. */
static void extend_factor(pt_model *m, kernel k, size_t i)
{
    double *row = m->factor[i];
    for (size_t j = 0; j < i; j++)
        row[j] = (covariance(m, k, i, j) - dot(row, m->factor[j], j)) / m->factor[j][j];
    row[i] = sqrt(fmax(1 + k.weight[m->weights - 1] - dot(row, row, i), 1e-9));
}

/* The observed speeds, standardised. Returns the greatest. */
static double standardise(const pt_model *m, double *scores)
{
    const double n = (double)m->observed;
    double mean = 0;
    double variance = 0;
    double best = -INFINITY;
    for (size_t i = 0; i < m->observed; i++)
        mean += m->speed[i] / n;
    for (size_t i = 0; i < m->observed; i++)
        variance += (m->speed[i] - mean) * (m->speed[i] - mean) / n;
    for (size_t i = 0; i < m->observed; i++) {
        scores[i] = variance > 0 ? (m->speed[i] - mean) / sqrt(variance) : 0;
        best = fmax(best, scores[i]);
    }
    return best;
}

/* Replaces `x`, whose entries before `first` are 0, with inverse(L) x. */
static void solve(const pt_model *m, double *x, size_t first)
{
    for (size_t i = first; i < m->observed; i++)
        x[i] = (x[i] - dot(m->factor[i] + first, x + first, i - first)) / m->factor[i][i];
}

/* ---- Fitting the weights ---- */

/* Of the log likelihood, by the logarithm of each weight (Rasmussen and Williams, equation 5.9). */
static void find_gradient(pt_model *m, double *columns, double *gradient)
{
    const size_t n = m->observed;
    const kernel k = open_kernel(m);
    double whitened[MOST_POINTS];
    double alpha[MOST_POINTS];
    for (size_t i = 0; i < n; i++)
        extend_factor(m, k, i);
    standardise(m, whitened);
    solve(m, whitened, 0);
    memset(columns, 0, n * n * sizeof *columns);
    for (size_t i = 0; i < n; i++) { /* row i of `columns` is column i of inverse(L) */
        columns[i * n + i] = 1;
        solve(m, columns + i * n, i);
        alpha[i] = dot(columns + i * n + i, whitened + i, n - i);
    }
    memset(gradient, 0, m->weights * sizeof *gradient);
    for (size_t i = 0; i < n; i++) {
        for (size_t j = 0; j <= i; j++) {
            const double surprise =
                alpha[i] * alpha[j] - dot(columns + i * n + i, columns + j * n + i, n - i);
            const double slope = -surprise * covariance(m, k, i, j);
            for (size_t w = 0; w + 1 < m->weights; w++)
                gradient[w] += slope * k.terms[w] * k.weight[w];
            if (i == j)
                gradient[m->weights - 1] += surprise * k.weight[m->weights - 1] / 2;
        }
    }
    close_kernel(k);
}

/* Climbs likelihood times prior by Rprop, in which each weight has a step of its own. */
static void fit(pt_model *m)
{
    double *columns = zeroed(m->observed * m->observed, sizeof(double));
    double *gradient = zeroed(m->weights, sizeof(double));
    double *step = zeroed(m->weights, sizeof(double));
    for (unsigned round = 0; round < FIT_STEPS; round++) {
        find_gradient(m, columns, gradient);
        for (size_t w = 0; w < m->weights; w++) {
            const double slope =
                gradient[w] - (m->log_weight[w] - m->prior[w]) / (PRIOR_SPREAD * PRIOR_SPREAD);
            const double size =
                round == 0 ? FIT_RATE : fabs(step[w]) * (slope * step[w] > 0 ? 1.2 : 0.5);
            step[w] = copysign(fmin(size, 1), slope);
            m->log_weight[w] += step[w];
        }
    }
    free(columns);
    free(gradient);
    free(step);
    m->fitted = m->observed;
    m->projected = 0;
}

/* ---- Predicting ---- */

static void project(pt_model *m, kernel k, size_t i)
{
    float *row = m->projection + i * m->count;
    memset(row, 0, m->count * sizeof *row);
    for (size_t axis = 0; axis < m->axes; axis++) {
        const float *rank = m->rank + axis * m->count;
        const float *is_power = m->is_power + axis * m->count;
        const float own_rank = rank[m->point[i]];
        const float own_power = is_power[m->point[i]];
        const float weight[TERMS] = {(float)k.weight[TERMS * axis],
                                     (float)k.weight[TERMS * axis + 1],
                                     (float)k.weight[TERMS * axis + 2]};
        for (size_t p = 0; p < m->count; p++)
            row[p] += weight[0] * fabsf(rank[p] - own_rank) +
                      (rank[p] != own_rank ? weight[1] : 0) +
                      weight[2] * fabsf(is_power[p] - own_power);
    }
    for (size_t p = 0; p < m->count; p++)
        row[p] = expf(-row[p]);
    for (size_t j = 0; j < i; j++) {
        const float *above = m->projection + j * m->count;
        const float share = (float)m->factor[i][j];
        for (size_t p = 0; p < m->count; p++)
            row[p] -= share * above[p];
    }
    for (size_t p = 0; p < m->count; p++)
        row[p] /= (float)m->factor[i][i];
}

static double expected_improvement(double gain, double variance)
{
    const double spread = sqrt(fmax(variance, 1e-9));
    const double z = gain / spread;
    return gain * erfc(-z / M_SQRT2) / 2 + spread * exp(-z * z / 2) / sqrt(2 * M_PI);
}

size_t pt_model_most_promising(pt_model *model, const bool *closed)
{
    pt_model *m = model;
    if (m->observed >= m->fitted + REFIT_AFTER + m->fitted / 10)
        fit(m);
    const kernel k = open_kernel(m);
    for (; m->projected < m->added; m->projected++) {
        extend_factor(m, k, m->projected);
        project(m, k, m->projected);
    }
    close_kernel(k);

    double whitened[MOST_POINTS] = {0}; /* a point that is not yet observed is taken at its mean */
    const double best = standardise(m, whitened);
    solve(m, whitened, 0);
    float *mean = zeroed(m->count, sizeof(float));
    float *explained = zeroed(m->count, sizeof(float));
    for (size_t i = 0; i < m->added; i++) {
        const float *row = m->projection + i * m->count;
        const float score = (float)whitened[i];
        for (size_t p = 0; p < m->count; p++) {
            mean[p] += score * row[p];
            explained[p] += row[p] * row[p];
        }
    }
    size_t chosen = SIZE_MAX;
    double highest = -INFINITY;
    for (size_t p = 0; p < m->count; p++) {
        const double promise =
            closed[p] ? -INFINITY
                      : expected_improvement(mean[p] - best, DOUBT * (1 - explained[p]));
        if (promise > highest) {
            highest = promise;
            chosen = p;
        }
    }
    free(mean);
    free(explained);
    return chosen;
}
