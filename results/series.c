#include "series.h"

#include <math.h>
#include <stdlib.h>

enum { LEAST_PROCESSES = 3 };

/* A series has a column for its own time, and one for each of the host's references. */
enum { OWN, MEMORY, COMPUTE, COLUMNS };

/* Two runs that were not paired differ by more than their processes show: by a share of how far the
 * references moved, since they explain drift only in part, and by a little in any case. */
#define UNEXPLAINED_SHARE 0.15
#define LEAST_DRIFT 0.03

/* How far a time may follow the references, for each step that they take. */
#define MOST_FOLLOWED 1.5

/* ---- Student's t ---- */

/* The chance that |t| is less than sqrt(freedom) tan(angle): Abramowitz and Stegun 26.7.3 and 4. */
static double chance_within(double angle, unsigned freedom)
{
    const unsigned odd = freedom % 2;
    double term = odd ? cos(angle) : 1;
    double sum = 0;
    for (unsigned power = odd; power + 2 <= freedom; power += 2) {
        sum += term;
        term *= cos(angle) * cos(angle) * (power + 1) / (power + 2);
    }
    return odd ? (angle + sin(angle) * sum) / M_PI_2 : sin(angle) * sum;
}

double pt_student_t(double chance, unsigned freedom)
{
    double low = 0;
    double high = M_PI_2;
    for (unsigned step = 0; step < 40; step++)
        *(chance_within((low + high) / 2, freedom) < 1 - 2 * chance ? &low : &high) =
            (low + high) / 2;
    return sqrt(freedom) * tan(low);
}

/* ---- Trimmed means ---- */

typedef struct estimate {
    double mean, variance; /* of the mean */
    unsigned freedom;
    double least, most; /* of the values that were kept */
} estimate;

/* The tenths that are left out at each end. */
typedef struct cuts {
    size_t low, high;
} cuts;

static const cuts evenly = {2, 2};

/* A neighbour only ever slows a process down, and does so to more of them in some runs than in
 * others. */
static const cuts mostly_slow = {1, 4};

/* The variance comes from the Winsorized values (Yuen, "The two-sample trimmed t for unequal
 * population variances"). Sorts the values, which must be some. */
static estimate trim(double *values, size_t count, cuts cut)
{
    qsort(values, count, sizeof *values, pt_compare_doubles);
    const size_t below = count * cut.low / 10;
    const size_t above = count * cut.high / 10;
    const double kept = (double)(count - below - above);
    estimate e = {
        .freedom = (unsigned)kept - 1, .least = values[below], .most = values[count - 1 - above]};
    for (size_t i = below; i < count - above; i++)
        e.mean += values[i] / kept;
    const double centre =
        (e.mean * kept + e.least * (double)below + e.most * (double)above) / (double)count;
    for (size_t i = 0; e.freedom > 0 && i < count; i++)
        e.variance += pow(fmin(fmax(values[i], e.least), e.most) - centre, 2) / (kept * e.freedom);
    return e;
}

static pt_interval interval_of(estimate e, double chance)
{
    const double half = fmin(pt_student_t(chance, e.freedom) * sqrt(e.variance), 100);
    return (pt_interval){exp(e.mean), exp(e.mean - half), exp(e.mean + half)};
}

/* ---- Tables: a row for each process ---- */

typedef struct table {
    double (*rows)[COLUMNS];
    size_t count;
} table;

/* NaN if that process has no samples. */
static double typical_logarithm(const json_t *timed, size_t process)
{
    const json_t *samples = json_array_get(json_object_get(timed, PT_BY_PROCESS), process);
    const size_t count = json_array_size(samples);
    if (count == 0)
        return NAN;
    double *values = pt_or_abort(malloc(count * sizeof *values));
    for (size_t i = 0; i < count; i++)
        values[i] = log(fmax(json_number_value(json_array_get(samples, i)), 1));
    const double mean = trim(values, count, evenly).mean;
    free(values);
    return mean;
}

/* With `less`, each row has that series' own time taken off.  */
static table table_of(pt_series series, const json_t *less)
{
    const json_t *columns[] = {series.timed, json_object_get(series.host, "memory"),
                               json_object_get(series.host, "compute")};
    const size_t processes = json_array_size(json_object_get(series.timed, PT_BY_PROCESS));
    table t = {pt_or_abort(calloc(processes + 1, sizeof *t.rows)), 0};
    for (size_t process = 0; process < processes; process++) {
        double *row = t.rows[t.count];
        for (unsigned c = 0; c < COLUMNS; c++)
            row[c] = typical_logarithm(columns[c], process);
        row[OWN] -= less ? typical_logarithm(less, process) : 0;
        t.count += isnan(row[OWN]) ? 0 : 1;
    }
    return t;
}

