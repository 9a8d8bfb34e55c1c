/* The search of one goal, on a device. */
#include "stages.h"

#include "results.h"
#include "t4.h"
#include "text.h"

#include <stdlib.h>

/* A candidate that is this much slower than the best gets one turn. */
#define CLEARLY_SLOW 1.3

/* No tuning of a variant makes up for a start this much slower than the best; at the second ratio
 * it is not even started at the problem's larger sizes. */
#define OUTCLASSED 2.0
#define HOPELESS 4.0

/* The anchor gives way to a config that is this much faster, which is cheaper to time. */
#define NEW_ANCHOR 1.5

/* The search learns nothing from one point before it picks the others of a batch. */
enum { MOST_AT_ONCE = 64 };

typedef struct evaluation {
    const char *config;
    double best_ns;
    const pt_contender *anchor; /* or NULL */
} evaluation;

static double median_at(const json_t *outcomes, size_t index)
{
    return pt_summarize(json_object_get(json_array_get(outcomes, index), "samples_ns")).median;
}

/* A shared machine's speed can halve for seconds at a time. So a candidate takes turns with an
 * anchor, and its "scaled_ns" is its time had the anchor run as fast as when it was first timed. */
static json_t *trial_of(const evaluation *e)
{
    json_t *subjects = json_pack("[o]", pt_subject_json(&pt_plan_subject, e->config));
    if (e->anchor)
        json_array_append_new(
            subjects, pt_verified(pt_subject_json(&pt_plan_subject, e->anchor->config.text)));
    json_t *timing = json_pack("{s:f, s:i, s:f}", "seconds", 0.02, "turns", 3, "cutoff",
                               e->anchor ? CLEARLY_SLOW * e->best_ns / e->anchor->time_ns : 0);
    return json_pack("[o, o]", subjects, timing);
}

static json_t *outcome_of(pt_tuner *tuner, const evaluation *e, const json_t *reply)
{
    const json_t *outcomes = json_object_get(reply, "outcomes");
    json_t *outcome = json_incref(json_array_get(outcomes, 0));
    const double scale =
        e->anchor && median_at(outcomes, 1) > 0 ? e->anchor->time_ns / median_at(outcomes, 1) : 1;
    if (outcome && pt_verdict_of(outcome) == PT_PASSED)
        json_object_set_new(outcome, "scaled_ns", json_real(scale * median_at(outcomes, 0)));
    else if (outcome && pt_verdict_of(outcome) != PT_WAS_REFUSED)
        tuner->on_failure(e->config, outcome);
    return outcome;
}

static json_t *run_evaluation(pt_tuner *tuner, const void *context)
{
    json_t *trial = trial_of(context);
    json_t *reply = pt_worker_trial(tuner->worker, &tuner->goal->input[0],
                                    json_incref(json_array_get(trial, 0)),
                                    json_incref(json_array_get(trial, 1)), tuner->error);
    json_t *outcome = outcome_of(tuner, context, reply);
    json_decref(reply);
    json_decref(trial);
    return outcome;
}

double pt_evaluate(pt_tuner *tuner, const char *config, double best_ns, bool trusted,
                   const json_t **outcome)
{
    pt_contender *anchor = &tuner->anchor;
    const evaluation e = {config, best_ns, anchor->time_ns > 0 ? anchor : NULL};
    *outcome = pt_journalled(tuner, "try", config, trusted, run_evaluation, &e);
    const double time = json_number_value(json_object_get(*outcome, "scaled_ns"));
    if (time > 0 && (!e.anchor || time * NEW_ANCHOR < anchor->time_ns)) {
        snprintf(anchor->config.text, sizeof anchor->config.text, "%s", config);
        anchor->time_ns = time;
    }
    return time;
}

typedef struct exploration {
    pt_tuner *tuner;
    const pt_candidates *candidates;
    double until_ns;
    pt_search search;
    pt_field field;
} exploration;

static bool has_budget(const exploration *x, size_t asked)
{
    const pt_tuner *tuner = x->tuner;
    return (tuner->evaluations == 0 || asked < tuner->evaluations) &&
           pt_may_go_on(tuner, asked ? x->until_ns : 0);
}

/* Returns the time, which is 0 for a failure, and below that if it was cut short. */
static double try_point(exploration *x, size_t point)
{
    pt_tuner *tuner = x->tuner;
    const pt_config config = pt_candidate_config(x->candidates, point);
    const pt_config_text text = pt_config_format(&config);
    const json_t *outcome = NULL;
    const double time = pt_evaluate(tuner, text.text, x->search.best_time, false, &outcome);
    if (!outcome)
        return -1;
    pt_search_tell(&x->search, point, time);
    if (tuner->t4)
        pt_t4_add(tuner->t4, tuner->goal_key, &config, outcome, point < x->candidates->starts);
    if (time > 0) {
        pt_field *field = &x->field;
        field->list = pt_or_abort(realloc(field->list, (field->count + 1) * sizeof *field->list));
        size_t place = field->count++;
        for (; place > 0 && field->list[place - 1].time_ns > time; place--)
            field->list[place] = field->list[place - 1];
        field->list[place] = (pt_contender){text, .time_ns = time};
    }
    tuner->on_progress(tuner, x->search.told, x->search.best_time);
    return time;
}

static size_t twins_of(const pt_tuner *tuner)
{
    return tuner->worker->detour ? tuner->worker->detour->twins : 0;
}

