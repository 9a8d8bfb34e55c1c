#include "t4.h"

#include "results.h"
#include "text.h"

#include <stdlib.h>
#include <string.h>

/* ---- Recording ---- */

void pt_t4_add(json_t *t4, const char *search, const pt_config *config, const json_t *outcome,
               bool is_start)
{
    json_t *result = pt_t4_result(search, pt_config_format(config).text, outcome,
                                  json_number_value(json_object_get(outcome, "scaled_ns")));
    if (is_start)
        json_object_set_new(result, "start", json_true());
    json_array_append_new(json_object_get(t4, "results"), result);
}

/* ---- Replaying ---- */

enum { MOST_AXES = 64, MOST_POINTS = 1000000 };

static bool has_text(const json_t *object, const char *key, const char *text)
{
    const char *value = json_string_value(json_object_get(object, key));
    return value && strcmp(value, text) == 0;
}

/* 0 for a config that failed. */
static double time_of(const json_t *result)
{
    const json_t *measurements = json_object_get(result, "measurements");
    if (json_object_get(result, "invalidity") && !has_text(result, "invalidity", "correct"))
        return 0;
    for (size_t i = 0; i < json_array_size(measurements); i++)
        if (has_text(json_array_get(measurements, i), "name", "time"))
            return fmax(
                json_number_value(json_object_get(json_array_get(measurements, i), "value")), 0);
    return 0;
}

/* The index of `key` in an object that numbers its keys as they first appear. */
static size_t number_key(json_t *numbers, const char *key)
{
    if (!json_object_get(numbers, key))
        json_object_set_new(numbers, key, json_integer((json_int_t)json_object_size(numbers)));
    return (size_t)json_integer_value(json_object_get(numbers, key));
}

/* A value that is not a number, such as a name, gets one that is no power of two. */
static double number_value(json_t *names, const json_t *value)
{
    if (json_is_number(value) || json_is_boolean(value))
        return json_is_true(value) ? 1 : json_number_value(value);
    char *text = pt_or_abort(json_dumps(value, JSON_ENCODE_ANY));
    const size_t number = number_key(names, text);
    free(text);
    return 3 + 2 * (double)number;
}

static bool find_axes(const json_t *results, json_t *axes, pt_error *error)
{
    const json_t *search = json_object_get(json_array_get(results, 0), "search");
    if (json_array_size(results) == 0 || json_array_size(results) > MOST_POINTS)
        return pt_fail(error, PT_INVALID, "a T4 space has \"results\", with 1 to %d entries",
                       MOST_POINTS);
    for (size_t i = 0; i < json_array_size(results); i++) {
        const json_t *result = json_array_get(results, i);
        json_t *configuration = json_object_get(result, "configuration");
        if (!json_is_object(configuration))
            return pt_fail(error, PT_INVALID, "results[%zu] has no \"configuration\"", i);
        if (search && !json_equal(search, json_object_get(result, "search")))
            return pt_fail(error, PT_INVALID,
                           "it holds several searches; record one problem at one size");
        const char *key = NULL;
        json_t *value = NULL;
        json_object_foreach (configuration, key, value)
            number_key(axes, key);
        if (json_object_size(axes) > MOST_AXES)
            return pt_fail(error, PT_INVALID, "it has more than %d parameters", MOST_AXES);
    }
    return true;
}

/* A parameter that a config lacks is -1. */
static double *read_points(const json_t *results, json_t *axes)
{
    const size_t width = json_object_size(axes);
    double *values = pt_or_abort(calloc(json_array_size(results) * width + 1, sizeof *values));
    json_t *names = json_object();
    for (size_t i = 0; i < json_array_size(results); i++) {
        const json_t *configuration = json_object_get(json_array_get(results, i), "configuration");
        const char *key = NULL;
        json_t *axis = NULL;
        json_object_foreach (axes, key, axis) {
            const json_t *value = json_object_get(configuration, key);
            values[i * width + (size_t)json_integer_value(axis)] =
                value ? number_value(names, value) : -1;
        }
    }
    json_decref(names);
    return values;
}

static void search_points(const json_t *results, pt_search *search, size_t budget)
{
    for (size_t i = 0; i < json_array_size(results) && search->told < budget; i++) {
        if (json_is_true(json_object_get(json_array_get(results, i), "start"))) {
            pt_search_start_at(search, i);
            pt_search_tell(search, i, time_of(json_array_get(results, i)));
        }
    }
    for (size_t point = 0; search->told < budget && (point = pt_search_ask(search)) != PT_NO_POINT;)
        pt_search_tell(search, point, time_of(json_array_get(results, point)));
}

bool pt_t4_replay(const char *path, pt_strategy strategy, size_t budget, uint64_t seed,
                  pt_replay *replay, pt_error *error)
{
    *replay = (pt_replay){0};
    json_t *t4 = pt_read_json(path, error);
    if (!t4)
        return false;
    const json_t *results = json_object_get(t4, "results");
    json_t *axes = json_object();
    for (size_t i = 0; i < json_array_size(results); i++) {
        const double time = time_of(json_array_get(results, i));
        if (time > 0 && (replay->optimum == 0 || time < replay->optimum))
            replay->optimum = time;
    }
    if (find_axes(results, axes, error) && replay->optimum == 0)
        pt_fail(error, PT_INVALID, "none of its results has a measurement named \"time\"");
    if (error->status == PT_OK) {
        double *values = read_points(results, axes);
        pt_search search;
        pt_search_begin(&search,
                        (pt_space){json_array_size(results), json_object_size(axes), values},
                        strategy, seed);
        search_points(results, &search, budget);
        replay->best = search.best_time;
        replay->evaluations = search.told;
        pt_search_end(&search);
        free(values);
    }
    json_decref(axes);
    json_decref(t4);
    return error->status == PT_OK || pt_blame(error, "%s", path);
}
