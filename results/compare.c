#include "compare.h"

#include "fields.h"
#include "series.h"
#include "text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const pt_format_id comparison_format = {"primtune-comparison", 1};

/* The chance that unchanged code has any case called slower. The cases share it (Bonferroni). */
#define FALSE_ALARM 0.025

/* A case is the same only if its interval rules out a slowdown of this much. */
#define RESOLUTION 0.25

const char *const pt_change_names[] = {"slower", "broken", "missing", "unsure",
                                       "faster", "same",   "added",   "skipped"};

pt_change pt_change_of(const json_t *compared)
{
    pt_change change = PT_SLOWER;
    while (change < PT_SKIPPED &&
           strcmp(pt_text_of(compared, "verdict"), pt_change_names[change]) != 0)
        change++;
    return change;
}

/* ---- What is gated ---- */

/* A side of a case: {"timed", "host"}. */
static void add_gated(json_t *cases, const char *name, json_t *timed, const json_t *owner)
{
    if (timed)
        json_object_set_new(
            cases, name,
            json_pack("{s:O, s:O*}", "timed", timed, "host", json_object_get(owner, "host")));
}

/* For each device, its gated cases by name: the results, the limits that were measured in rounds,
 * and the driver's own times. */
static json_t *list_gated(const json_t *document)
{
    const json_t *devices = json_object_get(document, "devices");
    const json_t *results = json_object_get(document, "results");
    json_t *names = pt_row_names(document);
    json_t *lists = json_array();
    for (size_t i = 0; i < json_array_size(devices); i++)
        json_array_append_new(lists, json_object());
    for (size_t i = 0; i < json_array_size(results); i++) {
        json_t *result = json_array_get(results, i);
        json_t *cases = json_array_get(lists, (size_t)pt_number_of(result, "device"));
        json_t *limit = json_object_get(result, "limit");
        add_gated(cases, json_string_value(json_array_get(names, i)), result, result);
        if (json_object_get(limit, PT_BY_PROCESS)) {
            char *name = pt_result_name(result, PT_NAME_CASE);
            char *full_name = pt_or_abort(pt_format("limit of %s", name));
            add_gated(cases, full_name, limit, result);
            free(full_name);
            free(name);
        }
    }
    for (size_t i = 0; i < json_array_size(devices); i++) {
        json_t *launch = json_object_get(json_array_get(devices, i), "launch");
        json_t *build = json_object_get(json_array_get(devices, i), "build");
        add_gated(json_array_get(lists, i), "empty launch", launch, launch);
        add_gated(json_array_get(lists, i), "build", build, build);
    }
    json_decref(names);
    return lists;
}

/* ---- Hardware ---- */

typedef struct run {
    const json_t *document, *devices;
    json_t *gated;
} run;

static bool agree(const json_t *a, const json_t *b, const char *key)
{
    const json_t *x = json_object_get(a, key);
    const json_t *y = json_object_get(b, key);
    return x == y || json_equal(x, y);
}

/* Adds "<key>: <before> -> <after>" for each of the keys that differs. */
static void note_differences(json_t *notes, const json_t *a, const json_t *b,
                             const char *const *keys)
{
    for (; *keys; keys++) {
        if (agree(a, b, *keys))
            continue;
        char *before = json_dumps(json_object_get(a, *keys), JSON_ENCODE_ANY);
        char *after = json_dumps(json_object_get(b, *keys), JSON_ENCODE_ANY);
        json_array_append_new(notes, json_sprintf("%s: %s -> %s", *keys, before ? before : "none",
                                                  after ? after : "none"));
        free(before);
        free(after);
    }
}

/* Each driver has a name of its own for a CPU, so that is known by the host's. */
static json_t *hardware_differences(const run *runs, const json_t *a, const json_t *b)
{
    static const char *const host[] = {"processor", NULL};
    static const char *const cpu[] = {"type", "cores", "l1_bytes", "l2_bytes", "last_cache_bytes",
                                      NULL};
    static const char *const other[] = {"type", "name", "cores", NULL};
    json_t *notes = json_array();
    note_differences(notes, json_object_get(runs[0].document, "host"),
                     json_object_get(runs[1].document, "host"), host);
    note_differences(notes, a, b, strcmp(pt_text_of(a, "type"), "cpu") == 0 ? cpu : other);
    return notes;
}

/* For each device of the base, the index of the new run's, or null. Those on the same platform
 * find each other first. */
