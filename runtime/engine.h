/* The engine and its plans, as the rest of primtune sees them. */
#ifndef PT_ENGINE_H
#define PT_ENGINE_H

#include "choice.h"
#include "lease.h"
#include "primtune.h"
#include "program.h"

#include <pthread.h>

struct pt_engine {
    cl_context context;
    pt_device device;
    pt_error failed_probe; /* an advertised feature that is not used, and why */
    pt_chooser chooser;
    bool usable;

    pthread_mutex_t build_lock; /* for `programs`; taken before `lock` where both are */
    pt_programs programs;

    pthread_mutex_t lock; /* for the rest */
    pt_lease *leases;
    struct pt_route *routes;
    struct pt_thread_error *errors;
};

/* A problem and a config, built for the engine's device. Good for any count. It must not move,
 * and needs no release: its programs are the engine's. */
typedef struct pt_plan {
    pt_engine *engine;
    unsigned root;
    pt_stage stage[PT_MAX_STAGES];
} pt_plan;

/* Builds exactly this config or fails. */
bool pt_plan_build(pt_plan *plan, pt_engine *engine, const pt_config *config, pt_error *error);

typedef struct pt_run_report {
    bool enqueued; /* something, even if the run failed */
    unsigned launches;
    size_t scratch_bytes;
    cl_event *first; /* set by the caller, if it wants the first command's event */
} pt_run_report;

/* The one path by which anything runs. The job is taken as valid. `events` may be NULL. */
bool pt_plan_run(const pt_plan *plan, cl_command_queue queue, const pt_job *job,
                 const pt_events *events, pt_run_report *report, pt_error *error);

/* Runs the job with the first choice that builds and fits. */
bool pt_engine_run(pt_engine *engine, cl_command_queue queue, const pt_problem *problem,
                   const pt_job *job, const pt_events *events, pt_error *error);

/* Builds each choice that could be the first for some count. */
bool pt_engine_build(pt_engine *engine, const pt_problem *problem, pt_error *error);

/* Hands the error over to pt_message, and returns its status. */
pt_status pt_engine_keep_error(pt_engine *engine, pt_error *error);

#endif
