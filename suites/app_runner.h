/* Runs one config of an application. Trials and `run` both go through it. */
#ifndef PT_APP_RUNNER_H
#define PT_APP_RUNNER_H

#include "app_case.h"
#include "station.h"

typedef struct pt_app_runner {
    const pt_station *station;
    const pt_method *method;
    pt_engine *own_engine; /* bound to the config's child, if it has one */
    pt_stage stage;
    pt_workspace workspace;
} pt_app_runner;

/* After a failure it still needs closing. */
bool pt_app_open(pt_app_runner *runner, const pt_station *station, const pt_config *config,
                 pt_error *error);
void pt_app_close(pt_app_runner *runner);

/* Takes one of the method's steps to completion. `arrays` are a case's. */
bool pt_app_do(pt_app_runner *runner, void (*step)(const pt_app_call *), const pt_app_data *host,
               const cl_mem *arrays, pt_error *error);

#endif