static bool has_references(table t)
{
    for (size_t i = 0; i < t.count; i++)
        if (isnan(t.rows[i][MEMORY] + t.rows[i][COMPUTE]))
            return false;
    return true;
}

/* Of a weighted sum of the columns. One without weight is not read. */
static estimate estimate_of(table t, const double weight[COLUMNS], cuts cut)
{
    double *values = pt_or_abort(calloc(t.count, sizeof *values));
    for (size_t i = 0; i < t.count; i++)
        for (unsigned c = 0; c < COLUMNS; c++)
            values[i] += fabs(weight[c]) > 0 ? weight[c] * t.rows[i][c] : 0;
    const estimate e = trim(values, t.count, cut);
    free(values);
    return e;
}

static const double only[COLUMNS][COLUMNS] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};

pt_interval pt_time_interval(const json_t *timed)
{
    const table t = table_of((pt_series){timed, NULL}, NULL);
    const pt_interval time = t.count < LEAST_PROCESSES
                                 ? (pt_interval){0}
                                 : interval_of(estimate_of(t, only[OWN], evenly), 0.025);
    free(t.rows);
    return time;
}

void pt_add_interval(json_t *timed)
{
    const pt_interval time = pt_time_interval(timed);
    if (time.centre > 0 && time.high < 1e18)
        json_object_update_new(json_object_get(timed, "time_ns"),
                               json_pack("{s:I, s:I}", "low", (json_int_t)time.low, "high",
                                         (json_int_t)ceil(time.high)));
}

/* ---- Drift ---- */

/* Adds the products of the columns' deviations within one run. A wild process counts as an ordinary
 * one at the edge. */
static void add_products(double products[COLUMNS][COLUMNS], table t)
{
    estimate e[COLUMNS];
    for (unsigned c = 0; c < COLUMNS; c++)
        e[c] = estimate_of(t, only[c], evenly);
    for (size_t i = 0; i < t.count; i++) {
        double deviation[COLUMNS];
        for (unsigned c = 0; c < COLUMNS; c++) {
            const double reach = e[c].most - e[c].least;
            deviation[c] = fmin(fmax(t.rows[i][c] - e[c].mean, -reach), reach);
        }
        for (unsigned c = 0; c < COLUMNS * COLUMNS; c++)
            products[c / COLUMNS][c % COLUMNS] += deviation[c / COLUMNS] * deviation[c % COLUMNS];
    }
}

/* How much of each reference's movement shows in the time, by least squares within the runs: so a
 * change between them teaches it nothing. No share is negative. */
static void fit_drift(table before, table after, double weight[COLUMNS])
{
    double p[COLUMNS][COLUMNS] = {{0, 0, 0}, {0, 1e-9, 0}, {0, 0, 1e-9}};
    add_products(p, before);
    add_products(p, after);
    double memory = 0;
    double compute = 0;
    for (unsigned step = 0; step < 100; step++) {
        memory = fmax((p[OWN][MEMORY] - compute * p[MEMORY][COMPUTE]) / p[MEMORY][MEMORY], 0);
        compute = fmax((p[OWN][COMPUTE] - memory * p[MEMORY][COMPUTE]) / p[COMPUTE][COMPUTE], 0);
    }
    weight[MEMORY] = -memory / fmax((memory + compute) / MOST_FOLLOWED, 1);
    weight[COMPUTE] = -compute / fmax((memory + compute) / MOST_FOLLOWED, 1);
}

static estimate unpaired_change(table before, table after)
{
    double weight[COLUMNS] = {[OWN] = 1};
    double moved = 0;
    if (has_references(before) && has_references(after)) {
        fit_drift(before, after, weight);
        for (unsigned c = MEMORY; c < COLUMNS; c++)
            moved = fmax(moved, fabs(estimate_of(after, only[c], evenly).mean -
                                     estimate_of(before, only[c], evenly).mean));
    }
    const estimate a = estimate_of(before, weight, mostly_slow);
    const estimate b = estimate_of(after, weight, mostly_slow);
    return (estimate){b.mean - a.mean,
                      a.variance + b.variance + pow(UNEXPLAINED_SHARE * moved, 2) +
                          pow(LEAST_DRIFT, 2),
                      .freedom = a.freedom + b.freedom};
}

pt_interval pt_ratio_interval(pt_series before, pt_series after, bool paired, double chance)
{
    const table a = table_of(before, NULL);
    const table b = table_of(after, paired ? before.timed : NULL);
    pt_interval ratio = {0};
    if (a.count >= LEAST_PROCESSES && b.count >= LEAST_PROCESSES)
        ratio =
            interval_of(paired ? estimate_of(b, only[OWN], evenly) : unpaired_change(a, b), chance);
    free(a.rows);
    free(b.rows);
    return ratio;
}
