/* T4, the autotuning community's format for evaluations: recording them, and replaying a search. */
#ifndef PT_T4_H
#define PT_T4_H

#include "config.h"
#include "convert.h"
#include "search.h"

/* `search` names what was being tuned. `is_start` says that the search began at this config. */
void pt_t4_add(json_t *t4, const char *search, const pt_config *config, const json_t *outcome,
               bool is_start);

typedef struct pt_replay {
    double best; /* 0 if all that were tried had failed */
    double optimum;
    size_t evaluations;
} pt_replay;

/* Runs the search over a recorded space. Times are in the file's own unit. */
bool pt_t4_replay(const char *path, pt_strategy strategy, size_t budget, uint64_t seed,
                  pt_replay *replay, pt_error *error);

#endif
