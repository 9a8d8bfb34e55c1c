#include "benchmark.h"

#include "peers.h"
#include "results.h"
#include "serial.h"
#include "text.h"

#include <stdlib.h>
#include <string.h>

enum { LEAST_TURNS = 7 };

/* ---- Which configs ---- */

static bool is_waiting(const json_t *row)
{
    return !json_object_get(row, "status");
}

/* A row without a status is yet to be measured. */
static void add_row(json_t *rows, const pt_case *c, const pt_choice *choice,
                    const pt_error *refusal)
{
    json_t *row = pt_case_to_json(c);
    if (choice->config.count) {
        json_object_set_new(row, "config", json_string(pt_config_format(&choice->config).text));
        json_object_set_new(row, "chosen_by", json_string(pt_chosen_by_names[choice->chosen_by]));
    }
    if (refusal->status != PT_OK)
        json_object_update_new(row, pt_failed_outcome(PT_WAS_REFUSED, pt_error_text(refusal)));
    for (size_t i = 0; row && i < json_array_size(rows); i++) {
        if (json_equal(json_array_get(rows, i), row)) {
            json_decref(row);
            row = NULL;
        }
    }
    if (row)
        json_array_append_new(rows, row);
}

/* The row of the first choice that `glob` matches. Failing that, of the first variant that does. */
static void add_best_row(json_t *rows, const pt_benchmark *b, const pt_case *c, const char *glob)
{
    const pt_limits *limits = &b->chooser.device->limits;
    pt_error refusal = {0};
    size_t count = 0;
    pt_choice *choices = pt_list_choices(&b->chooser, &c->problem, &count, &refusal);
    pt_choice choice = {.chosen_by = PT_BY_SUGGESTION};
    for (size_t i = 0; choices && i < count && !choice.config.count; i++)
        if (pt_choice_covers(&choices[i], c->size) &&
            pt_variant_matches(choices[i].config.stage[0].variant, glob))
            choice = choices[i];
    for (const pt_variant *const *v = pt_variants; choices && *v && !choice.config.count; v++) {
        if ((*v)->primitive == c->problem.primitive && pt_variant_matches(*v, glob)) {
            pt_config_suggest(&choice.config, *v, limits, &c->problem);
            pt_config_accepts(&choice.config, limits, &refusal);
        }
    }
    add_row(rows, c, &choice, &refusal);
    pt_error_clear(&refusal);
    free(choices);
}

static void add_named_row(json_t *rows, const pt_benchmark *b, const pt_case *c, const char *text)
{
    const pt_limits *limits = &b->chooser.device->limits;
    pt_error refusal = {0};
    pt_choice choice = {.chosen_by = PT_BY_USER};
    if (pt_config_parse(&choice.config, text, limits, &c->problem, &refusal))
        pt_config_accepts(&choice.config, limits, &refusal);
    add_row(rows, c, &choice, &refusal);
    pt_error_clear(&refusal);
}

static json_t *list_rows(const pt_benchmark *b, const pt_item *item)
{
    json_t *rows = json_array();
    for (size_t i = 0; i < json_array_size(b->configs); i++)
        add_named_row(rows, b, &item->c, json_string_value(json_array_get(b->configs, i)));
    if (json_array_size(rows) > 0)
        return rows;
    for (size_t i = 0; i < json_array_size(item->algorithms); i++) {
        const char *glob = json_string_value(json_array_get(item->algorithms, i));
        for (const pt_variant *const *v = pt_variants; *v; v++) {
            if ((*v)->primitive == item->c.problem.primitive && pt_variant_matches(*v, glob)) {
                add_best_row(rows, b, &item->c, glob);
                break;
            }
        }
    }
    for (const pt_variant *const *v = pt_variants; json_array_size(item->variants) && *v; v++)
        if (pt_item_admits(item, *v))
            add_best_row(rows, b, &item->c, (*v)->name);
    return rows;
}

/* ---- What they are measured against ---- */

static const char *baseline_for(const json_t *row)
{
    const char *config = json_string_value(json_object_get(row, "config"));
    if (strncmp(config, "sort/", 5) != 0)
        return pt_serial_loops.name;
    return strncmp(config, "sort/quick", 10) == 0 ? pt_serial_introsort.name : pt_serial_radix.name;
}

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

