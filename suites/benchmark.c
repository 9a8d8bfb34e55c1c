#include "benchmark.h"

#include "peers.h"
#include "results.h"
#include "rows.h"
#include "serial.h"
#include "text.h"

#include <stdlib.h>
#include <string.h>

enum { LEAST_TURNS = 7, TURNS_IN_A_ROUND = 2 };

static const char *const host_references[] = {"memory", "compute"};

static bool is_waiting(const json_t *row)
{
    return !json_object_get(row, "status");
}

/* ---- What they are measured against ---- */

/* Adds the subject unless it is there, and returns its index. */
static size_t place_subject(json_t *subjects, const pt_subject_kind *kind, const char *name)
{
    json_t *subject = pt_subject_json(kind, name);
    size_t i = 0;
    while (i < json_array_size(subjects) && !json_equal(json_array_get(subjects, i), subject))
        i++;
    if (i == json_array_size(subjects))
        json_array_append(subjects, subject);
    json_decref(subject);
    return i;
}

/* Only an OpenCL compiler can read the user's text, so its baseline is a plain loop in one
 * work-item. That is one core only on a CPU device; elsewhere there is no baseline, and this gives
 * NULL. */
static const char *place_baseline(const pt_benchmark *b, json_t *subjects, const json_t *row,
                                  size_t *index)
{
    pt_error unused = {0};
    pt_problem problem;
    pt_problem_from_json(&problem, row, &unused);
    const char *own = json_string_value(json_object_get(row, "config"));
    const char *rival = problem.application ? pt_app_in(own)->app->baseline : NULL;
    if (problem.application || problem.ranks) {
        *index = place_subject(subjects, rival ? &pt_plan_subject : &pt_routine_subject,
                               rival                 ? rival
                               : problem.application ? "serial"
                                                     : own);
        return rival ? "mpi" : problem.application ? "serial" : "one-rank";
    }
    if (problem.own || problem.predicate || pt_is_mapped(&problem)) {
        char config[64];
        if (b->chooser.device->limits.kind != PT_CPU)
            return NULL;
        snprintf(config, sizeof config, "%s/pipeline:width=1,depth=1",
                 pt_primitives[pt_family(&problem)].name);
        *index = place_subject(subjects, &pt_plan_subject, config);
        return "serial-kernel";
    }
    const bool compares = problem.primitive == PT_SEGSORT || strncmp(own, "sort/quick", 10) == 0;

    const pt_routine *routine = pt_family(&problem) != PT_SORT ? &pt_serial_loops
                                : compares && !pt_serial_goes_by_index(&problem)
                                    ? &pt_serial_introsort
                                    : &pt_serial_radix;
    *index = place_subject(subjects, &pt_routine_subject, routine->name);
    return routine->name;
}

static size_t place_plan(json_t *subjects, const json_t *row)
{
    return place_subject(subjects, &pt_plan_subject,
                         json_string_value(json_object_get(row, "config")));
}

static size_t place_limit(json_t *subjects, unsigned shape)
{
    return place_subject(subjects, &pt_limit_subject, (char[]){(char)('0' + shape), '\0'});
}

static void place_host_references(const pt_benchmark *b, json_t *subjects)
{
    for (size_t i = 0; b->in_rounds && i < PT_LENGTH(host_references); i++)
        place_subject(subjects, &pt_host_subject, host_references[i]);
}

static json_t *list_subjects(const pt_benchmark *b, const json_t *rows)
{
    json_t *subjects = json_array();
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        if (is_waiting(row))
            place_plan(subjects, row);
        if (is_waiting(row) && b->with_baseline)
            place_baseline(b, subjects, row, &(size_t){0});
    }
    if (json_array_size(subjects) == 0)
        return subjects;
    for (unsigned shape = 0; b->with_limit && shape < PT_LIMIT_SHAPES; shape++)
        place_limit(subjects, shape);
    place_host_references(b, subjects);
    for (size_t i = 0; b->with_peers && pt_peers()[i]; i++)
        place_subject(subjects, &pt_routine_subject, pt_peers()[i]->name);
    return subjects;
}

/* ---- Results ---- */

static json_t *reference(const char *name, const json_t *outcome, bool keeps_samples)
{
    json_t *json = json_pack("{s:s}", "name", name);
    json_object_update(json, (json_t *)outcome);
    if (!keeps_samples)
        json_object_del(json, "samples_ns");
    json_object_del(json, "build_ns");
    return json;
}

static void add_host_references(json_t *row, json_t *subjects, const json_t *outcomes)
{
    json_t *host = json_object();
    for (const char *const *name = host_references;
         name < host_references + PT_LENGTH(host_references); name++) {
        const json_t *outcome =
            json_array_get(outcomes, place_subject(subjects, &pt_host_subject, *name));
        json_object_set_new(host, *name, reference(*name, outcome, true));
    }
    json_object_set_new(row, "host", host);
}

static void add_reference(json_t *row, const char *key, const char *ratio_key, json_t *json)
{
    if (pt_median_of(json) > 0 && pt_median_of(row) > 0)
        json_object_set_new(row, ratio_key, json_real(pt_median_of(json) / pt_median_of(row)));
    json_object_set_new(row, key, json);
}