/* Twins each measure one config, against the anchor on their own device. The outcomes go into the
 * journal, where the search then finds them. Takes `configs`. */
static void share_out(exploration *x, json_t *configs)
{
    pt_tuner *tuner = x->tuner;
    const pt_contender *anchor = tuner->anchor.time_ns > 0 ? &tuner->anchor : NULL;
    const double best_ns = x->search.best_time > 0 ? x->search.best_time : tuner->anchor.time_ns;
    for (size_t first = 0;
         anchor && first < json_array_size(configs) && pt_may_go_on(tuner, x->until_ns);
         first += twins_of(tuner) + 1) {
        json_t *trials = json_array();
        for (size_t i = first; i < pt_min(json_array_size(configs), first + twins_of(tuner) + 1);
             i++)
            json_array_append_new(
                trials, trial_of(&(evaluation){json_string_value(json_array_get(configs, i)),
                                               best_ns, anchor}));
        json_t *replies = tuner->worker->detour->share(tuner->worker, &tuner->goal->input[0],
                                                       trials, tuner->error);
        for (size_t i = 0; i < json_array_size(replies); i++) {
            const evaluation e = {json_string_value(json_array_get(configs, first + i)), best_ns,
                                  anchor};
            json_t *outcome = outcome_of(tuner, &e, json_array_get(replies, i));
            char *key = pt_step_key(tuner, "try", e.config);
            if (outcome)
                pt_journal_write(tuner->journal, key, outcome, tuner->error);
            free(key);
        }
        json_decref(replies);
    }
    json_decref(configs);
}

/* Builds are most of a candidate's cost, so idle cores do them side by side, between timings. Twins
 * do the timings too. */
static void work_ahead(exploration *x, const size_t *points, size_t count)
{
    json_t *configs = json_array();
    for (size_t i = 0; i < count; i++) {
        const pt_config config = pt_candidate_config(x->candidates, points[i]);
        const pt_config_text text = pt_config_format(&config);
        char *key = pt_step_key(x->tuner, "try", text.text);
        if (!pt_journal_find(x->tuner->journal, key))
            json_array_append_new(configs, json_string(text.text));
        free(key);
    }
    if (twins_of(x->tuner) > 0)
        share_out(x, configs);
    else
        pt_build_ahead(x->tuner->worker, &x->candidates->problem, configs);
}

static void close_variant(exploration *x, const pt_variant *variant)
{
    for (size_t point = 0; point < x->candidates->count; point++)
        x->search.closed[point] |= x->candidates->list[point].variant == variant;
}

static void try_starts(exploration *x)
{
    const pt_candidates *candidates = x->candidates;
    const bool prunes = x->tuner->strategy == PT_BY_MODEL;
    size_t *points = pt_or_abort(calloc(candidates->starts + 1, sizeof *points));
    double *times = pt_or_abort(calloc(candidates->starts + 1, sizeof *times));
    const pt_problem_name problem = pt_problem_describe(&candidates->problem);
    if (!json_object_get(x->tuner->hopeless, problem.text))
        json_object_set_new(x->tuner->hopeless, problem.text, json_object());
    json_t *hopeless = json_object_get(x->tuner->hopeless, problem.text);
    const size_t size = x->tuner->goal->input[0].size;

    size_t count = 0;
    for (size_t point = 0; point < candidates->starts; point++) {
        const json_t *from_size = json_object_get(hopeless, candidates->list[point].variant->name);
        if (point > 0 && from_size && (size_t)json_integer_value(from_size) < size)
            close_variant(x, candidates->list[point].variant);
        else
            points[count++] = point;
    }
    work_ahead(x, points, count);
    for (size_t i = 0; i < count && has_budget(x, x->search.asked); i++) {
        pt_search_start_at(&x->search, points[i]);
        times[i] = try_point(x, points[i]);
    }
    for (size_t i = 0; prunes && i < count; i++) {
        const pt_variant *variant = candidates->list[points[i]].variant;
        if (times[i] > OUTCLASSED * x->search.best_time)
            close_variant(x, variant);
        if (times[i] > HOPELESS * x->search.best_time && size >= 1 << 16)
            json_object_set_new(hopeless, variant->name, json_integer((json_int_t)size));
    }
    free(points);
    free(times);
}

pt_field pt_explore(pt_tuner *tuner, const pt_candidates *candidates, double until_ns)
{
    exploration x = {tuner, candidates, .until_ns = until_ns};
    pt_search_begin(&x.search, candidates->space, tuner->strategy, tuner->seed);
    try_starts(&x);
    const size_t batch =
        pt_min(twins_of(tuner) ? twins_of(tuner) + 1 : pt_max(tuner->worker->builder_count, 1),
               MOST_AT_ONCE);
    for (size_t count = 1; count > 0 && x.search.told == x.search.asked;) {
        size_t points[MOST_AT_ONCE] = {0};
        for (count = 0; count < batch && has_budget(&x, x.search.asked) &&
                        (points[count] = pt_search_ask(&x.search)) != PT_NO_POINT;)
            count++;
        work_ahead(&x, points, count);
        for (size_t i = 0; i < count && pt_may_go_on(tuner, twins_of(tuner) ? 0 : until_ns) &&
                           try_point(&x, points[i]) >= 0;)
            i++;
    }
    x.field.evaluations = x.search.told;
    pt_search_end(&x.search);
    return x.field;
}
