#include "config.h"

#include "adapt/adapters.h"
#include "names.h"

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *const pt_class_names[] = {"cpu", "gpu", "fpga", "portable", "textbook"};

unsigned pt_param_count(const pt_variant *variant)
{
    unsigned count = 0;
    while (variant->params[count].name)
        count++;
    return count;
}

unsigned pt_choice_count(const pt_param *param)
{
    unsigned count = 1;
    while (count < PT_MAX_CHOICES && param->choices[count])
        count++;
    return count;
}

pt_limits pt_limits_for(const pt_variant *variant, const pt_limits *limits)
{
    pt_limits seen = *limits;
    if (variant->class != PT_CLASS_GPU && variant->class != PT_CLASS_TEXTBOOK) {
        seen.backend = PT_BACKEND_LOCAL;
        seen.native_lanes = 0;
    }
    return seen;
}

/* ---- Variants by name and by preference ---- */

const char *pt_variant_title(const pt_variant *variant)
{
    return variant->application ? variant->application : pt_primitives[variant->primitive].name;
}

bool pt_solves(const pt_variant *variant, const pt_problem *problem)
{
    return variant->primitive == pt_family(problem) &&
           (!variant->application || (strcmp(variant->application, problem->application) == 0 &&
                                      variant->distributed == (problem->ranks > 0)));
}

typedef struct full_name {
    char text[64];
} full_name;

static full_name name_of(const pt_variant *variant)
{
    full_name name;
    snprintf(name.text, sizeof name.text, "%s/%s", pt_variant_title(variant), variant->name);
    return name;
}

bool pt_variant_matches(const pt_variant *variant, const char *glob)
{
    return !fnmatch(glob, variant->name, 0) || !fnmatch(glob, name_of(variant).text, 0) ||
           !strcmp(glob, pt_class_names[variant->class]);
}

const pt_variant *pt_config_variant(const char *text, pt_error *error)
{
    const size_t length = strcspn(text, ":+");
    const size_t primitive_length = strcspn(text, "/:+");
    pt_text all = {0};
    pt_text similar = {0};
    const pt_variant *found = NULL;
    for (const pt_variant *const *variant = pt_variants; *variant && !found; variant++) {
        const full_name name = name_of(*variant);
        if (strlen(name.text) == length && strncmp(name.text, text, length) == 0)
            found = *variant;
        pt_print(&all, " %s", name.text);
        if (strncmp(name.text, text, primitive_length) == 0 && name.text[primitive_length] == '/')
            pt_print(&similar, " %s", name.text);
    }
    if (!found)
        pt_fail(error, PT_INVALID, "unknown variant '%.*s'; the choices are:%s", (int)length, text,
                similar.data ? similar.data
                : all.data   ? all.data
                             : "");
    free(all.data);
    free(similar.data);
    return found;
}

static const pt_variant *ranked(pt_class first_class, const pt_problem *problem, unsigned index)
{
    enum { RANKS = 8 };
    for (unsigned order = 0; order < 2 * RANKS; order++) {
        const pt_class class = order < RANKS ? first_class : PT_CLASS_PORTABLE;
        for (const pt_variant *const *variant = pt_variants; *variant; variant++)
            if (pt_solves(*variant, problem) && (*variant)->class == class &&
                (*variant)->rank == order % RANKS && index-- == 0)
                return *variant;
        if (order == RANKS - 1 && first_class == PT_CLASS_PORTABLE)
            break;
    }
    return NULL;
}

static pt_class class_of(const pt_limits *limits)
{
    return limits->kind == PT_CPU   ? PT_CLASS_CPU
           : limits->kind == PT_GPU ? PT_CLASS_GPU
                                    : PT_CLASS_FPGA;
}

const pt_variant *pt_default_variant(const pt_limits *limits, const pt_problem *problem,
                                     unsigned index)
{
    return ranked(class_of(limits), problem, index);
}

/* ---- Suggesting ---- */

static pt_setting suggest_setting(const pt_variant *variant, const pt_limits *limits,
                                  const pt_problem *problem)
{
    pt_setting setting = {.variant = variant, .problem = *problem};
    const pt_limits seen = pt_limits_for(variant, limits);
    if (variant->suggest)
        variant->suggest(&seen, problem, setting.value);
    return setting;
}