static size_t place_plan(json_t *subjects, const json_t *row)
{
    return place_subject(subjects, &pt_plan_subject,
                         json_string_value(json_object_get(row, "config")));
}

static size_t place_limit(json_t *subjects, unsigned shape)
{
    return place_subject(subjects, &pt_limit_subject, (char[]){(char)('0' + shape), '\0'});
}

static json_t *list_subjects(const pt_benchmark *b, const json_t *rows)
{
    json_t *subjects = json_array();
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        if (is_waiting(row))
            place_plan(subjects, row);
        if (is_waiting(row) && b->with_baseline)
            place_subject(subjects, &pt_routine_subject, baseline_for(row));
    }
    if (json_array_size(subjects) == 0)
        return subjects;
    for (unsigned shape = 0; shape < PT_LIMIT_SHAPES; shape++)
        place_limit(subjects, shape);
    for (size_t i = 0; b->with_peers && pt_peers()[i]; i++)
        place_subject(subjects, &pt_routine_subject, pt_peers()[i]->name);
    return subjects;
}

/* ---- Results ---- */

/* A reference keeps its summary, and not its samples. */
static json_t *reference(const char *name, const json_t *outcome)
{
    json_t *json = json_pack("{s:s}", "name", name);
    json_object_update(json, (json_t *)outcome);
    json_object_del(json, "samples_ns");
    json_object_del(json, "build_ns");
    return json;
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
    const char *name = baseline_for(row);
    if (b->with_baseline)
        add_reference(
            row, "baseline", "speedup",
            reference(name, json_array_get(outcomes,
                                           place_subject(subjects, &pt_routine_subject, name))));

    const json_t *limit = NULL;
    for (unsigned shape = 0; shape < PT_LIMIT_SHAPES; shape++) {
        const json_t *outcome = json_array_get(outcomes, place_limit(subjects, shape));
        if (pt_median_of(limit) == 0 ||
            (pt_median_of(outcome) > 0 && pt_median_of(outcome) < pt_median_of(limit)))
            limit = outcome;
    }
    add_reference(row, "limit", "limit_fraction", reference("stream", limit));

    if (!b->with_peers)
        return;
    json_t *peers = json_array();
    for (const pt_routine *const *peer = pt_peers(); *peer; peer++) {
        const json_t *outcome =
            json_array_get(outcomes, place_subject(subjects, &pt_routine_subject, (*peer)->name));
        if (pt_verdict_of(outcome) != PT_WAS_REFUSED)
            json_array_append_new(peers, reference((*peer)->name, outcome));
    }
    json_object_set_new(row, "peers", peers);
}

json_t *pt_benchmark_item(const pt_benchmark *benchmark, const pt_item *item, pt_error *error)
{
    json_t *rows = list_rows(benchmark, item);
    pt_error misfit = {0};
    pt_case_fits(&item->c, PT_WORKLOAD_COPIES, benchmark->chooser.device, benchmark->topology,
                 &misfit);
    for (size_t i = 0; misfit.status != PT_OK && i < json_array_size(rows); i++)
        json_object_update_new(json_array_get(rows, i),
                               pt_failed_outcome(PT_WAS_REFUSED, pt_error_text(&misfit)));
    pt_error_clear(&misfit);

    json_t *subjects = list_subjects(benchmark, rows);
    json_t *reply = json_array_size(subjects) == 0
                        ? json_object()
                        : pt_worker_trial(benchmark->worker, &item->c, json_incref(subjects),
                                          json_pack("{s:f, s:i}", "seconds", benchmark->seconds,
                                                    "turns", LEAST_TURNS),
                                          error);
    for (size_t i = 0; reply && i < json_array_size(subjects); i++)
        pt_add_times(json_array_get(json_object_get(reply, "outcomes"), i));
    for (size_t i = 0; reply && i < json_array_size(rows); i++)
        if (is_waiting(json_array_get(rows, i)))
            complete_row(benchmark, json_array_get(rows, i), subjects, reply);
    json_decref(subjects);
    if (!reply) {
        json_decref(rows);
        return NULL;
    }
    json_decref(reply);
    return rows;
}
