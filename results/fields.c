#include "fields.h"

#include "names.h"
#include "series.h"
#include "text.h"
#include "units.h"

#include <stdlib.h>
#include <string.h>

/* ---- Reading ---- */

static bool are_times(const json_t *samples)
{
    bool ok = json_is_array(samples);
    for (size_t i = 0; ok && i < json_array_size(samples); i++)
        ok = json_is_number(json_array_get(samples, i)) &&
             json_number_value(json_array_get(samples, i)) >= 0;
    return ok;
}

static bool check_times(const json_t *timed, pt_error *error)
{
    const json_t *samples = json_object_get(timed, "samples_ns");
    const json_t *by_process = json_object_get(timed, PT_BY_PROCESS);
    const json_t *summary = json_object_get(timed, "time_ns");
    const json_t *median = json_object_get(summary, "median");
    bool ok = (!samples || are_times(samples)) && (!by_process || json_is_array(by_process)) &&
              (!summary || (json_is_number(median) && json_number_value(median) >= 0));
    for (size_t i = 0; ok && i < json_array_size(by_process); i++)
        ok = are_times(json_array_get(by_process, i));
    return ok || pt_fail(error, PT_INVALID, "its times must be numbers of nanoseconds, from 0 up");
}

static bool check_result(json_t *result, size_t devices, pt_error *error)
{
    json_int_t device = 0;
    json_int_t size = 0;
    const char *text = NULL;
    const char *status = NULL;
    json_error_t mistake;
    if (json_unpack_ex(result, &mistake, 0, "{s:I, s:s, s:s, s:I, s:s}", "device", &device,
                       "primitive", &text, "type", &text, "size", &size, "status", &status))
        return pt_fail(error, PT_INVALID, "%s", mistake.text);
    if (device < 0 || (size_t)device >= devices)
        return pt_fail(error, PT_INVALID, "there is no device %lld", (long long)device);
    if (size < 0)
        return pt_fail(error, PT_INVALID, "its size is negative");
    return pt_find_name(PT_NAMES("status", pt_verdict_names), status, error) >= 0 &&
           check_times(result, error) && check_times(json_object_get(result, "limit"), error);
}

bool pt_check_results(const json_t *document, pt_error *error)
{
    const json_t *devices = json_object_get(document, "devices");
    const json_t *results = json_object_get(document, "results");
    if (!pt_check_format(document, pt_results_format, error))
        return false;
    if (!json_is_array(devices) || !json_is_array(results))
        return pt_fail(error, PT_INVALID, "\"devices\" and \"results\" must be arrays");
    for (size_t i = 0; i < json_array_size(results); i++)
        if (!check_result(json_array_get(results, i), json_array_size(devices), error))
            return pt_blame(error, "results[%zu]", i);
    return true;
}

json_t *pt_read_results(const char *path, pt_error *error)
{
    json_t *document = pt_read_json(path, error);
    if (!document || pt_check_results(document, error))
        return document;
    pt_blame(error, "%s", path);
    json_decref(document);
    return NULL;
}

const json_t *pt_device_of(const json_t *document, const json_t *result)
{
    return json_array_get(json_object_get(document, "devices"),
                          (size_t)json_integer_value(json_object_get(result, "device")));
}

/* ---- Names ---- */

/* Each key that tells results apart. `lead` stands before its value, or alone for a true one.
 * Without one, a hash stands for the text. */
