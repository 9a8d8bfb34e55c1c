#include "candidates.h"

#include "check.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_AXES = 32 };

static pt_config config_of(const pt_candidates *c, const pt_candidate *candidate)
{
    pt_config config;
    pt_config_suggest(&config, candidate->parent ? candidate->parent : candidate->variant,
                      c->limits, &c->problem);
    pt_setting *setting = &config.stage[candidate->parent != NULL];
    setting->variant = candidate->variant;
    memcpy(setting->value, candidate->value, sizeof candidate->value);
    return config;
}

pt_config pt_candidate_config(const pt_candidates *candidates, size_t index)
{
    return config_of(candidates, &candidates->list[index]);
}

static void add_if_accepted(pt_candidates *c, pt_candidate candidate)
{
    for (size_t i = 0; i < c->starts; i++)
        if (c->list[i].variant == candidate.variant &&
            memcmp(c->list[i].value, candidate.value, sizeof candidate.value) == 0)
            return;
    const pt_config config = config_of(c, &candidate);
    pt_error refusal = {0};
    if (pt_config_accepts(&config, c->limits, &refusal)) {
        if ((c->count & (c->count - 1)) == 0)
            c->list = pt_or_abort(realloc(c->list, pt_max(2 * c->count, 1) * sizeof *c->list));
        c->list[c->count++] = candidate;
    }
    pt_error_clear(&refusal);
}

static void add_start(pt_candidates *c, const pt_variant *variant, const pt_limits *known)
{
    pt_config config;
    pt_config_suggest(&config, variant, known, &c->problem);
    pt_candidate candidate = {.variant = variant};
    memcpy(candidate.value, config.stage[0].value, sizeof candidate.value);
    add_if_accepted(c, candidate);
    c->starts = c->count;
}

/* Every combination of the tuned parameters' choices, counted off like an odometer. */
static void add_combinations(pt_candidates *c, pt_candidate start)
{
    const pt_param *params = start.variant->params;
    size_t total = 1;
    for (const pt_param *param = params; param->name; param++)
        total *= param->traits & PT_NOT_TUNED ? 1 : pt_choice_count(param);
    for (size_t number = 0; number < total; number++) {
        pt_candidate candidate = start;
        size_t rest = number;
        for (unsigned i = 0; params[i].name; i++) {
            if (params[i].traits & PT_NOT_TUNED)
                continue;
            candidate.value[i] = params[i].choices[rest % pt_choice_count(&params[i])];
            rest /= pt_choice_count(&params[i]);
        }
        add_if_accepted(c, candidate);
    }
}

/* Without sub-groups of its own, a CPU would run a gpu variant as it runs the portable one. */
static bool is_searched(const pt_goal *goal, const pt_variant *variant, const pt_limits *limits)
{
    if (!pt_item_admits(goal->item, variant))
        return false;
    return json_array_size(goal->item->variants) > 0 ||
           (variant->class != PT_CLASS_TEXTBOOK &&
            (variant->class != PT_CLASS_FPGA || limits->kind == PT_ACCELERATOR) &&
            pt_variant_is_safe(variant, limits) &&
            (variant->class != PT_CLASS_GPU || limits->kind == PT_GPU || limits->native_lanes));
}

/* A parameter that a variant lacks is -1. */
static pt_space make_space(const pt_candidates *c)
{
    const char *names[MOST_AXES] = {"variant"};
    size_t axes = 1;
    size_t(*axis_of)[PT_MAX_PARAMS] = pt_or_abort(calloc(c->starts + 1, sizeof *axis_of));
    for (size_t v = 0; v < c->starts; v++) {
        for (unsigned i = 0; c->list[v].variant->params[i].name; i++) {
            const char *name = c->list[v].variant->params[i].name;
            size_t axis = 1;
            while (axis < axes && strcmp(names[axis], name) != 0)
                axis++;
            axis_of[v][i] = axis = pt_min(axis, MOST_AXES - 1);
            names[axis] = name;
            axes = pt_max(axes, axis + 1);
        }
    }
    double *values = pt_or_abort(calloc(c->count * axes + 1, sizeof *values));
    for (size_t point = 0; point < c->count; point++) {
        const pt_candidate *candidate = &c->list[point];
        double *row = values + point * axes;
        size_t v = 0;
        while (c->list[v].variant != candidate->variant)
            v++;
        for (size_t axis = 0; axis < axes; axis++)
            row[axis] = axis ? -1 : 3 + 2 * (double)v;
        for (unsigned i = 0; candidate->variant->params[i].name; i++)
            row[axis_of[v][i]] = candidate->value[i];
    }
    free(axis_of);
    return (pt_space){c->count, axes, values};
}

/* A method that declares a child is mostly that call, so the call's variants are searched too. */
static void add_children(pt_candidates *c, const pt_variant *method, const pt_limits *known)
{
    const pt_problem call = method->child[0](&c->problem);
    const pt_variant *variant = NULL;
    for (unsigned i = 0; (variant = pt_default_variant(c->limits, &call, i)); i++) {
        pt_config config;
        pt_candidate candidate = {variant, .parent = method};
        pt_config_suggest(&config, variant, known, &call);
        memcpy(candidate.value, config.stage[0].value, sizeof candidate.value);
        if (!variant->child[0])
            add_if_accepted(c, candidate);
        c->starts = c->count;
    }
}

static void add_start_of(pt_candidates *c, const pt_variant *variant, const pt_limits *known)
{
    (variant->application && variant->child[0] ? add_children : add_start)(c, variant, known);
}

static void add_all(pt_candidates *candidates, const pt_goal *goal, const pt_limits *known)
{
    const pt_limits *limits = candidates->limits;
    const pt_variant *variant = NULL;
    for (unsigned i = 0; (variant = pt_default_variant(limits, &candidates->problem, i)); i++)
        if (is_searched(goal, variant, limits))
            add_start_of(candidates, variant, known);
    for (const pt_variant *const *other = pt_variants; *other; other++)
        if (is_searched(goal, *other, limits))
            add_start_of(candidates, *other, known);
    for (size_t i = 0; i < candidates->starts; i++)
        add_combinations(candidates, candidates->list[i]);
}

/* There are few, so each is a start. */
static void add_held(pt_candidates *c, const pt_goal *goal, const pt_image *image)
{
    for (const pt_image_entry *entry = image->entries; entry < image->entries + image->entry_count;
         entry++) {
        pt_error other = {0};
        pt_config config;
        if (pt_config_parse(&config, entry->config, c->limits, &c->problem, &other) &&
            pt_item_admits(goal->item, config.stage[0].variant) && pt_image_holds(image, &config)) {
            pt_candidate candidate = {.variant = config.stage[0].variant};
            memcpy(candidate.value, config.stage[0].value, sizeof candidate.value);
            add_if_accepted(c, candidate);
            c->starts = c->count;
        }
        pt_error_clear(&other);
    }
}

void pt_list_candidates(pt_candidates *candidates, const pt_goal *goal, const pt_limits *limits,
                        const pt_limits *known, const pt_image *image)
{
    *candidates = (pt_candidates){limits, .problem = goal->input[0].problem};
    if (image && image->path)
        add_held(candidates, goal, image);
    else
        add_all(candidates, goal, known);
    candidates->space = make_space(candidates);
}

void pt_candidates_release(pt_candidates *candidates)
{
    free(candidates->list);
    free((void *)candidates->space.value);
    *candidates = (pt_candidates){0};
}
