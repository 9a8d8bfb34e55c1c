/* The host side of common/chained.cl and common/blocked.cl. */
#ifndef PT_CPU_SCAN_H
#define PT_CPU_SCAN_H

#include "common/job.h"

extern const pt_param pt_chained_params[], pt_blocked_params[];

void pt_cpu_scan_suggest(const pt_limits *limits, const pt_problem *problem, unsigned *value);
const char *pt_chained_refuse(const pt_limits *limits, const pt_problem *problem,
                              const unsigned *value);
const char *pt_blocked_refuse(const pt_limits *limits, const pt_problem *problem,
                              const unsigned *value);
void pt_chained_run(pt_launcher *l, const pt_job *job, const unsigned *value);
void pt_blocked_run(pt_launcher *l, const pt_job *job, const unsigned *value);

#define PT_CHAINED_SKELETON                                                                        \
    .params = pt_chained_params, .suggest = pt_cpu_scan_suggest, .refuse = pt_chained_refuse,      \
    .run = pt_chained_run

#define PT_BLOCKED_SKELETON                                                                        \
    .params = pt_blocked_params, .suggest = pt_cpu_scan_suggest, .refuse = pt_blocked_refuse,      \
    .run = pt_blocked_run

#endif
