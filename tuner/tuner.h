/* Tunes one device: for each goal a search, a race, a verification and a profile entry. */
#ifndef PT_TUNER_H
#define PT_TUNER_H

#include "candidates.h"
#include "journal.h"
#include "search.h"
#include "worker.h"

typedef struct pt_margin {
    double ratio, low, high; /* of the rival's time to the winner's, with its 95% interval */
    unsigned processes;      /* 0 if there was no race */
} pt_margin;

typedef struct pt_contender {
    pt_config_text config;
    double time_ns;
    pt_margin margin;
    bool failed;
} pt_contender;

typedef enum pt_finding_kind {
    PT_NOTHING_FOUND,
    PT_HELD,
    PT_TIED,
    PT_IMPROVED,
    PT_PROVISIONAL,
    PT_DONE_BEFORE
} pt_finding_kind;

/* What became of a goal. */
typedef struct pt_finding {
    pt_finding_kind kind;
    pt_config_text config;
    double time_ns;
    pt_margin margin; /* against the choice that stood before; for a tie, the best challenger's */
    size_t evaluations;
    char *reason; /* why nothing was found */
    bool refused; /* and more time would not change that */
} pt_finding;

extern const char *const pt_finding_names[PT_DONE_BEFORE + 1];

typedef struct pt_tuner pt_tuner;

/* The caller fills the first part and zeroes the rest. */
struct pt_tuner {
    pt_worker *worker; /* started */
    const pt_topology *topology;
    const char *profile_path;
    pt_image image; /* if it has a path, the search is among what it holds */
    pt_journal *journal;
    json_t *t4; /* or NULL */
    pt_strategy strategy;
    uint64_t seed;
    bool ignores_topology;
    double end_ns;      /* when all must be done, or 0 */
    size_t evaluations; /* for each goal, or 0 */

    void (*on_progress)(const pt_tuner *tuner, size_t evaluations, double best_ns);
    void (*on_failure)(const char *config, const json_t *outcome);
    void (*on_finding)(pt_tuner *tuner, const pt_finding *finding);

    pt_error *error;

    const pt_goal *goal;
    char *goal_key;
    pt_contender anchor; /* what candidates take turns with */
    json_t *hopeless;    /* variants that lost by far for a problem, at a smaller size */
};

/* Ends early on an error or an interruption. */
void pt_tune(pt_tuner *tuner, const pt_goal *goals, size_t count);

/* The limits that suggestions are made from. */
pt_limits pt_known_limits(const pt_limits *limits, bool ignores_topology);

/* Prints each variant's starting values, and the facts of the device that decide each. */
void pt_explain_goal(FILE *out, const pt_goal *goal, const pt_limits *limits,
                     const pt_limits *known);

#endif
