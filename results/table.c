#include "fields.h"

#include "units.h"

#include <stdlib.h>
#include <string.h>

#define CASE_COLUMNS "%-30s %9s  %-14s"
#define TIME_COLUMNS " %9s %9s %8s %8s %6s  "

static pt_words data_words(const json_t *result)
{
    const char *data = pt_text_of(result, "data");
    pt_words words;
    if (json_object_get(result, "segment_length"))
        snprintf(words.text, sizeof words.text, "%s /%.0f", data,
                 pt_number_of(result, "segment_length"));
    else if (json_object_get(result, "kept"))
        snprintf(words.text, sizeof words.text, "%s %.3g%%", data,
                 100 * pt_number_of(result, "kept"));
    else
        snprintf(words.text, sizeof words.text, "%s", data);
    return words;
}

void pt_print_table_head(FILE *out)
{
    fprintf(out, CASE_COLUMNS TIME_COLUMNS "config\n", "", "size", "data", "time", "Gelem/s",
            "GB/s", "serial", "limit");
}

static void print_failure(FILE *out, const json_t *outcome)
{
    const char *reason = pt_reason_of(outcome);
    fprintf(out, "%s: %.*s", pt_text_of(outcome, "status"), (int)strcspn(reason, "\n"), reason);
}

static void print_peer(FILE *out, const json_t *peer, double own_ns)
{
    const double ns = pt_median_of(peer);
    fprintf(out, "%9s%-47s", "", pt_text_of(peer, "name"));
    if (ns > 0)
        fprintf(out, " %9s  primtune is %s as fast", pt_time_words(ns).text,
                pt_figure_words(ns / own_ns, "x").text);
    else
        print_failure(out, peer);
    fputc('\n', out);
}

void pt_print_table_row(FILE *out, const json_t *result)
{
    const double ns = pt_median_of(result);
    const double size = pt_number_of(result, "size");
    char *problem = pt_result_name(result, PT_NAME_PROBLEM);
    fprintf(out, CASE_COLUMNS, problem, pt_size_words((size_t)size).text, data_words(result).text);
    free(problem);
    if (ns <= 0) {
        fputs("  ", out);
        print_failure(out, result);
        fputc('\n', out);
        return;
    }
    const bool tuned = strstr(pt_text_of(result, "chosen_by"), "profile");
    fprintf(out, TIME_COLUMNS "%s%s%s%s\n", pt_time_words(ns).text,
            pt_figure_words(size / ns, "").text,
            pt_figure_words(pt_number_of(result, "bytes") / ns, "").text,
            pt_figure_words(pt_number_of(result, "speedup"), "x").text,
            pt_figure_words(100 * pt_number_of(result, "limit_fraction"), "%").text,
            pt_text_of(result, "config"), tuned ? " (" : "",
            tuned ? pt_text_of(result, "chosen_by") : "", tuned ? ")" : "");
    if (pt_number_of(result, "predicted_ns") > 0)
        fprintf(out, "%9s%-47s %9s\n", "", "its messages, by the model",
                pt_time_words(pt_number_of(result, "predicted_ns")).text);
    const json_t *peers = json_object_get(result, "peers");
    for (size_t i = 0; i < json_array_size(peers); i++)
        print_peer(out, json_array_get(peers, i), ns);
}

void pt_print_table_foot(FILE *out, const json_t *device)
{
    const json_t *sampling = json_object_get(device, "sampling");
    const double launch_ns = pt_median_of(json_object_get(device, "launch"));
    const double build_ns = pt_median_of(json_object_get(device, "build"));
    if (launch_ns > 0)
        fprintf(out, "an empty launch takes %s; ", pt_time_words(launch_ns).text);
    if (build_ns > 0)
        fprintf(out, "a build takes %s; ", pt_time_words(build_ns).text);
    fprintf(out, "%.0f processes, stopped by %s\n", pt_number_of(sampling, "processes"),
            pt_text_of(sampling, "stopped_by"));
}
