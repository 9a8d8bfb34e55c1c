#include "network.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

pt_network pt_fit_network(const json_t *points)
{
    double ss = 0;
    double sw = 0;
    double ww = 0;
    double s1 = 0;
    double w1 = 0;
    for (size_t i = 0; i < json_array_size(points); i++) { /* t_s s + t_w w should be 1 */
        const double s = 1 / json_number_value(json_array_get(json_array_get(points, i), 1));
        const double w = s * json_number_value(json_array_get(json_array_get(points, i), 0));
        ss += s * s;
        sw += s * w;
        ww += w * w;
        s1 += s;
        w1 += w;
    }
    const double determinant = ss * ww - sw * sw;
    return determinant > 0 ? (pt_network){fmax((s1 * ww - w1 * sw) / determinant, 0),
                                          fmax((w1 * ss - s1 * sw) / determinant, 0)}
                           : (pt_network){0, 0};
}

pt_network pt_network_of(const json_t *document)
{
    const json_t *fit = json_object_get(document, "network");
    return (pt_network){pt_number_of(fit, "start_ns"), pt_number_of(fit, "byte_ns")};
}

/* docs/cluster.md has the formulas. */
double pt_project_ns(pt_network network, const json_t *result, double ranks)
{
    enum { TOTAL_BYTES = 66, AGREEMENTS = 2 };
    const double local = pt_number_of(result, "local_ns");
    const double levels = ceil(log2(ranks));
    const double agreeing = AGREEMENTS * levels * network.start_ns;
    if (local > 0 && strcmp(pt_text_of(result, "primitive"), "scan") == 0)
        return local + agreeing + levels * network.start_ns +
               (ranks - 1) * TOTAL_BYTES * network.byte_ns;
    if (local <= 0 || strcmp(pt_text_of(result, "primitive"), "sort") != 0)
        return 0;
    const char *type = pt_text_of(result, "type");
    const double rounds = strtod(type + (*type != '\0'), NULL) + 5;
    const double bytes = pt_number_of(result, "bytes") / 2;
    return local + agreeing + levels * pt_number_of(result, "merge_ns") +
           rounds * levels * pt_message_ns(network, 8 * ranks) +
           (ranks - 1) * pt_message_ns(network, bytes / ranks);
}

static void keep_least(json_t *forecast, const char *key, const json_t *result, bool by_prediction)
{
    const json_t *held = json_object_get(forecast, key);
    if (!held ||
        (by_prediction ? pt_number_of(result, "predicted_ns") < pt_number_of(held, "predicted_ns")
                       : pt_median_of(result) < pt_median_of(held)))
        json_object_set(forecast, key, (json_t *)result);
}

static json_t *variant_of(const json_t *result)
{
    const char *config = pt_text_of(result, "config");
    return json_stringn(config, (size_t)pt_variant_length(config));
}

json_t *pt_list_forecasts(const json_t *document)
{
    const json_t *results = json_object_get(document, "results");
    json_t *cases = json_object();
    for (size_t i = 0; i < json_array_size(results); i++) {
        const json_t *result = json_array_get(results, i);
        if (pt_number_of(result, "predicted_ns") <= 0 || pt_median_of(result) <= 0)
            continue;
        char *name = pt_result_name(result, PT_NAME_CASE);
        if (json_object_get(cases, name))
            json_object_set_new(json_object_get(cases, name), "several", json_true());
        else
            json_object_set_new(cases, name, json_object());
        keep_least(json_object_get(cases, name), "favoured", result, true);
        keep_least(json_object_get(cases, name), "fastest", result, false);
        free(name);
    }
    json_t *list = json_array();
    const char *name = NULL;
    json_t *forecast = NULL;
    json_object_foreach (cases, name, forecast) {
        const json_t *favoured = json_object_get(forecast, "favoured");
        const json_t *fastest = json_object_get(forecast, "fastest");
        const bool ties =
            pt_number_of(fastest, "predicted_ns") == pt_number_of(favoured, "predicted_ns");
        if (json_object_get(forecast, "several"))
            json_array_append_new(list, json_pack("{s:s, s:o, s:o}", "case", name, "favoured",
                                                  variant_of(ties ? fastest : favoured), "fastest",
                                                  variant_of(fastest)));
    }
    json_decref(cases);
    return list;
}