static json_t *match_devices(const run *runs)
{
    json_t *matches = json_array();
    bool *taken = pt_or_abort(calloc(json_array_size(runs[1].devices) + 1, sizeof *taken));
    for (size_t i = 0; i < json_array_size(runs[0].devices); i++)
        json_array_append(matches, json_null());
    for (size_t step = 0; step < 2 * json_array_size(matches); step++) {
        const size_t i = step % json_array_size(matches);
        const json_t *a = json_array_get(runs[0].devices, i);
        for (size_t j = 0;
             json_is_null(json_array_get(matches, i)) && j < json_array_size(runs[1].devices);
             j++) {
            const json_t *b = json_array_get(runs[1].devices, j);
            if (taken[j] || (step == i && !agree(a, b, "platform")))
                continue;
            json_t *differences = hardware_differences(runs, a, b);
            taken[j] = json_array_size(differences) == 0;
            if (taken[j])
                json_array_set_new(matches, i, json_integer((json_int_t)j));
            json_decref(differences);
        }
    }
    free(taken);
    return matches;
}

/* ---- Cases ---- */

typedef struct rules {
    double threshold, chance;
    bool paired;
} rules;

static bool has_run(const json_t *gated)
{
    return pt_verdict_of(json_object_get(gated, "timed")) == PT_PASSED;
}

static pt_series series_of(const json_t *gated)
{
    return (pt_series){json_object_get(gated, "timed"), json_object_get(gated, "host")};
}

static pt_change judge_times(json_t *out, const json_t *a, const json_t *b, const rules *r)
{
    const pt_interval ratio = pt_ratio_interval(series_of(a), series_of(b), r->paired, r->chance);
    const double before = pt_median_of(series_of(a).timed);
    const double after = pt_median_of(series_of(b).timed);
    if (before > 0 && after > 0)
        json_object_update_new(out, json_pack("{s:f, s:f, s:f}", "base_ns", before, "new_ns", after,
                                              "ratio",
                                              ratio.centre > 0 ? ratio.centre : after / before));
    if (ratio.centre <= 0)
        return PT_UNSURE;
    json_object_set_new(out, "interval", json_pack("[f, f]", ratio.low, ratio.high));
    const double margin = 1 + r->threshold;
    if (ratio.low > 1 && ratio.centre > margin)
        return PT_SLOWER;
    if (ratio.high < 1 && ratio.centre < 1 / margin)
        return PT_FASTER;
    return ratio.centre <= margin && ratio.high <= fmax(margin, 1 + RESOLUTION) ? PT_SAME
                                                                                : PT_UNSURE;
}

/* Either side may be NULL. */
static json_t *judge(size_t device, const char *name, const json_t *a, const json_t *b,
                     const rules *r)
{
    const json_t *before = series_of(a).timed;
    const json_t *after = series_of(b).timed;
    json_t *out = json_pack("{s:I, s:s}", "device", (json_int_t)device, "name", name);
    pt_change change = PT_SKIPPED;
    if (!b)
        change = has_run(a) ? PT_MISSING : PT_SKIPPED;
    else if (!has_run(b))
        change = has_run(a) || pt_verdict_of(after) != PT_WAS_REFUSED ? PT_BROKEN : PT_SKIPPED;
    else
        change = has_run(a) ? judge_times(out, a, b, r) : PT_ADDED;
    json_object_set_new(out, "verdict", json_string(pt_change_names[change]));
    if (b && !has_run(b))
        json_object_set_new(
            out, "note", json_sprintf("%s: %s", pt_text_of(after, "status"), pt_reason_of(after)));
    else if (a && b && !agree(before, after, "config"))
        json_object_set_new(
            out, "note",
            json_sprintf("%s -> %s", pt_text_of(before, "config"), pt_text_of(after, "config")));
    return out;
}

static void judge_device(json_t *cases, size_t device, json_t *before, json_t *after,
                         const rules *r)
{
    const char *name = NULL;
    json_t *gated = NULL;
    json_object_foreach (before, name, gated)
        json_array_append_new(cases, judge(device, name, gated, json_object_get(after, name), r));
    json_object_foreach (after, name, gated)
        if (!json_object_get(before, name))
            json_array_append_new(cases, judge(device, name, NULL, gated, r));
}

/* ---- The whole ---- */

static void add_device(json_t *comparison, const json_t *a, const json_t *b)
{
    static const char *const keys[] = {"platform", "name", "driver", "opencl", "subgroups", NULL};
    json_t *notes = json_array();
    if (a && b)
        note_differences(notes, a, b, keys);
    char *title = pt_device_title(b ? b : a);
    json_array_append_new(json_object_get(comparison, "devices"),
                          json_pack("{s:s, s:o}", "title", title, "differences", notes));
    free(title);
}

