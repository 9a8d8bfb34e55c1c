/* A config: a variant, its parameters' values, and the configs of its children.
 *
 * Its text is "scan/chained:tile=32768,vector=8". Each child follows its parent after a "+".
 * Parameters and children that the text leaves out take their suggested values. */
#ifndef PT_CONFIG_H
#define PT_CONFIG_H

#include "variant.h"

enum { PT_MAX_STAGES = 6 };

typedef struct pt_setting {
    const pt_variant *variant;
    pt_problem problem;
    unsigned value[PT_MAX_PARAMS];
    unsigned child[PT_MAX_CHILDREN]; /* indices in the config */
} pt_setting;

/* Plain data. The variant that the text names is first, and a parent stands before its children. */
typedef struct pt_config {
    unsigned count;
    unsigned root; /* where a run starts: 1 if that is an adapter, whose child 0 is stage 0 */
    pt_setting stage[PT_MAX_STAGES];
} pt_config;

extern const char *const pt_class_names[PT_CLASS_TEXTBOOK + 1];

unsigned pt_param_count(const pt_variant *variant);
unsigned pt_choice_count(const pt_param *param);

/* What it solves: "scan", or "heat". */
const char *pt_variant_title(const pt_variant *variant);

bool pt_solves(const pt_variant *variant, const pt_problem *problem);

/* Whether `glob` matches the variant's name, its "primitive/name" or its class. */
bool pt_variant_matches(const pt_variant *variant, const char *glob);

/* The variant that a config's text starts with. */
const pt_variant *pt_config_variant(const char *text, pt_error *error);

/* The variants that a device would use unasked, best first: those of its own class, then the
 * portable ones. Returns number `index` of them, or NULL. */
const pt_variant *pt_default_variant(const pt_limits *limits, const pt_problem *problem,
                                     unsigned index);

void pt_config_suggest(pt_config *config, const pt_variant *variant, const pt_limits *limits,
                       const pt_problem *problem);

bool pt_config_parse(pt_config *config, const char *text, const pt_limits *limits,
                     const pt_problem *problem, pt_error *error);

typedef struct pt_config_text {
    char text[512];
} pt_config_text;

pt_config_text pt_config_format(const pt_config *config);

/* Fails with PT_REFUSED and the reason. Builds nothing. */
bool pt_config_accepts(const pt_config *config, const pt_limits *limits, pt_error *error);

/* The limits as a variant sees them: only the gpu and textbook classes may use the device's own
 * sub-groups. */
pt_limits pt_limits_for(const pt_variant *variant, const pt_limits *limits);

#endif
