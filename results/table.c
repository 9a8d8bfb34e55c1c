#include "results.h"

#include "units.h"

#include <string.h>

#define CASE_COLUMNS "%-8s %-13s %9s  %-14s"
#define TIME_COLUMNS " %9s %9s %8s %8s %6s  "

static const char *text_of(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static double number_of(const json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
}

/* Three figures, or "-" for nothing. */
static pt_words figure(double value, const char *unit)
{
    pt_words words = {"-"};
    if (value > 0)
        snprintf(words.text, sizeof words.text, "%.*f%s",
                 *unit == '%' ? 0 : (value < 9.995) + (value < 99.95), value, unit);
    return words;
}

static pt_words problem_words(const json_t *result)
{
    const char *values = text_of(result, "value_type");
    const char *op = text_of(result, "op");
    pt_words words;
    snprintf(words.text, sizeof words.text, "%s%s%s%s%s%s%s%s", text_of(result, "type"),
             *values ? "+" : "", values, *op ? " " : "", op,
             json_is_true(json_object_get(result, "exclusive")) ? " excl" : "",
             json_is_true(json_object_get(result, "descending")) ? " desc" : "",
             *op && json_is_true(json_object_get(result, "in_place")) ? " inpl" : "");
    return words;
}

static pt_words data_words(const json_t *result)
{
    const char *data = text_of(result, "data");
    pt_words words;
    if (json_object_get(result, "segment_length"))
        snprintf(words.text, sizeof words.text, "%s /%.0f", data,
                 number_of(result, "segment_length"));
    else if (json_object_get(result, "kept"))
        snprintf(words.text, sizeof words.text, "%s %.3g%%", data, 100 * number_of(result, "kept"));
    else
        snprintf(words.text, sizeof words.text, "%s", data);
    return words;
}

void pt_print_table_head(FILE *out)
{
    fprintf(out, CASE_COLUMNS TIME_COLUMNS "config\n", "", "type", "size", "data", "time",
            "Gelem/s", "GB/s", "serial", "limit");
}

static void print_failure(FILE *out, const json_t *outcome)
{
    const char *reason = pt_reason_of(outcome);
    fprintf(out, "%s: %.*s", text_of(outcome, "status"), (int)strcspn(reason, "\n"), reason);
}

static void print_peer(FILE *out, const json_t *peer, double own_ns)
{
    const double ns = pt_median_of(peer);
    fprintf(out, "%9s%-38s", "", text_of(peer, "name"));
    if (ns > 0)
        fprintf(out, " %9s  primtune is %s as fast", pt_time_words(ns).text,
                figure(ns / own_ns, "x").text);
    else
        print_failure(out, peer);
    fputc('\n', out);
}

void pt_print_table_row(FILE *out, const json_t *result)
{
    const double ns = pt_median_of(result);
    const double size = number_of(result, "size");
    fprintf(out, CASE_COLUMNS, text_of(result, "primitive"), problem_words(result).text,
            pt_size_words((size_t)size).text, data_words(result).text);
    if (ns <= 0) {
        fputs("  ", out);
        print_failure(out, result);
        fputc('\n', out);
        return;
    }
    const bool tuned = strstr(text_of(result, "chosen_by"), "profile");
    fprintf(out, TIME_COLUMNS "%s%s%s%s\n", pt_time_words(ns).text, figure(size / ns, "").text,
            figure(number_of(result, "bytes") / ns, "").text,
            figure(number_of(result, "speedup"), "x").text,
            figure(100 * number_of(result, "limit_fraction"), "%").text, text_of(result, "config"),
            tuned ? " (" : "", tuned ? text_of(result, "chosen_by") : "", tuned ? ")" : "");
    const json_t *peers = json_object_get(result, "peers");
    for (size_t i = 0; i < json_array_size(peers); i++)
        print_peer(out, json_array_get(peers, i), ns);
}
