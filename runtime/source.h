/* The text of a program: a stage's definitions, then its embedded files. */
#ifndef PT_SOURCE_H
#define PT_SOURCE_H

#include "config.h"

/* Includes are expanded once each, under #line marks, so that a build log names real files. */
char *pt_stage_source(const pt_setting *setting, const pt_limits *limits, pt_error *error);

/* Changes whenever the text of one of the config's kernels does. */
uint64_t pt_source_hash(const pt_config *config);

#endif
