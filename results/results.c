#include "results.h"

#include "text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const pt_format_id pt_results_format = {"primtune-results", 1};

const char *const pt_verdict_names[] = {"ok",    "refused", "build-failed",
                                        "wrong", "timeout", "crashed"};

pt_verdict pt_verdict_of(const json_t *outcome)
{
    const char *status = json_string_value(json_object_get(outcome, "status"));
    for (unsigned verdict = 0; status && verdict < PT_LENGTH(pt_verdict_names); verdict++)
        if (strcmp(status, pt_verdict_names[verdict]) == 0)
            return (pt_verdict)verdict;
    return PT_CRASHED;
}

const char *pt_reason_of(const json_t *outcome)
{
    const char *reason = json_string_value(json_object_get(outcome, "reason"));
    return reason ? reason : "";
}

json_t *pt_failed_outcome(pt_verdict verdict, const char *reason)
{
    return json_pack("{s:s, s:o}", "status", pt_verdict_names[verdict], "reason",
                     pt_json_text(reason));
}

int pt_compare_doubles(const void *a, const void *b)
{
    const double x = *(const double *)a;
    const double y = *(const double *)b;
    return (x > y) - (x < y);
}

double pt_quantile(double *values, size_t count, double share)
{
    if (count == 0)
        return 0;
    qsort(values, count, sizeof *values, pt_compare_doubles);
    const double position = share * (double)(count - 1);
    const double below = values[(size_t)floor(position)];
    return below + (values[(size_t)ceil(position)] - below) * (position - floor(position));
}

pt_summary pt_summarize(const json_t *samples)
{
    const size_t count = json_array_size(samples);
    double *values = pt_or_abort(calloc(count + 1, sizeof *values));
    for (size_t i = 0; i < count; i++)
        values[i] = json_number_value(json_array_get(samples, i));
    const pt_summary summary = {pt_quantile(values, count, 0.5), pt_quantile(values, count, 0),
                                pt_quantile(values, count, 0.9)};
    free(values);
    return summary;
}

void pt_add_times(json_t *outcome)
{
    const json_t *samples = json_object_get(outcome, "samples_ns");
    if (json_array_size(samples) == 0)
        return;
    const pt_summary summary = pt_summarize(samples);
    json_object_set_new(outcome, "time_ns",
                        json_pack("{s:I, s:I, s:I}", "median", (json_int_t)summary.median, "min",
                                  (json_int_t)summary.min, "p90", (json_int_t)summary.p90));
}

double pt_median_of(const json_t *timed)
{
    return json_number_value(json_object_get(json_object_get(timed, "time_ns"), "median"));
}

char *pt_write_json(const json_t *document)
{
    return pt_or_abort(pt_json_file_text(document));
}
