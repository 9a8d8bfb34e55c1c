/* The report's section on runs of primtune-mpi. */
#include "report.h"

#include "escape.h"
#include "fleet.h"
#include "network.h"
#include "units.h"

#include <stdlib.h>
#include <string.h>

static void write_name(pt_text *out, const json_t *result)
{
    char *name = pt_result_name(result, PT_NAME_CASE);
    pt_print(out, "<tr><td>");
    pt_append_xml(out, name);
    free(name);
}

static void write_stragglers(pt_text *out, const json_t *run)
{
    json_t *sentences = pt_list_stragglers(run);
    for (size_t i = 0; i < json_array_size(sentences); i++) {
        pt_print(out, "<p><b>");
        pt_append_xml(out, json_string_value(json_array_get(sentences, i)));
        pt_print(out, ".</b></p>\n");
    }
    json_decref(sentences);
}

static void write_projections(pt_text *out, const json_t *results, pt_network network)
{
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(results); i++) {
        const json_t *result = json_array_get(results, i);
        if (pt_project_ns(network, result, 2) <= 0)
            continue;
        if (count++ == 0)
            pt_print(out, "<p><b>A projection, not a measurement:</b> the times that the fit and "
                          "one rank's kernels give, with as "
                          "many elements on each rank, and no "
                          "contention.</p><table><tr><th>Case<th class=n>Measured"
                          "<th class=n>4 ranks<th class=n>16<th class=n>64<th class=n>256<th "
                          "class=n>1,024\n");
        write_name(out, result);
        pt_print(out, "<td class=n><b>%s</b>", pt_time_words(pt_median_of(result)).text);
        for (unsigned ranks = 4; ranks <= 1024; ranks *= 4)
            pt_print(out, "<td class=n><i>%s</i>",
                     pt_time_words(pt_project_ns(network, result, ranks)).text);
    }
    pt_print(out, "%s", count ? "</table>\n" : "");
}

static void write_predictions(pt_text *out, const json_t *results)
{
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(results); i++) {
        const json_t *result = json_array_get(results, i);
        const char *config = pt_text_of(result, "config");
        if (pt_number_of(result, "predicted_ns") <= 0)
            continue;
        if (count++ == 0)
            pt_print(
                out,
                "<details><summary>Each time, beside the model's time for its messages</summary>"
                "<table><tr><th>Case<th>Variant<th class=n>Measured<th class=n>Model\n");
        char *variant = pt_or_abort(strndup(config, (size_t)pt_variant_length(config)));
        write_name(out, result);
        pt_print(out, "<td>");
        pt_append_xml(out, variant);
        pt_print(out, "<td class=n>%s<td class=n>%s\n", pt_time_words(pt_median_of(result)).text,
                 pt_time_words(pt_number_of(result, "predicted_ns")).text);
        free(variant);
    }
    pt_print(out, "%s", count ? "</table></details>\n" : "");
}

static void write_forecasts(pt_text *out, const json_t *run)
{
    static const char *const keys[] = {"case", "favoured", "fastest"};
    json_t *forecasts = pt_list_forecasts(run);
    for (size_t i = 0; i < json_array_size(forecasts); i++) {
        pt_print(out, "%s<tr>",
                 i ? "" : "<table><tr><th>Case<th>The model favours<th>The fastest was\n");
        for (size_t k = 0; k < PT_LENGTH(keys); k++) {
            pt_print(out, "<td>");
            pt_append_xml(out, pt_text_of(json_array_get(forecasts, i), keys[k]));
        }
    }
    pt_print(out, "%s", json_array_size(forecasts) ? "</table>\n" : "");
    json_decref(forecasts);
}

void pt_write_cluster(pt_text *out, const pt_study *study)
{
    for (size_t r = 0; r < json_array_size(study->runs); r++) {
        const json_t *run = json_array_get(study->runs, r);
        const pt_network network = pt_network_of(run);
        write_stragglers(out, run);
        if (!json_object_get(run, "network"))
            continue;
        const double nodes = pt_number_of(json_object_get(run, "network"), "nodes");
        pt_print(out, "<h3>");
        pt_append_xml(out, pt_text_of(run, "file"));
        pt_print(out,
                 " <small>t<sub>s</sub> = %s, t<sub>w</sub> = %.3g ns a byte, on %.0f "
                 "machine%s</small></h3>\n",
                 pt_time_words(network.start_ns).text, network.byte_ns, nodes,
                 nodes == 1 ? "" : "s");
        write_projections(out, json_object_get(run, "results"), network);
        write_forecasts(out, run);
        write_predictions(out, json_object_get(run, "results"));
    }
}