static const char *refusal(const pt_setting *setting, const pt_limits *limits)
{
    const pt_variant *variant = setting->variant;
    const pt_problem *problem = &setting->problem;
    const pt_limits seen = pt_limits_for(variant, limits);
    const bool computes = pt_primitives[problem->primitive].has_op || problem->predicate;
    if (computes && (pt_folded_type(problem) == PT_F64 || problem->in_type == PT_F64) &&
        !limits->has_fp64)
        return "the device has no double precision";
    const bool is_wide = pt_types[problem->type].size == 8 ||
                         pt_types[problem->value_type].size == 8 ||
                         pt_types[problem->in_type].size == 8;
    if (limits->lacks_int64 && (is_wide || pt_primitives[problem->primitive].has_offsets))
        return "the device has no 64-bit integers";
    if (limits->lacks_int64 && variant->class != PT_CLASS_FPGA &&
        variant != pt_adapter_for(problem))
        return "it needs 64-bit integers, which the device lacks";
    return variant->refuse ? variant->refuse(&seen, problem, setting->value) : NULL;
}

/* The first of the class, or else of the portable ones, that accepts. Failing that, the last. */
static pt_setting first_accepting(pt_class class, const pt_limits *limits,
                                  const pt_problem *problem)
{
    pt_setting setting = {0};
    const pt_variant *variant = NULL;
    for (unsigned i = 0; (variant = ranked(class, problem, i)); i++) {
        setting = suggest_setting(variant, limits, problem);
        if (!refusal(&setting, limits))
            break;
    }
    return setting;
}

/* ---- Parsing ---- */

static bool check_value(const pt_param *param, const char *text, unsigned *value, pt_error *error)
{
    const unsigned count = pt_choice_count(param);
    char *end = NULL;
    const unsigned long number = strtoul(text, &end, 10);
    const bool is_number = *text >= '0' && *text <= '9' && !*end;
    bool valid = (param->traits & PT_ANY_BETWEEN) && number >= param->choices[0] &&
                 number <= param->choices[count - 1];
    for (unsigned i = 0; i < count; i++)
        valid |= number == param->choices[i];
    if (is_number && valid) {
        *value = (unsigned)number;
        return true;
    }
    if (param->traits & PT_ANY_BETWEEN)
        return pt_fail(error, PT_INVALID, "%s must be from %u to %u, not '%s'", param->name,
                       param->choices[0], param->choices[count - 1], text);
    pt_text choices = {0};
    for (unsigned i = 0; i < count; i++)
        pt_print(&choices, "%s%u", i ? ", " : "", param->choices[i]);
    pt_fail(error, PT_INVALID, "%s must be one of %s, not '%s'", param->name,
            choices.data ? choices.data : "", text);
    free(choices.data);
    return false;
}

/* `text` is one stage's, and is cut up. */
static bool parse_setting(pt_setting *setting, char *text, const pt_limits *limits,
                          const pt_problem *problem, pt_error *error)
{
    const pt_variant *variant = pt_config_variant(text, error);
    if (!variant)
        return false;
    if (!pt_solves(variant, problem))
        return pt_fail(
            error, PT_INVALID, "%s stands where a variant of %s is needed", name_of(variant).text,
            problem->application ? problem->application : pt_primitives[pt_family(problem)].name);
    *setting = suggest_setting(variant, limits, problem);
    const pt_names names = {"parameter", variant->params, pt_param_count(variant),
                            sizeof(pt_param)};
    unsigned named = 0;
    char *rest = NULL;
    for (char *pair = strtok_r(text + strcspn(text, ":"), ":, ", &rest); pair;
         pair = strtok_r(NULL, ", ", &rest)) {
        char *number = pair + strcspn(pair, "=");
        if (*number)
            *number++ = '\0';
        const int index = pt_find_name(names, pair, error);
        if (index >= 0 && named & 1U << index)
            pt_fail(error, PT_INVALID, "%s is given twice", pair);
        if (index < 0 || error->status != PT_OK ||
            !check_value(&variant->params[index], number, &setting->value[index], error))
            return pt_blame(error, "%s", name_of(variant).text);
        named |= 1U << index;
    }
    return true;
}

