#include "convert.h"

#include "escape.h"
#include "fields.h"
#include "series.h"

#include <stdlib.h>
#include <string.h>

/* Names that stay the same from run to run, which is what a tracker matches on. */
static json_t *list_names(const json_t *document)
{
    const json_t *results = json_object_get(document, "results");
    json_t *names = pt_row_names(document);
    for (size_t i = 0;
         json_array_size(json_object_get(document, "devices")) > 1 && i < json_array_size(results);
         i++)
        json_array_set_new(names, i,
                           json_sprintf("device %.0f/%s",
                                        pt_number_of(json_array_get(results, i), "device"),
                                        json_string_value(json_array_get(names, i))));
    return names;
}

/* Appends an element of a long array, on a line of its own, and releases it. */
static void append_element(pt_text *out, json_t *element)
{
    char *text = pt_or_abort(json_dumps(element, JSON_REAL_PRECISION(9)));
    pt_print(out, "%s\n%s", out->data[out->length - 1] == '[' ? "" : ",", text);
    free(text);
    json_decref(element);
}

/* ---- CSV ---- */

static const struct {
    const char *heading;
    enum { RESULT, DEVICE, RUN } owner;
    const char *path[3];
} columns[] = {
    {"date", RUN, {"date"}},
    {"label", RUN, {"label"}},
    {"platform", DEVICE, {"platform"}},
    {"device", DEVICE, {"name"}},
    {"driver", DEVICE, {"driver"}},
    {"emulated", DEVICE, {"emulated"}},
    {"primitive", RESULT, {"primitive"}},
    {"type", RESULT, {"type"}},
    {"op", RESULT, {"op"}},
    {"size", RESULT, {"size"}},
    {"data", RESULT, {"data"}},
    {"config", RESULT, {"config"}},
    {"chosen_by", RESULT, {"chosen_by"}},
    {"status", RESULT, {"status"}},
    {"reason", RESULT, {"reason"}},
    {"median_ns", RESULT, {"time_ns", "median"}},
    {"min_ns", RESULT, {"time_ns", "min"}},
    {"p90_ns", RESULT, {"time_ns", "p90"}},
    {"low_ns", RESULT, {"time_ns", "low"}},
    {"high_ns", RESULT, {"time_ns", "high"}},
    {"device_ns", RESULT, {"device_ns"}},
    {"bytes", RESULT, {"bytes"}},
    {"baseline_ns", RESULT, {"baseline", "time_ns", "median"}},
    {"speedup", RESULT, {"speedup"}},
    {"limit_ns", RESULT, {"limit", "time_ns", "median"}},
    {"limit_fraction", RESULT, {"limit_fraction"}},
};

static char *write_csv(const json_t *document)
{
    const json_t *results = json_object_get(document, "results");
    pt_text out = {0};
    pt_print(&out, "case");
    for (size_t c = 0; c < PT_LENGTH(columns); c++)
        pt_print(&out, ",%s", columns[c].heading);
    for (size_t i = 0; i < json_array_size(results); i++) {
        const json_t *result = json_array_get(results, i);
        const json_t *owners[] = {result, pt_device_of(document, result), document};
        char *name = pt_result_name(result, PT_NAME_ROW);
        pt_append(&out, "\r\n", 2);
        pt_append_csv(&out, name);
        free(name);
        for (size_t c = 0; c < PT_LENGTH(columns); c++) {
            const json_t *value = owners[columns[c].owner];
            for (size_t step = 0; step < PT_LENGTH(columns[c].path) && columns[c].path[step];
                 step++)
                value = json_object_get(value, columns[c].path[step]);
            pt_append(&out, ",", 1);
            if (json_is_string(value))
                pt_append_csv(&out, json_string_value(value));
            else if (json_is_true(value))
                pt_print(&out, "true");
            else if (json_is_number(value))
                pt_print(&out, "%.15g", json_number_value(value));
        }
    }
    pt_append(&out, "\r\n", 2);
    return pt_or_abort(pt_take(&out));
}

/* ---- Google Benchmark ---- */

/* The fewest for which its compare.py trusts a U test. */
enum { REPETITIONS = 9 };

