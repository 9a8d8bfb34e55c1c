/* A goal is one search: a problem over a range of sizes, and the inputs that it is scored on. */
#ifndef PT_GOAL_H
#define PT_GOAL_H

#include "suite.h"

enum { PT_MOST_INPUTS = 8 };

typedef struct pt_goal {
    const pt_item *item; /* for its variants */
    size_t min_size, max_size;
    pt_case input[PT_MOST_INPUTS]; /* of one size. The search uses the first, and the race all */
    size_t input_count;
} pt_goal;

/* Sizes fall into three ranges: within a core's cache, within the last cache, and beyond. An item
 * without a size gives a goal in each, and several sizes in one range share it out. With
 * `adds_inputs`, a lone input gets company that is skewed. The caller frees the goals. */
pt_goal *pt_list_goals(const pt_suite *suite, const pt_limits *limits, bool adds_inputs,
                       size_t *count);

/* The first sizes of the second and third range. */
void pt_range_edges(const pt_limits *limits, const pt_problem *problem, size_t edges[2]);

#endif
