/* Measures one item of a suite: its configs, the serial baseline, the limit and the peers. */
#ifndef PT_BENCHMARK_H
#define PT_BENCHMARK_H

#include "suite.h"
#include "worker.h"

typedef struct pt_benchmark {
    pt_worker *worker; /* started */
    const pt_topology *topology;
    pt_chooser chooser;
    const json_t *configs;  /* texts; if there are any, these are the rows */
    const json_t *borrowed; /* for a case's name, the texts of more configs */
    bool sweeps;            /* adds each row's neighbours, one parameter at a time */
    bool with_peers, with_baseline, with_limit;
    bool in_rounds; /* takes few samples, keeps the references' too, and adds the host's */
    double seconds; /* of sampling, for each config */
} pt_benchmark;

/* A result for each of the item's rows, without "device". NULL as pt_worker_trial. Given the rows
 * of an `earlier` process, it only times those that passed, without the baseline or the peers. */
json_t *pt_benchmark_item(const pt_benchmark *asked, const pt_item *item, const json_t *earlier,
                          pt_error *error);

/* The outcomes of the driver's "launch" and "build". The build has a sample only if asked. */
json_t *pt_benchmark_driver(const pt_benchmark *benchmark, bool builds, pt_error *error);

#endif
