/* The host side of common/single_pass.cl and common/two_pass.cl. */
#ifndef PT_GROUP_SCAN_H
#define PT_GROUP_SCAN_H

#include "common/job.h"

extern const pt_param pt_single_pass_params[], pt_two_pass_params[];

void pt_single_pass_suggest(const pt_limits *limits, const pt_problem *problem, unsigned *value);
void pt_two_pass_suggest(const pt_limits *limits, const pt_problem *problem, unsigned *value);
const char *pt_single_pass_refuse(const pt_limits *limits, const pt_problem *problem,
                                  const unsigned *value);
const char *pt_two_pass_refuse(const pt_limits *limits, const pt_problem *problem,
                               const unsigned *value);
void pt_single_pass_run(pt_launcher *l, const pt_job *job, const unsigned *value);
void pt_two_pass_run(pt_launcher *l, const pt_job *job, const unsigned *value);

#define PT_SINGLE_PASS_SKELETON                                                                    \
    .params = pt_single_pass_params, .suggest = pt_single_pass_suggest,                            \
    .refuse = pt_single_pass_refuse, .run = pt_single_pass_run

#define PT_TWO_PASS_SKELETON                                                                       \
    .params = pt_two_pass_params, .suggest = pt_two_pass_suggest, .refuse = pt_two_pass_refuse,    \
    .run = pt_two_pass_run

#endif
