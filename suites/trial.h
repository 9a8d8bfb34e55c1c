/* A trial: subjects on one workload. Each gets a verdict, and then those that passed are timed. */
#ifndef PT_TRIAL_H
#define PT_TRIAL_H

#include "subject.h"

#include <stdatomic.h>

/* What a trial is doing, for another process to watch. It changes outside the timed spans. */
typedef struct pt_pulse {
    atomic_int subject; /* -1 for none */
    atomic_uint steps;  /* goes up with each build and each run */
} pt_pulse;

/* A request is {"subjects": [{"kind": ..., "name": ...}, ...], "timing": {...}}. A subject that is
 * marked "verified" skips its verdict.
 *
 * Without "timing" there are only verdicts. With it, subjects take turns until "seconds" have
 * passed for each and it has had "turns" turns; a slow one is let off sooner. With a "cutoff", the
 * trial ends once the first subject has proved that many times slower than the second. With
 * "steady", all threads are pinned and turns are short.
 *
 * The reply has an outcome for each subject: "status", and "reason" or "samples_ns". */
json_t *pt_run_trial(const pt_station *station, pt_workload *workload, const json_t *request,
                     pt_pulse *pulse);

#endif
