#include "rounds.h"

#include "clock.h"
#include "results.h"
#include "series.h"

#include <stdlib.h>

/* The stopping rule: after LEAST_ROUNDS, stop when every 95% interval is within PRECISION of its
 * centre, or when another round would pass the budget. */
enum { LEAST_ROUNDS = 8, MOST_ROUNDS = 1000 };
#define PRECISION 0.01

/* A build takes as long as several cases, and varies less. */
enum { BUILD_EVERY = 3 };

/* Adds one process's samples to `whole`. A process that has none leaves its place empty. */
static void add_process(json_t *whole, const json_t *part)
{
    if (!json_object_get(whole, PT_BY_PROCESS))
        json_object_set_new(whole, PT_BY_PROCESS, json_array());
    json_t *samples = json_object_get(part, "samples_ns");
    json_array_append_new(json_object_get(whole, PT_BY_PROCESS),
                          samples ? json_copy(samples) : json_array());
}

/* A result that fails in any process has failed. */
static void add_round(json_t *whole, json_t *part, bool with_limit)
{
    if (pt_verdict_of(whole) != PT_PASSED)
        return;
    if (pt_verdict_of(part) != PT_PASSED) {
        json_object_clear(whole);
        json_object_update(whole, part);
        return;
    }
    add_process(whole, part);
    if (with_limit)
        add_process(json_object_get(whole, "limit"), json_object_get(part, "limit"));
    const char *name = NULL;
    json_t *reference = NULL;
    json_object_foreach (json_object_get(whole, "host"), name, reference)
        add_process(reference, json_object_get(json_object_get(part, "host"), name));
}

typedef struct progress {
    const pt_suite *suite;
    json_t *rows;   /* an array for each item */
    json_t *device; /* gets the gauges */
    pt_baton *baton;
    double spent_ns; /* not counting the other side's turns */
} progress;

static bool gauge(const pt_benchmark *b, progress *p, size_t round, pt_error *error)
{
    json_t *gauges = pt_benchmark_driver(b, round % BUILD_EVERY == 1, error);
    const char *name = NULL;
    json_t *part = NULL;
    json_object_foreach (gauges, name, part) {
        if (!json_object_get(p->device, name))
            json_object_set(p->device, name, part);
        add_round(json_object_get(p->device, name), part, false);
    }
    json_decref(gauges);
    return gauges;
}

/* The limit is followed through the rounds at the largest size that only reads, and the largest
 * that copies. */
static bool follows_limit(const pt_suite *suite, const pt_item *item)
{
    for (const pt_item *other = suite->items; other < suite->items + suite->count; other++)
        if (!other->c.problem.application &&
            (pt_family(&other->c.problem) == PT_REDUCE) ==
                (pt_family(&item->c.problem) == PT_REDUCE) &&
            (other->c.size > item->c.size || (other->c.size == item->c.size && other < item)))
            return false;
    return true;
}

static bool measure_item(const pt_benchmark *b, progress *p, size_t i, pt_error *error)
{
    const json_t *whole = json_array_get(p->rows, i);
    const bool follows = follows_limit(p->suite, &p->suite->items[i]);
    pt_benchmark own = *b;
    own.with_limit = follows || !whole;
    json_t *rows = pt_benchmark_item(&own, &p->suite->items[i], whole, error);
    if (rows && !whole)
        json_array_append(p->rows, rows);
    for (size_t r = 0; r < json_array_size(rows); r++)
        add_round(json_array_get(whole ? whole : rows, r), json_array_get(rows, r), follows);
    json_decref(rows);
    return rows;
}

static bool run_round(const pt_benchmark *b, progress *p, size_t round, pt_error *error)
{
    bool going = true;
    for (size_t i = 0; going && i <= p->suite->count && pt_baton_may_start_case(p->baton); i++) {
        const double start = pt_now_ns();
        going = i < p->suite->count ? measure_item(b, p, i, error) : gauge(b, p, round, error);
        if (i == p->suite->count)
            pt_worker_stop(b->worker);
        p->spent_ns += pt_now_ns() - start;
    }
    return going;
}

static json_t *flatten(const json_t *arrays)
{
    json_t *all = json_array();
    for (size_t i = 0; i < json_array_size(arrays); i++)
        json_array_extend(all, json_array_get(arrays, i));
    return all;
}

static bool are_precise(const json_t *rows)
{
    bool precise = true;
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const pt_interval time = pt_time_interval(json_array_get(rows, i));
        precise &= time.high <= time.centre * (1 + PRECISION);
    }
    return precise;
}

/* Why no more rounds are needed, or NULL. */
static const char *reason_to_stop(const pt_sampling *rounds, const progress *p, size_t done,
                                  double round_ns)
{
    if (rounds->processes || done == MOST_ROUNDS)
        return done < (rounds->processes ? rounds->processes : MOST_ROUNDS) ? NULL : "count";
    if (done < LEAST_ROUNDS)
        return NULL;
    json_t *rows = flatten(p->rows);
    const bool precise = are_precise(rows);
    json_decref(rows);
    return precise                                           ? "precision"
           : p->spent_ns + round_ns > 1e9 * rounds->budget_s ? "budget"
                                                             : NULL;
}

/* Replaces the first process's summary with that of them all. */
static void sum_up(json_t *timed, bool keeps_samples)
{
    const json_t *by_process = json_object_get(timed, PT_BY_PROCESS);
    if (by_process) {
        json_object_set_new(timed, "samples_ns", flatten(by_process));
        pt_add_times(timed);
        pt_add_interval(timed);
    }
    if (!keeps_samples)
        json_object_del(timed, "samples_ns");
}

static void sum_up_all(json_t *row, bool keeps_samples)
{
    json_t *limit = json_object_get(row, "limit");
    sum_up(row, keeps_samples);
    sum_up(limit, false);
    if (json_object_get(limit, PT_BY_PROCESS) && pt_median_of(limit) > 0 && pt_median_of(row) > 0)
        json_object_set_new(row, "limit_fraction",
                            json_real(pt_median_of(limit) / pt_median_of(row)));
    const char *name = NULL;
    json_t *reference = NULL;
    json_object_foreach (json_object_get(row, "host"), name, reference)
        sum_up(reference, false);
}

json_t *pt_benchmark_in_rounds(const pt_benchmark *benchmark, const pt_suite *suite,
                               const pt_sampling *rounds, json_t *device, pt_error *error)
{
    progress p = {suite, json_array(), device, rounds->baton, 0};
    const char *reason = NULL;
    size_t done = 0;
    while (pt_baton_may_start_round(p.baton, !reason)) {
        const double before_ns = p.spent_ns;
        if (!run_round(benchmark, &p, done, error))
            break;
        rounds->on_round(++done);
        reason = reason_to_stop(rounds, &p, done, p.spent_ns - before_ns);
    }
    json_t *rows = flatten(p.rows);
    for (size_t i = 0; i < json_array_size(rows); i++)
        sum_up_all(json_array_get(rows, i), true);
    sum_up_all(json_object_get(device, "launch"), false);
    sum_up_all(json_object_get(device, "build"), false);
    json_object_set_new(device, "sampling",
                        json_pack("{s:I, s:s}", "processes", (json_int_t)done, "stopped_by",
                                  reason ? reason : "interruption"));
    json_decref(p.rows);
    return rows;
}