/* A median for each process, or else for each of a few runs of consecutive samples. */
static json_t *list_repetitions(const json_t *result)
{
    const json_t *by_process = json_object_get(result, PT_BY_PROCESS);
    const json_t *samples = json_object_get(result, "samples_ns");
    const size_t count = json_array_size(samples);
    const size_t parts = by_process            ? json_array_size(by_process)
                         : count < REPETITIONS ? count
                                               : REPETITIONS;
    json_t *times = json_array();
    for (size_t part = 0; part < parts; part++) {
        json_t *own = by_process ? json_incref(json_array_get(by_process, part)) : json_array();
        for (size_t i = count * part / parts; !by_process && i < count * (part + 1) / parts; i++)
            json_array_append(own, json_array_get(samples, i));
        if (json_array_size(own) > 0)
            json_array_append_new(times, json_real(pt_summarize(own).median));
        json_decref(own);
    }
    if (json_array_size(times) == 0 && pt_median_of(result) > 0)
        json_array_append_new(times, json_real(pt_median_of(result)));
    return times;
}

static json_t *google_context(const json_t *document)
{
    static const char *const levels[] = {"l1_bytes", "l2_bytes", "last_cache_bytes"};
    const json_t *host = json_object_get(document, "host");
    json_t *caches = json_array();
    for (int i = 0; i < (int)PT_LENGTH(levels); i++)
        json_array_append_new(
            caches, json_pack("{s:s, s:i, s:I, s:i}", "type", i ? "Unified" : "Data", "level",
                              i + 1, "size", (json_int_t)pt_number_of(host, levels[i]),
                              "num_sharing", i < 2 ? 1 : (int)pt_number_of(host, "threads")));
    return json_pack("{s:s, s:s, s:i, s:o, s:s}", "date", pt_text_of(document, "date"),
                     "executable", "primtune", "num_cpus", (int)pt_number_of(host, "threads"),
                     "caches", caches, "library_build_type", "release");
}

/* A failed case has one row, with no time. Its readers go by "cpu_time" as often as by "real_time",
 * so both are the host's clock. */
static void append_google_rows(pt_text *out, const json_t *result, const json_t *name)
{
    json_t *times = list_repetitions(result);
    char *quoted = pt_or_abort(json_dumps(name, JSON_ENCODE_ANY));
    if (pt_verdict_of(result) != PT_PASSED)
        append_element(out,
                       json_pack("{s:O, s:O, s:s, s:b, s:s, s:i, s:i, s:i, s:i, s:s}", "name", name,
                                 "run_name", name, "run_type", "iteration", "error_occurred", true,
                                 "error_message", pt_reason_of(result), "threads", 1, "iterations",
                                 0, "real_time", 0, "cpu_time", 0, "time_unit", "ns"));
    for (size_t i = 0; i < json_array_size(times); i++) {
        const double ns = json_number_value(json_array_get(times, i));
        pt_print(out,
                 "%s\n{\"name\": %s, \"run_name\": %s, \"run_type\": \"iteration\", "
                 "\"repetitions\": %zu, "
                 "\"repetition_index\": %zu, \"threads\": 1, \"iterations\": 1, \"real_time\": "
                 "%.1f, \"cpu_time\": %.1f, \"time_unit\": \"ns\"}",
                 out->data[out->length - 1] == '[' ? "" : ",", quoted, quoted,
                 json_array_size(times), i, ns, ns);
    }
    free(quoted);
    json_decref(times);
}

static char *write_google(const json_t *document)
{
    const json_t *results = json_object_get(document, "results");
    json_t *names = list_names(document);
    json_t *context = google_context(document);
    char *context_text = pt_or_abort(json_dumps(context, 0));
    pt_text out = {0};
    pt_print(&out, "{\"context\": %s,\n\"benchmarks\": [", context_text);
    for (size_t i = 0; i < json_array_size(results); i++)
        append_google_rows(&out, json_array_get(results, i), json_array_get(names, i));
    pt_print(&out, "\n]}\n");
    free(context_text);
    json_decref(context);
    json_decref(names);
    return pt_or_abort(pt_take(&out));
}

/* ---- github-action-benchmark, as its customSmallerIsBetter ---- */