/* Returns how many devices the runs share. */
static size_t judge_devices(json_t *comparison, const run *runs, const rules *r)
{
    json_t *cases = json_object_get(comparison, "cases");
    json_t *matches = match_devices(runs);
    size_t shared = 0;
    for (size_t i = 0; i < json_array_size(matches); i++) {
        const json_t *match = json_array_get(matches, i);
        const size_t j = json_is_null(match) ? SIZE_MAX : (size_t)json_integer_value(match);
        add_device(comparison, json_array_get(runs[0].devices, i),
                   json_array_get(runs[1].devices, j));
        judge_device(cases, i, json_array_get(runs[0].gated, i), json_array_get(runs[1].gated, j),
                     r);
        shared += json_array_set(runs[1].gated, j, json_null()) == 0;
    }
    for (size_t j = 0, device = json_array_size(matches); j < json_array_size(runs[1].gated); j++) {
        if (json_is_null(json_array_get(runs[1].gated, j)))
            continue;
        add_device(comparison, NULL, json_array_get(runs[1].devices, j));
        judge_device(cases, device++, NULL, json_array_get(runs[1].gated, j), r);
    }
    json_decref(matches);
    return shared;
}

static void conclude(json_t *comparison, const char *outcome, json_t *reason)
{
    json_object_update_new(comparison,
                           json_pack("{s:s, s:o}", "outcome", outcome, "reason", reason));
}

static void weigh(json_t *comparison, bool shares_a_result)
{
    const json_t *cases = json_object_get(comparison, "cases");
    size_t tally[PT_SKIPPED + 1] = {0};
    size_t with_intervals = 0;
    for (size_t i = 0; i < json_array_size(cases); i++) {
        tally[pt_change_of(json_array_get(cases, i))]++;
        with_intervals += json_object_get(json_array_get(cases, i), "interval") != NULL;
    }
    pt_text counts = {0};
    for (pt_change change = 0; change <= PT_SKIPPED; change++)
        if (tally[change])
            pt_print(&counts, "%s%zu %s", counts.data ? ", " : "", tally[change],
                     pt_change_names[change]);
    const size_t decided = tally[PT_SLOWER] + tally[PT_FASTER] + tally[PT_SAME];
    if (!shares_a_result && !tally[PT_BROKEN])
        conclude(comparison, "undecided", json_string("the runs have no case in common"));
    else if (tally[PT_SLOWER] + tally[PT_BROKEN] + tally[PT_MISSING] > 0)
        conclude(comparison, "failed", json_string(counts.data));
    else if (decided > 0 && decided >= tally[PT_UNSURE])
        conclude(comparison, "passed", json_string(counts.data));
    else
        conclude(comparison, "undecided",
                 json_sprintf("too few cases were decided (%s); %s", counts.data,
                              with_intervals
                                  ? "use compare --paired, or a greater --budget"
                                  : "measure in several processes, with 'bench ci' or --budget"));
    free(counts.data);
}

/* The driver's own times are in every run, so they do not count. */
static bool share_a_result(const json_t *cases)
{
    for (size_t i = 0; i < json_array_size(cases); i++) {
        const json_t *compared = json_array_get(cases, i);
        const pt_change change = pt_change_of(compared);
        const char *name = pt_text_of(compared, "name");
        if (change != PT_MISSING && change < PT_ADDED && strcmp(name, "build") != 0 &&
            strcmp(name, "empty launch") != 0)
            return true;
    }
    return false;
}

static void refuse_hardware(json_t *comparison, const run *runs)
{
    json_t *notes = hardware_differences(runs, json_array_get(runs[0].devices, 0),
                                         json_array_get(runs[1].devices, 0));
    json_array_extend(json_object_get(comparison, "differences"), notes);
    json_array_clear(json_object_get(comparison, "cases"));
    conclude(comparison, "undecided", json_string("the runs are from different hardware"));
    json_decref(notes);
}

json_t *pt_compare(const json_t *base, const json_t *fresh, double threshold)
{
    static const char *const run_keys[] = {"label", NULL};
    static const char *const host_keys[] = {"primtune", "system", "compiler", NULL};
    const run runs[] = {{base, json_object_get(base, "devices"), list_gated(base)},
                        {fresh, json_object_get(fresh, "devices"), list_gated(fresh)}};
    size_t gated = 0;
    for (size_t i = 0; i < json_array_size(runs[0].gated); i++)
        gated += json_object_size(json_array_get(runs[0].gated, i));
    const rules r = {threshold, FALSE_ALARM / fmax((double)gated, 1),
                     json_object_get(base, "pairing") && agree(base, fresh, "pairing")};

    json_t *comparison = pt_new_document(comparison_format);
    json_object_update_new(comparison,
                           json_pack("{s:n, s:n, s:f, s:b, s:[], s:[], s:[]}", "outcome", "reason",
                                     "threshold", threshold, "paired", r.paired, "differences",
                                     "devices", "cases"));
    json_t *notes = json_object_get(comparison, "differences");
    note_differences(notes, base, fresh, run_keys);
    note_differences(notes, json_object_get(base, "host"), json_object_get(fresh, "host"),
                     host_keys);
    if (judge_devices(comparison, runs, &r) > 0)
        weigh(comparison, share_a_result(json_object_get(comparison, "cases")));
    else
        refuse_hardware(comparison, runs);
    json_decref(runs[0].gated);
    json_decref(runs[1].gated);
    return comparison;
}
