/* Results in the formats that other tools read. */
#ifndef PT_CONVERT_H
#define PT_CONVERT_H

#include "results.h"

/* Each takes a checked result file. */
extern const pt_writer pt_converters[4];

/* T4, the autotuning community's format for evaluations. */
json_t *pt_t4_new(void);

/* `search` names the problem that the config was tried on. */
json_t *pt_t4_result(const char *search, const char *config, const json_t *outcome, double time_ns);

#endif
