/* Measures a suite in rounds, each in a fresh process. One binary's speed differs between processes
 * by more than it does within one, so only this gives an interval that can be trusted. */
#ifndef PT_ROUNDS_H
#define PT_ROUNDS_H

#include "baton.h"
#include "benchmark.h"

typedef struct pt_sampling {
    size_t processes; /* exactly this many; if 0, the stopping rule decides */
    double budget_s;
    pt_baton *baton;
    void (*on_round)(size_t done);
} pt_sampling;

/* The results of all the suite's items, as far as they got. Adds the driver's "launch" and "build"
 * times to `device`, and "sampling", which says why it stopped. */
json_t *pt_benchmark_in_rounds(const pt_benchmark *benchmark, const pt_suite *suite,
                               const pt_sampling *rounds, json_t *device, pt_error *error);

#endif
