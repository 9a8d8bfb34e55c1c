/* Trials run in a worker process, so that a kernel that crashes or hangs costs only itself.
 * The worker is this program again, spawned afresh: OpenCL does not survive a fork. */
#ifndef PT_WORKER_H
#define PT_WORKER_H

#include "channel.h"

#include <signal.h>
#include <sys/types.h>

/* The hidden command that a worker is started with. */
#define PT_WORKER_COMMAND "worker"

/* The worker's side. Returns its exit status. */
int pt_worker_main(void);

typedef struct pt_worker pt_worker;

/* What primtune-mpi puts between a worker and those who use it. */
typedef struct pt_detour {
    /* In place of pt_worker_trial, which it may reach as pt_own_trial. */
    json_t *(*trial)(pt_worker *worker, const pt_case *c, json_t *subjects, json_t *timing,
                     pt_error *error);

    /* Other ranks with this model of device, which are waiting to help. */
    size_t twins;

    /* Runs up to `twins` + 1 trials at once. Takes `trials`, each [subjects, timing], and returns
     * their replies, with null for one that was cut short. */
    json_t *(*share)(pt_worker *worker, const pt_case *c, json_t *trials, pt_error *error);

    void (*on_profile_entry)(const json_t *entry);
} pt_detour;

/* The caller fills the first part and zeroes the rest. */
struct pt_worker {
    size_t device_number;
    const char *cache_folder; /* or NULL */
    const char *image;        /* or NULL */
    bool only_describes;      /* so a device that needs an image may do without */
    double timeout_s;         /* for one build or run; a large input gets more */
    double stop_at_ns;        /* if not 0, when to give up on a trial without blaming it */
    const pt_detour *detour;  /* or NULL */

    pt_device device;   /* probed; its `id` means nothing in this process */
    char *failed_probe; /* or NULL */

    pid_t pid;
    int socket;
    pt_shared_page *page;

    struct pt_worker *builders;
    size_t builder_count;
    char *builders_folder;
};

/* Set by a signal handler to make pt_worker_trial give up. */
extern volatile sig_atomic_t pt_interrupted;

/* Starts the process, unless it is running. Failure means that the device is not usable. */
bool pt_worker_start(pt_worker *worker, pt_error *error);

/* The next trial gets a fresh process. */
void pt_worker_stop(pt_worker *worker);
void pt_worker_release(pt_worker *worker);

/* pt_run_trial's request and outcomes, as {"outcomes": [...]} with facts about the workload.
 * A subject that kills or stalls the worker gets that as its outcome, and the others run again.
 * Returns NULL without an error if it was interrupted or ran out of time. Takes `subjects` and
 * `timing`, which may be NULL. */
json_t *pt_worker_trial(pt_worker *worker, const pt_case *c, json_t *subjects, json_t *timing,
                        pt_error *error);
json_t *pt_own_trial(pt_worker *worker, const pt_case *c, json_t *subjects, json_t *timing,
                     pt_error *error);

/* How long a step on that many elements may take. */
double pt_allowed_ns(double timeout_s, size_t size, bool sets_up);

/* Gives the worker other processes that build programs for it, through a cache of their own. Call
 * it before the first trial. It does nothing for a count below 2, or if it cannot. */
enum { PT_MOST_BUILDERS = 8 };
void pt_hire_builders(pt_worker *worker, size_t count);

/* Builds the configs side by side and waits for them. A failure shows later, in the config's own
 * trial. Takes `configs`, an array of texts. */
void pt_build_ahead(pt_worker *worker, const pt_problem *problem, json_t *configs);

json_t *pt_subject_json(const pt_subject_kind *kind, const char *name);

/* Marks a subject as one that has passed on this case before, and returns it. */
json_t *pt_verified(json_t *subject);

#endif
