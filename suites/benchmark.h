/* Measures one item of a suite: its configs, the serial baseline, the limit and the peers. */
#ifndef PT_BENCHMARK_H
#define PT_BENCHMARK_H

#include "suite.h"
#include "worker.h"

typedef struct pt_benchmark {
    pt_worker *worker; /* started */
    const pt_topology *topology;
    pt_chooser chooser;
    const json_t *configs; /* texts; if there are any, these are the rows */
    bool with_peers, with_baseline;
    double seconds; /* of sampling, for each config */
} pt_benchmark;

/* A result for each of the item's rows, without "device". NULL as pt_worker_trial. */
json_t *pt_benchmark_item(const pt_benchmark *benchmark, const pt_item *item, pt_error *error);

#endif