static const struct {
    const char *key, *lead;
    pt_extent extent;
} parts[] = {
    {"primitive", "", PT_NAME_PROBLEM},
    {"type", " ", PT_NAME_PROBLEM},
    {"fields", "x", PT_NAME_PROBLEM},
    {"value_type", "+", PT_NAME_PROBLEM},
    {"value_fields", "x", PT_NAME_PROBLEM},
    {"op", " ", PT_NAME_PROBLEM},
    {"operator", NULL, PT_NAME_PROBLEM},
    {"commutes", " commuting", PT_NAME_PROBLEM},
    {"in_type", " from ", PT_NAME_PROBLEM},
    {"map", " of ", PT_NAME_PROBLEM},
    {"predicate", " if ", PT_NAME_PROBLEM},
    {"begin_bit", " from bit ", PT_NAME_PROBLEM},
    {"end_bit", " below bit ", PT_NAME_PROBLEM},
    {"reverse", " reverse", PT_NAME_PROBLEM},
    {"exclusive", " exclusive", PT_NAME_PROBLEM},
    {"descending", " descending", PT_NAME_PROBLEM},
    {"in_place", " in-place", PT_NAME_PROBLEM},
    {"ranks", " ranks=", PT_NAME_PROBLEM},
    {"data", " ", PT_NAME_INPUT},
    {"input", " ", PT_NAME_INPUT},
    {"input2", " ", PT_NAME_INPUT},
    {"input3", " ", PT_NAME_INPUT},
    {"input4", " ", PT_NAME_INPUT},
    {"steps", " steps=", PT_NAME_INPUT},
    {"tolerance", " tolerance=", PT_NAME_INPUT},
    {"flags", " flags=", PT_NAME_INPUT},
    {"values", " values=", PT_NAME_INPUT},
    {"offsets", " offsets=", PT_NAME_INPUT},
    {"segment_length", " segment=", PT_NAME_INPUT},
    {"kept", " kept=", PT_NAME_INPUT},
    {"offset", " offset=", PT_NAME_INPUT},
    {"initial", " initial", PT_NAME_INPUT},
    {"cache", " cache=", PT_NAME_INPUT},
    {"size", " ", PT_NAME_CASE},
    {"selector", " ", PT_NAME_ROW},
};

char *pt_result_name(const json_t *result, pt_extent extent)
{
    pt_text name = {0};
    for (size_t i = 0; i < PT_LENGTH(parts) && parts[i].extent <= extent; i++) {
        const json_t *value = json_object_get(result, parts[i].key);
        const char *text = json_string_value(value);
        if (text && !parts[i].lead)
            pt_print(&name, ":%06x", (unsigned)(pt_hash(PT_HASH_SEED, text, strlen(text)) >> 40));
        else if (text && strcmp(text, "uniform") != 0)
            pt_print(&name, "%s%s", parts[i].lead, text);
        else if (json_is_true(value))
            pt_print(&name, "%s", parts[i].lead);
        else if (json_is_integer(value))
            pt_print(&name, "%s%s", parts[i].lead,
                     pt_size_words((size_t)json_integer_value(value)).text);
        else if (json_is_real(value))
            pt_print(&name, "%s%g", parts[i].lead, json_real_value(value));
    }
    return pt_or_abort(pt_take(&name));
}

char *pt_device_title(const json_t *device)
{
    return pt_or_abort(pt_format("%s%s (%s, %s)", pt_text_of(device, "name"),
                                 pt_emulation_mark(device), pt_text_of(device, "platform"),
                                 pt_text_of(device, "driver")));
}

json_t *pt_row_names(const json_t *document)
{
    const json_t *results = json_object_get(document, "results");
    json_t *names = json_array();
    json_t *seen = json_object();
    for (size_t i = 0; i < json_array_size(results); i++) {
        const json_t *result = json_array_get(results, i);
        char *name = pt_result_name(result, PT_NAME_ROW);
        char *key = pt_or_abort(pt_format("%.0f %s", pt_number_of(result, "device"), name));
        const json_int_t number = json_integer_value(json_object_get(seen, key)) + 1;
        json_object_set_new(seen, key, json_integer(number));
        json_array_append_new(names, number == 1
                                         ? json_string(name)
                                         : json_sprintf("%s #%lld", name, (long long)number));
        free(key);
        free(name);
    }
    json_decref(seen);
    return names;
}

int pt_variant_length(const char *config)
{
    return (int)strcspn(config, ":+");
}

void pt_visit_parameters(const char *config, pt_parameter_visitor *visit, void *context)
{
    const char *list = config + pt_variant_length(config);
    char *pairs = pt_or_abort(strndup(list, strcspn(list, "+")));
    char *rest = NULL;
    for (char *pair = strtok_r(pairs, ":,", &rest); pair; pair = strtok_r(NULL, ",", &rest)) {
        char *value = strchr(pair, '=');
        if (!value)
            continue;
        *value = '\0';
        visit(context, pair, strtoll(value + 1, NULL, 10));
    }
    free(pairs);
}
