/* The stages of a goal, for tuner.c. Each step of each goes through the journal. */
#ifndef PT_STAGES_H
#define PT_STAGES_H

#include "tuner.h"

/* ---- ledger.c ---- */

/* The journal's key for a step of the present goal. The caller frees it. */
char *pt_step_key(const pt_tuner *tuner, const char *step, const char *subject);

/* A step that runs on the device. It returns its result, or NULL if it was cut short. */
typedef json_t *pt_step(pt_tuner *tuner, const void *context);

/* The journal's result for the step or, if it has none, that of running it now. The journal owns
 * it. A step on one config that was begun and never ended may have brought the machine down, so it
 * counts as crashed, unless it is `trusted`. */
const json_t *pt_journalled(pt_tuner *tuner, const char *step, const char *subject, bool trusted,
                            pt_step *run, const void *context);

/* Whether to go on with work that should end by `until_ns`, which may be 0 for no limit. */
bool pt_may_go_on(const pt_tuner *tuner, double until_ns);

/* ---- explore.c ---- */

/* The configs that passed, fastest first. */
typedef struct pt_field {
    pt_contender *list;
    size_t count, evaluations;
} pt_field;

/* Verifies and times one config on the goal's first input. 0 if it failed or was cut short. */
double pt_evaluate(pt_tuner *tuner, const char *config, double best_ns, bool trusted,
                   const json_t **outcome);

pt_field pt_explore(pt_tuner *tuner, const pt_candidates *candidates, double until_ns);

/* ---- race.c ---- */

/* A challenger wins if the whole interval of its margin lies above this. */
#define PT_LEAST_GAIN 1.005

/* Times the contenders in turns, on every input, in one fresh process after another. Sets each
 * one's margin over the first, or marks it as failed. */
void pt_race(pt_tuner *tuner, pt_contender *contenders, size_t count, double until_ns);

#endif
