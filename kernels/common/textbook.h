/* What the textbook variants share. Most are written as their books have them: one work-item for
 * each element, and one launch for each parallel step. */
#ifndef PT_TEXTBOOK_H
#define PT_TEXTBOOK_H

#include "common/job.h"

/* The work-group size, and nothing else. */
extern const pt_param pt_textbook_params[];
void pt_textbook_suggest(const pt_limits *limits, const pt_problem *problem, unsigned *value);
const char *pt_textbook_refuse(const pt_limits *limits, const pt_problem *problem,
                               const unsigned *value);

#define PT_TEXTBOOK                                                                                \
    .class = PT_CLASS_TEXTBOOK, .params = pt_textbook_params, .suggest = pt_textbook_suggest,      \
    .refuse = pt_textbook_refuse

/* Launches at least `count` work-items, and at least one. */
void pt_launch_each(pt_launcher *l, const char *kernel, size_t count, const unsigned *value,
                    const pt_arg *args);

/* The least power of two that holds `count`. */
size_t pt_cube_size(size_t count);

/* Scratch for `count` of a scan's sum_t. */
cl_mem pt_scratch_sums(pt_launcher *l, const pt_job *job, size_t count);

/* The recursive pairwise scan of common/pairwise.cl. */
void pt_pairwise_run(pt_launcher *l, const pt_job *job, const unsigned *value);

#endif
