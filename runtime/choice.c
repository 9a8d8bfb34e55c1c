#include "choice.h"

#include <stdlib.h>
#include <string.h>

const char *const pt_chosen_by_names[] = {"user", "profile", "stale-profile", "suggested"};

typedef struct choice_list {
    pt_choice *choices;
    size_t count;
} choice_list;

static void add(choice_list *list, pt_choice choice, pt_error *error)
{
    pt_choice *grown =
        pt_allocated(error, realloc(list->choices, (list->count + 1) * sizeof choice));
    if (grown) {
        list->choices = grown;
        grown[list->count++] = choice;
    }
}

static bool is_usable(const pt_chooser *chooser, const pt_config *config)
{
    pt_error refusal = {0};
    const bool accepts = pt_config_accepts(config, &chooser->device->limits, &refusal);
    pt_error_clear(&refusal);
    return accepts && (chooser->may_block || !config->stage[0].variant->blocks);
}

/* Problems that do the same work: what was tuned for one is good for the other. */
static bool are_alike(pt_problem a, const pt_problem *b)
{
    a.exclusive = b->exclusive;
    a.descending = b->descending;
    if (a.primitive == PT_SORT)
        a.in_place = b->in_place;
    return pt_problem_equal(&a, b);
}

/* An entry whose variant or values are gone is passed over. */
static void add_entries(choice_list *list, const pt_chooser *chooser, const pt_problem *problem,
                        bool exact, pt_error *error)
{
    const pt_device *device = chooser->device;
    const json_t *entries = json_object_get(chooser->profile, "entries");
    json_t *model = entries ? pt_allocated(error, pt_model_to_json(device)) : NULL;
    for (size_t i = 0; model && i < json_array_size(entries); i++) {
        pt_error passed_over = {0};
        pt_profile_entry entry;
        pt_config config;
        if (pt_profile_entry_from_json(&entry, json_array_get(entries, i), &passed_over) &&
            are_alike(entry.problem, problem) &&
            pt_problem_equal(&entry.problem, problem) == exact &&
            pt_profile_entry_fits(&entry, model) &&
            pt_config_parse(&config, entry.config, &device->limits, problem, &passed_over) &&
            is_usable(chooser, &config)) {
            const bool fresh = strcmp(entry.driver, device->driver) == 0 &&
                               strcmp(entry.source_hash, pt_source_hash_text(&config).text) == 0;
            add(list,
                (pt_choice){config, fresh ? PT_BY_PROFILE : PT_BY_STALE_PROFILE, entry.min_size,
                            entry.max_size},
                error);
        }
        pt_error_clear(&passed_over);
    }
    json_decref(model);
}

static void add_suggestions(choice_list *list, const pt_chooser *chooser, const pt_problem *problem,
                            pt_error *error)
{
    const pt_limits *limits = &chooser->device->limits;
    const size_t before = list->count;
    pt_choice choice = {.chosen_by = PT_BY_SUGGESTION, .max_size = SIZE_MAX};
    const pt_variant *variant = NULL;
    for (unsigned i = 0; (variant = pt_default_variant(limits, problem->primitive, i)); i++) {
        pt_config_suggest(&choice.config, variant, limits, problem);
        if (is_usable(chooser, &choice.config))
            add(list, choice, error);
    }
    /* A device may allow a heavy kernel a smaller work-group than it said. */
    for (size_t i = before, end = list->count; i < end; i++) {
        pt_limits less = *limits;
        variant = list->choices[i].config.stage[0].variant;
        while (variant->class == PT_CLASS_PORTABLE && less.max_group > 1) {
            less.max_group = pt_max(pt_min(less.max_group, 256) / 4, 1);
            pt_config_suggest(&choice.config, variant, &less, problem);
            if (is_usable(chooser, &choice.config))
                add(list, choice, error);
        }
    }
    if (list->count == before && pt_config_accepts(&choice.config, limits, error))
        pt_fail(error, PT_REFUSED, "only a variant that blocks can do this here: set may_block");
}

pt_choice *pt_list_choices(const pt_chooser *chooser, const pt_problem *problem, size_t *count,
                           pt_error *error)
{
    const pt_limits *limits = &chooser->device->limits;
    const pt_variant *named = chooser->config ? pt_config_variant(chooser->config, error) : NULL;
    choice_list list = {0};
    if (named && named->primitive == problem->primitive) {
        pt_choice choice = {.chosen_by = PT_BY_USER, .max_size = SIZE_MAX};
        if (pt_config_parse(&choice.config, chooser->config, limits, problem, error) &&
            pt_config_accepts(&choice.config, limits, error))
            add(&list, choice, error);
    } else {
        add_entries(&list, chooser, problem, true, error);
        add_entries(&list, chooser, problem, false, error);
        add_suggestions(&list, chooser, problem, error);
    }
    *count = list.count;
    if (error->status == PT_OK)
        return list.choices;
    free(list.choices);
    return NULL;
}

bool pt_choose(const pt_chooser *chooser, const pt_problem *problem, size_t size, pt_choice *choice,
               pt_error *error)
{
    size_t count = 0;
    pt_choice *choices = pt_list_choices(chooser, problem, &count, error);
    if (!choices)
        return false;
    size_t i = 0;
    while (i + 1 < count && !pt_choice_covers(&choices[i], size))
        i++;
    *choice = choices[i];
    free(choices);
    return true;
}
