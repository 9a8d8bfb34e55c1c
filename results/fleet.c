#include "fleet.h"

#include "text.h"

#include <math.h>
#include <stdlib.h>

/* A rank is singled out if the median of its cases is this much slower than its twins' median. */
#define SLOW 1.2

/* Each case of each model, to a list of [device, ns]. */
static json_t *group_twins(const json_t *document)
{
    const json_t *results = json_object_get(document, "results");
    json_t *groups = json_object();
    for (size_t i = 0; i < json_array_size(results); i++) {
        const json_t *result = json_array_get(results, i);
        const json_t *device = pt_device_of(document, result);
        if (!json_object_get(device, "rank") || pt_median_of(result) <= 0)
            continue;
        char *title = pt_device_title(device);
        char *name = pt_result_name(result, PT_NAME_ROW);
        char *key =
            pt_or_abort(pt_format("%s %.0f %s", title, pt_number_of(device, "cores"), name));
        if (!json_object_get(groups, key))
            json_object_set_new(groups, key, json_array());
        json_array_append_new(
            json_object_get(groups, key),
            json_pack("[O, f]", json_object_get(result, "device"), pt_median_of(result)));
        free(key);
        free(name);
        free(title);
    }
    return groups;
}

/* The lower median, so that of two twins the faster is the measure. */
static void add_ratios(json_t *ratios, const json_t *group)
{
    const size_t count = json_array_size(group);
    double *times = pt_or_abort(calloc(count, sizeof *times));
    for (size_t i = 0; i < count; i++)
        times[i] = json_number_value(json_array_get(json_array_get(group, i), 1));
    qsort(times, count, sizeof *times, pt_compare_doubles);
    for (size_t i = 0; count > 1 && i < count; i++) {
        const json_t *pair = json_array_get(group, i);
        json_array_append_new(
            json_array_get(ratios, (size_t)json_integer_value(json_array_get(pair, 0))),
            json_real(
                fmin(json_number_value(json_array_get(pair, 1)) / times[(count - 1) / 2], 1e9)));
    }
    free(times);
}

json_t *pt_list_stragglers(const json_t *document)
{
    const json_t *devices = json_object_get(document, "devices");
    json_t *groups = group_twins(document);
    json_t *ratios = json_array();
    for (size_t i = 0; i < json_array_size(devices); i++)
        json_array_append_new(ratios, json_array());
    const char *key = NULL;
    json_t *group = NULL;
    json_object_foreach (groups, key, group)
        add_ratios(ratios, group);
    json_t *sentences = json_array();
    for (size_t i = 0; i < json_array_size(devices); i++) {
        const json_t *device = json_array_get(devices, i);
        const double ratio = pt_summarize(json_array_get(ratios, i)).median;
        const size_t cases = json_array_size(json_array_get(ratios, i));
        if (ratio >= SLOW)
            json_array_append_new(
                sentences, json_sprintf("rank %.0f on %s is slower than its twins: %.2f times "
                                        "their time, over %zu case%s",
                                        pt_number_of(device, "rank"), pt_text_of(device, "node"),
                                        ratio, cases, cases == 1 ? "" : "s"));
    }
    json_decref(ratios);
    json_decref(groups);
    return sentences;
}
