/* The result format. schema/results.schema.json states it. */
#ifndef PT_RESULTS_H
#define PT_RESULTS_H

#include "document.h"

#include <stdio.h>

extern const pt_format_id pt_results_format;

typedef enum pt_verdict {
    PT_PASSED,
    PT_WAS_REFUSED,
    PT_DID_NOT_BUILD,
    PT_WRONG,
    PT_TIMED_OUT,
    PT_CRASHED,
} pt_verdict;
extern const char *const pt_verdict_names[PT_CRASHED + 1];

/* The "status" of a result or an outcome. */
pt_verdict pt_verdict_of(const json_t *outcome);

/* Its "reason", or "". */
const char *pt_reason_of(const json_t *outcome);

json_t *pt_failed_outcome(pt_verdict verdict, const char *reason);

typedef struct pt_summary {
    double median, min, p90;
} pt_summary;

/* Of an array of numbers. All zero for none. */
pt_summary pt_summarize(const json_t *samples);

/* For qsort. */
int pt_compare_doubles(const void *a, const void *b);

/* Sorts `values`, and returns the one that lies `share` of the way through them. */
double pt_quantile(double *values, size_t count, double share);

/* Adds "time_ns" to an outcome that has "samples_ns". */
void pt_add_times(json_t *outcome);

/* The median of "time_ns", or 0. */
double pt_median_of(const json_t *timed);

/* A way to write a document. The caller frees the text. */
typedef struct pt_writer {
    const char *name;
    const char *suffix; /* of a file name that asks for it, or NULL */
    char *(*write)(const json_t *document);
} pt_writer;

char *pt_write_json(const json_t *document);

/* The table that `bench` prints, a row at a time. */
void pt_print_table_head(FILE *out);
void pt_print_table_row(FILE *out, const json_t *result);

/* After rounds: the driver's own times, and how the sampling ended. */
void pt_print_table_foot(FILE *out, const json_t *device);

#endif
