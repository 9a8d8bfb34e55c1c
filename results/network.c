#include "network.h"

#include "text.h"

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

/* Variants that the model cannot tell apart are all favoured. */
static json_t *forecast_of(const char *name, const json_t *results)
{
    const json_t *fastest = json_array_get(results, 0);
    double least = INFINITY;
    for (size_t i = 0; i < json_array_size(results); i++) {
        const json_t *result = json_array_get(results, i);
        fastest = pt_median_of(result) < pt_median_of(fastest) ? result : fastest;
        least = fmin(least, pt_number_of(result, "predicted_ns"));
    }
    pt_text favoured = {0};
    for (size_t i = 0; i < json_array_size(results); i++) {
        const char *config = pt_text_of(json_array_get(results, i), "config");
        if (pt_number_of(json_array_get(results, i), "predicted_ns") == least)
            pt_print(&favoured, "%s%.*s", favoured.length ? " or " : "", pt_variant_length(config),
                     config);
    }
    const char *config = pt_text_of(fastest, "config");
    json_t *forecast = json_pack("{s:s, s:s, s:s#}", "case", name, "favoured", favoured.data,
                                 "fastest", config, pt_variant_length(config));
    free(favoured.data);
    return forecast;
}

json_t *pt_list_forecasts(const json_t *document)
{
    const json_t *results = json_object_get(document, "results");
    json_t *cases = json_object();
    for (size_t i = 0; i < json_array_size(results); i++) {
        json_t *result = json_array_get(results, i);
        if (pt_number_of(result, "predicted_ns") <= 0 || pt_median_of(result) <= 0)
            continue;
        char *name = pt_result_name(result, PT_NAME_CASE);
        if (!json_object_get(cases, name))
            json_object_set_new(cases, name, json_array());
        json_array_append(json_object_get(cases, name), result);
        free(name);
    }
    json_t *list = json_array();
    const char *name = NULL;
    json_t *rivals = NULL;
    json_object_foreach (cases, name, rivals)
        if (json_array_size(rivals) > 1)
            json_array_append_new(list, forecast_of(name, rivals));
    json_decref(cases);
    return list;
}
