/* Statistics over processes. Each process gives one number, the logarithm of its typical time,
 * because the samples within one process are not independent. docs/ci.md has the method. */
#ifndef PT_SERIES_H
#define PT_SERIES_H

#include "results.h"

#define PT_BY_PROCESS "samples_by_process_ns"

/* All zero where there are too few processes. */
typedef struct pt_interval {
    double centre, low, high;
} pt_interval;

/* The value that Student's t exceeds with this chance. */
double pt_student_t(double chance, unsigned freedom);

/* Of a timed thing that was measured in rounds, in nanoseconds, at 95%. */
pt_interval pt_time_interval(const json_t *timed);

/* Puts that into its "time_ns". */
void pt_add_interval(json_t *timed);

/* Something timed, with the host's references that were sampled in turns with it. */
typedef struct pt_series {
    const json_t *timed, *host;
} pt_series;

/* Of the time after over the time before, less what the references explain. The true ratio lies
 * beyond either end with that `chance`. If `paired`, their processes ran side by side. */
pt_interval pt_ratio_interval(pt_series before, pt_series after, bool paired, double chance);

#endif