static void complete_row(const pt_benchmark *b, json_t *row, json_t *subjects, json_t *reply)
{
    const json_t *outcomes = json_object_get(reply, "outcomes");
    json_object_update(row, json_array_get(outcomes, place_plan(subjects, row)));
    if (pt_verdict_of(row) != PT_PASSED)
        return;
    json_object_set(row, "bytes", json_object_get(reply, "bytes"));
    json_object_set_new(row, "transfer_ns",
                        json_pack("{s:O, s:O}", "to_device", json_object_get(reply, "upload_ns"),
                                  "to_host", json_object_get(reply, "download_ns")));
    size_t baseline = 0;
    const char *name = b->with_baseline ? place_baseline(b, subjects, row, &baseline) : NULL;
    if (name)
        add_reference(row, "baseline", "speedup",
                      reference(name, json_array_get(outcomes, baseline), false));
    const json_t *limit = NULL;
    for (unsigned shape = 0; b->with_limit && shape < PT_LIMIT_SHAPES; shape++) {
        const json_t *outcome = json_array_get(outcomes, place_limit(subjects, shape));
        if (pt_median_of(limit) == 0 ||
            (pt_median_of(outcome) > 0 && pt_median_of(outcome) < pt_median_of(limit)))
            limit = outcome;
    }
    if (limit)
        add_reference(row, "limit", "limit_fraction", reference("stream", limit, b->in_rounds));
    if (b->in_rounds)
        add_host_references(row, subjects, outcomes);

    if (!b->with_peers)
        return;
    json_t *peers = json_array();
    for (const pt_routine *const *peer = pt_peers(); *peer; peer++) {
        const json_t *outcome =
            json_array_get(outcomes, place_subject(subjects, &pt_routine_subject, (*peer)->name));
        if (pt_verdict_of(outcome) != PT_WAS_REFUSED)
            json_array_append_new(peers, reference((*peer)->name, outcome, false));
    }
    json_object_set_new(row, "peers", peers);
}

static json_t *run_trial(const pt_benchmark *b, const pt_case *c, const json_t *subjects,
                         bool verified, pt_error *error)
{
    if (json_array_size(subjects) == 0)
        return json_object();
    json_t *asked = json_deep_copy(subjects);
    for (size_t i = 0; verified && i < json_array_size(asked); i++)
        pt_verified(json_array_get(asked, i));
    json_t *timing = json_pack("{s:b, s:f, s:i}", "steady", b->in_rounds, "seconds", b->seconds,
                               "turns", b->in_rounds ? TURNS_IN_A_ROUND : LEAST_TURNS);
    json_t *reply = pt_worker_trial(b->worker, c, asked, timing, error);
    for (size_t i = 0; reply && i < json_array_size(subjects); i++)
        pt_add_times(json_array_get(json_object_get(reply, "outcomes"), i));
    return reply;
}

json_t *pt_benchmark_item(const pt_benchmark *asked, const pt_item *item, const json_t *earlier,
                          pt_error *error)
{
    pt_benchmark b = *asked;
    b.with_baseline &= !earlier;
    b.with_peers &= !earlier && !item->c.problem.application && !item->c.problem.ranks;
    b.with_limit &= !item->c.problem.application; /* its traffic depends on the method */
    json_t *rows = pt_list_rows(&b, item);
    for (size_t i = 0; i < json_array_size(earlier); i++)
        if (pt_verdict_of(json_array_get(earlier, i)) != PT_PASSED)
            json_array_set(rows, i, json_array_get(earlier, i));

    pt_error misfit = {0};
    pt_case_fits(&item->c, PT_WORKLOAD_COPIES, b.chooser.device, b.topology, &misfit);
    for (size_t i = 0; misfit.status != PT_OK && i < json_array_size(rows); i++)
        json_object_update_new(json_array_get(rows, i),
                               pt_failed_outcome(PT_WAS_REFUSED, pt_error_text(&misfit)));
    pt_error_clear(&misfit);

    json_t *subjects = list_subjects(&b, rows);
    json_t *reply = run_trial(&b, &item->c, subjects, earlier, error);
    for (size_t i = 0; reply && i < json_array_size(rows); i++)
        if (is_waiting(json_array_get(rows, i)))
            complete_row(&b, json_array_get(rows, i), subjects, reply);
    json_decref(subjects);
    if (!reply) {
        json_decref(rows);
        return NULL;
    }
    json_decref(reply);
    return rows;
}

/* A build's one sample is the time that its subject took to prepare. */
static json_t *build_outcome(const pt_benchmark *b, const pt_case *c, pt_error *error)
{
    json_t *subjects = json_pack("[o]", pt_verified(pt_subject_json(&pt_gauge_subject, "build")));
    json_t *reply = pt_worker_trial(b->worker, c, subjects, NULL, error);
    json_t *outcome = json_incref(json_array_get(json_object_get(reply, "outcomes"), 0));
    json_decref(reply);
    if (pt_verdict_of(outcome) == PT_PASSED)
        json_object_set_new(outcome, "samples_ns",
                            json_pack("[O]", json_object_get(outcome, "build_ns")));
    return outcome;
}

json_t *pt_benchmark_driver(const pt_benchmark *benchmark, bool builds, pt_error *error)
{
    const pt_case c = {{PT_SCAN, .type = PT_U32}, .size = 1};
    json_t *subjects = json_pack("[o]", pt_subject_json(&pt_gauge_subject, "launch"));
    place_host_references(benchmark, subjects);
    json_t *reply = run_trial(benchmark, &c, subjects, true, error);
    json_t *build = !reply   ? NULL
                    : builds ? build_outcome(benchmark, &c, error)
                             : json_pack("{s:s}", "status", "ok");
    const json_t *outcomes = json_object_get(reply, "outcomes");
    json_t *gauges = build ? json_pack("{s:o, s:o}", "launch",
                                       reference("launch", json_array_get(outcomes, 0), true),
                                       "build", reference("build", build, true))
                           : NULL;
    const char *name = NULL;
    json_t *gauge = NULL;
    json_object_foreach (gauges, name, gauge)
        add_host_references(gauge, subjects, outcomes);
    json_decref(build);
    json_decref(reply);
    json_decref(subjects);
    return gauges;
}
