/* The configs that a goal may use, as one space: an axis for the variant, and one for each name of
 * a parameter. Every one has passed its variant's `refuse`, so nothing is built in vain. */
#ifndef PT_CANDIDATES_H
#define PT_CANDIDATES_H

#include "goal.h"
#include "model.h"

typedef struct pt_candidate {
    const pt_variant *variant;
    unsigned value[PT_MAX_PARAMS];
    const pt_variant *parent; /* the method that it is the child of, or NULL */
} pt_candidate;

typedef struct pt_candidates {
    const pt_limits *limits;
    pt_problem problem;
    pt_candidate *list;
    size_t count;
    size_t starts; /* the first so many are the variants' suggestions, the default first */
    pt_space space;
} pt_candidates;

/* Suggestions are made from `known`, which may say less than `limits`. Unless the goal names its
 * variants, textbook ones are left out, and so are those that are not safe on the device. */
void pt_list_candidates(pt_candidates *candidates, const pt_goal *goal, const pt_limits *limits,
                        const pt_limits *known, const pt_image *image);
void pt_candidates_release(pt_candidates *candidates);

/* Its other stages are as suggested. */
pt_config pt_candidate_config(const pt_candidates *candidates, size_t index);

#endif