/* Starts a config with the problem's adapter, if it has one. Returns what is left for stage 0. */
static pt_problem adapt(pt_config *config, const pt_limits *limits, const pt_problem *problem)
{
    const pt_variant *adapter = pt_adapter_for(problem);
    *config = (pt_config){.count = adapter ? 2 : 1, .root = adapter ? 1 : 0};
    if (!adapter)
        return *problem;
    config->stage[1] = suggest_setting(adapter, limits, problem);
    return adapter->child[0](problem);
}

/* Adds the children of every stage, from `*stages` while that text lasts. They are of the class of
 * the first, so a portable config is portable throughout. */
static bool add_children(pt_config *config, char **stages, const pt_limits *limits, pt_error *error)
{
    const pt_class own_class = config->stage[0].variant->class;
    for (unsigned parent = 0; parent < config->count; parent++) {
        const pt_variant *variant = config->stage[parent].variant;
        for (unsigned i = parent > 0 && parent == config->root;
             i < PT_MAX_CHILDREN && variant->child[i]; i++) {
            if (config->count == PT_MAX_STAGES)
                return pt_fail(error, PT_INVALID, "a config has at most %d stages", PT_MAX_STAGES);
            const pt_problem problem = variant->child[i](&config->stage[parent].problem);
            pt_setting *child = &config->stage[config->count];
            config->stage[parent].child[i] = config->count++;
            char *text = stages ? strtok_r(NULL, "+", stages) : NULL;
            if (text && !parse_setting(child, text, limits, &problem, error))
                return false;
            if (!text)
                *child = first_accepting(own_class == PT_CLASS_TEXTBOOK ||
                                                 config->stage[0].variant->application
                                             ? class_of(limits)
                                             : own_class,
                                         limits, &problem);
        }
    }
    return true;
}

void pt_config_suggest(pt_config *config, const pt_variant *variant, const pt_limits *limits,
                       const pt_problem *problem)
{
    pt_error unused = {0}; /* suggested children have none of their own, so they fit */
    const pt_problem own = adapt(config, limits, problem);
    config->stage[0] = suggest_setting(variant, limits, &own);
    add_children(config, NULL, limits, &unused);
}

bool pt_config_parse(pt_config *config, const char *text, const pt_limits *limits,
                     const pt_problem *problem, pt_error *error)
{
    char *copy = pt_allocated(error, strdup(text));
    if (!copy)
        return false;
    char *stages = NULL;
    char *first = strtok_r(copy, "+", &stages);
    const pt_problem own = adapt(config, limits, problem);
    bool ok = parse_setting(&config->stage[0], first ? first : copy, limits, &own, error) &&
              add_children(config, &stages, limits, error);
    const char *extra = ok ? strtok_r(NULL, "+", &stages) : NULL;
    if (extra)
        ok = pt_fail(error, PT_INVALID, "%s has no place for the child '%s'",
                     name_of(config->stage[0].variant).text, extra);
    free(copy);
    return ok;
}

pt_config_text pt_config_format(const pt_config *config)
{
    pt_config_text out = {""};
    for (unsigned i = 0; i < config->count; i++) {
        const pt_setting *setting = &config->stage[i];
        size_t at = strlen(out.text);
        if (i > 0 && i == config->root)
            continue;
        snprintf(out.text + at, sizeof out.text - at, "%s%s", i ? "+" : "",
                 name_of(setting->variant).text);
        for (unsigned p = 0; setting->variant->params[p].name; p++) {
            at = strlen(out.text);
            snprintf(out.text + at, sizeof out.text - at, "%c%s=%u", p ? ',' : ':',
                     setting->variant->params[p].name, setting->value[p]);
        }
    }
    return out;
}

bool pt_config_accepts(const pt_config *config, const pt_limits *limits, pt_error *error)
{
    for (unsigned i = 0; i < config->count; i++) {
        const char *reason = refusal(&config->stage[i], limits);
        if (reason)
            return pt_fail(error, PT_REFUSED, "%s: %s", name_of(config->stage[i].variant).text,
                           reason);
    }
    return true;
}
