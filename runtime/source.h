/* The text of a program: a stage's definitions, then its embedded files. */
#ifndef PT_SOURCE_H
#define PT_SOURCE_H

#include "config.h"

/* Includes are expanded once each, under #line marks, so that a build log names real files. */
char *pt_stage_source(const pt_setting *setting, const pt_limits *limits, pt_error *error);

typedef struct pt_hash_text {
    char text[17];
} pt_hash_text;

/* Changes whenever the text of one of the config's kernels does. */
pt_hash_text pt_source_hash_text(const pt_config *config);

#endif