static char *write_action(const json_t *document)
{
    const json_t *results = json_object_get(document, "results");
    json_t *names = list_names(document);
    pt_text out = {0};
    pt_print(&out, "[");
    for (size_t i = 0; i < json_array_size(results); i++) {
        const json_t *result = json_array_get(results, i);
        const json_t *time = json_object_get(result, "time_ns");
        const double width = pt_number_of(time, "high") - pt_number_of(time, "low");
        if (pt_median_of(result) > 0)
            append_element(&out,
                           json_pack("{s:O, s:s, s:f, s:o*, s:s}", "name", json_array_get(names, i),
                                     "unit", "ns", "value", pt_median_of(result), "range",
                                     width > 0 ? json_sprintf("\u00b1 %.0f", width / 2) : NULL,
                                     "extra", pt_text_of(result, "config")));
    }
    pt_print(&out, "\n]\n");
    json_decref(names);
    return pt_or_abort(pt_take(&out));
}

/* ---- T4 ---- */

json_t *pt_t4_new(void)
{
    return json_pack("{s:s, s:{s:s}, s:[]}", "schema_version", "1.0.0", "metadata", "timeunit",
                     "milliseconds", "results");
}

static void set_parameter(void *configuration, const char *name, json_int_t value)
{
    json_object_set_new(configuration, name, json_integer(value));
}

json_t *pt_t4_result(const char *search, const char *config, const json_t *outcome, double time_ns)
{
    static const char *const invalidity[] = {
        [PT_PASSED] = "correct",        [PT_WAS_REFUSED] = "constraints",
        [PT_DID_NOT_BUILD] = "compile", [PT_WRONG] = "correctness",
        [PT_TIMED_OUT] = "timeout",     [PT_CRASHED] = "runtime",
    };
    const char *end = config + pt_variant_length(config);
    const char *slash = memchr(config, '/', (size_t)(end - config));
    const char *variant = slash ? slash + 1 : config;
    json_t *configuration = json_pack("{s:s%}", "variant", variant, (size_t)(end - variant));
    pt_visit_parameters(config, set_parameter, configuration);

    const pt_verdict verdict = pt_verdict_of(outcome);
    const json_t *samples = json_object_get(outcome, "samples_ns");
    json_t *runtimes = json_array();
    for (size_t i = 0; i < json_array_size(samples); i++)
        json_array_append_new(runtimes,
                              json_real(json_number_value(json_array_get(samples, i)) / 1e6));
    json_t *time =
        verdict == PT_PASSED ? json_real(time_ns / 1e6) : json_string(pt_reason_of(outcome));
    return json_pack("{s:s, s:o, s:{s:f, s:o}, s:s, s:i, s:[{s:s, s:o, s:s}], s:[s]}", "search",
                     search, "configuration", configuration, "times", "compilation_time",
                     pt_number_of(outcome, "build_ns") / 1e6, "runtimes", runtimes, "invalidity",
                     invalidity[verdict], "correctness", verdict == PT_PASSED, "measurements",
                     "name", "time", "value", time, "unit", "ms", "objectives", "time");
}

static char *write_t4(const json_t *document)
{
    const json_t *results = json_object_get(document, "results");
    json_t *t4 = pt_t4_new();
    char *empty = pt_or_abort(json_dumps(t4, 0));
    pt_text out = {0};
    pt_append(&out, empty, strlen(empty) - strlen("]}"));
    for (size_t i = 0; i < json_array_size(results); i++) {
        const json_t *result = json_array_get(results, i);
        char *name = pt_result_name(result, PT_NAME_CASE);
        char *search =
            pt_or_abort(pt_format("%s on device %.0f", name, pt_number_of(result, "device")));
        append_element(
            &out, pt_t4_result(search, pt_text_of(result, "config"), result, pt_median_of(result)));
        free(search);
        free(name);
    }
    pt_print(&out, "\n]}\n");
    free(empty);
    json_decref(t4);
    return pt_or_abort(pt_take(&out));
}

const pt_writer pt_converters[] = {
    {"csv", ".csv", write_csv},
    {"google-benchmark", NULL, write_google},
    {"github-action-benchmark", NULL, write_action},
    {"t4", NULL, write_t4},
};
