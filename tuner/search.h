/* Searches a finite space for its fastest point. It knows nothing of devices or of what the axes
 * mean, so the same code serves a live device and a recorded space. */
#ifndef PT_SEARCH_H
#define PT_SEARCH_H

#include "model.h"
#include "random.h"

typedef enum pt_strategy { PT_BY_MODEL, PT_AT_RANDOM, PT_EXHAUSTIVELY } pt_strategy;
extern const char *const pt_strategy_names[PT_EXHAUSTIVELY + 1];

#define PT_NO_POINT SIZE_MAX

typedef struct pt_search {
    pt_space space;
    pt_strategy strategy;
    pt_random random;
    pt_model *model;
    bool *closed; /* asked for, or ruled out */
    size_t asked, told;
    size_t best;      /* or PT_NO_POINT */
    double best_time; /* or 0 */
    size_t starts;    /* points that the caller chose */
} pt_search;

/* The space's values must outlast the search. */
void pt_search_begin(pt_search *search, pt_space space, pt_strategy strategy, uint64_t seed);
void pt_search_end(pt_search *search);

/* Takes a point that there is reason to try, such as a suggestion, as if pt_search_ask gave it. */
void pt_search_start_at(pt_search *search, size_t point);

/* The next point to try, or PT_NO_POINT. Several may be asked for before their times are told. */
size_t pt_search_ask(pt_search *search);

/* In the order of asking. A point that failed has the time 0. */
void pt_search_tell(pt_search *search, size_t point, double time);

#endif
