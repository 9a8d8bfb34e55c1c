/* Answers requests for trials at a station, and keeps the last case's data for the next. */
#ifndef PT_DESK_H
#define PT_DESK_H

#include "trial.h"

/* Starts zeroed, but for `rank`. */
typedef struct pt_desk {
    pt_topology topology;
    pt_station station;
    size_t rank;
    pt_workload workload;
    json_t *current_case; /* what the workload was made from, or NULL */
    bool rotates;
} pt_desk;

/* Opens the device, and moves this thread near it. */
bool pt_desk_open(pt_desk *desk, const pt_device *device, const pt_options *options,
                  pt_error *error);
void pt_desk_close(pt_desk *desk);

/* The request is pt_run_trial's, with a "case". The reply has "outcomes" and facts about the
 * workload, or else an error. */
json_t *pt_desk_trial(pt_desk *desk, const json_t *request, pt_pulse *pulse);

#endif
