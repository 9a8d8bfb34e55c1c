#include "choice.h"

#include "source.h"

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
    const pt_image *image = &chooser->tuning.image;
    return accepts && (!image->path || pt_image_holds(image, config)) &&
           (chooser->may_block || !config->stage[0].variant->blocks);
}

pt_model pt_model_of(const pt_device *device)
{
    const pt_limits *limits = &device->limits;
    return (pt_model){device->platform, device->name,     limits->cores,
                      limits->l1_bytes, limits->l2_bytes, limits->last_cache_bytes};
}

bool pt_model_fits(const pt_model *entry, const pt_model *device)
{
    return strcmp(entry->platform, device->platform) == 0 &&
           strcmp(entry->name, device->name) == 0 && entry->cores == device->cores &&
           (entry->l1_bytes == PT_ANY_CACHE ||
            (entry->l1_bytes == device->l1_bytes && entry->l2_bytes == device->l2_bytes &&
             entry->last_cache_bytes == device->last_cache_bytes));
}

/* Leaves what decides the speed: sizes, and whether there is a text, but not what it says. */
static pt_problem essence(pt_problem problem)
{
    if (problem.fields) {
        problem.fields = (unsigned)pt_element_size(&problem);
        problem.type = PT_U8;
    }
    if (pt_family(&problem) == PT_SORT) {
        problem.in_place = false;
        if (problem.value_type)
            pt_set_value_size(&problem, (unsigned)pt_value_size(&problem));
    }
    problem.exclusive = problem.descending = problem.reverse = false;
    problem.ranks = problem.application ? problem.ranks : 0;
    problem.own = problem.own ? "" : NULL;
    problem.map = problem.map ? "" : NULL;
    problem.predicate = problem.predicate ? "" : NULL;
    return problem;
}

bool pt_are_alike(const pt_problem *a, const pt_problem *b)
{
    const pt_problem x = essence(*a);
    const pt_problem y = essence(*b);
    return pt_problem_equal(&x, &y);
}

/* An entry whose variant or values are gone is passed over. */
static void add_entries(choice_list *list, const pt_chooser *chooser, const pt_problem *problem,
                        bool exact, pt_error *error)
{
    const pt_device *device = chooser->device;
    const pt_model model = pt_model_of(device);
    for (size_t i = 0; i < chooser->tuning.count; i++) {
        const pt_profile_entry *entry = &chooser->tuning.entries[i];
        pt_error passed_over = {0};
        pt_config config;
        if (pt_are_alike(&entry->problem, problem) &&
            pt_problem_equal(&entry->problem, problem) == exact &&
            pt_model_fits(&entry->model, &model) &&
            pt_config_parse(&config, entry->config, &device->limits, problem, &passed_over) &&
            is_usable(chooser, &config)) {
            const bool fresh = strcmp(entry->driver, device->driver) == 0 &&
                               strcmp(entry->source_hash, pt_source_hash_text(&config).text) == 0;
            add(list,
                (pt_choice){config, fresh ? PT_BY_PROFILE : PT_BY_STALE_PROFILE, entry->min_size,
                            entry->max_size},
                error);
        }
        if (passed_over.status == PT_NO_MEMORY)
            pt_allocated(error, NULL);
        pt_error_clear(&passed_over);
    }
}

static bool is_offered(const pt_tuning *tuning, pt_problem problem, pt_error *error)
{
    for (size_t i = 0; i < tuning->problem_count; i++) {
        problem.in_place = tuning->problems[i].in_place;
        if (pt_are_alike(&tuning->problems[i], &problem))
            return true;
    }
    problem.in_place = false;
    return tuning->problem_count == 0 ||
           pt_fail(error, PT_REFUSED, "%s was not exported", pt_problem_describe(&problem).text);
}

static void add_suggestions(choice_list *list, const pt_chooser *chooser, const pt_problem *problem,
                            pt_error *error)
{
    const pt_limits *limits = &chooser->device->limits;
    const size_t before = list->count;
    pt_choice choice = {.chosen_by = PT_BY_SUGGESTION, .max_size = SIZE_MAX};
    const pt_variant *variant = NULL;
    for (unsigned i = 0; (variant = pt_default_variant(limits, problem, i)); i++) {
        if (chooser->tuning.only_tuned && variant->class != PT_CLASS_PORTABLE)
            continue;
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

static void add_image_entries(choice_list *list, const pt_chooser *chooser,
                              const pt_problem *problem, pt_error *error)
{
    const pt_image *image = &chooser->tuning.image;
    const size_t before = list->count;
    for (const pt_image_entry *entry = image->entries; entry < image->entries + image->entry_count;
         entry++) {
        pt_choice choice = {.chosen_by = PT_BY_SUGGESTION, .max_size = SIZE_MAX};
        pt_error other = {0};
        bool is_new = pt_config_parse(&choice.config, entry->config, &chooser->device->limits,
                                      problem, &other) &&
                      is_usable(chooser, &choice.config);
        for (size_t i = before; is_new && i < list->count; i++)
            is_new = strcmp(pt_config_format(&list->choices[i].config).text, entry->config) != 0;
        if (is_new)
            add(list, choice, error);
        pt_error_clear(&other);
    }
    if (list->count == before)
        pt_image_lacks(image, pt_problem_describe(problem).text, error);
}

pt_choice *pt_list_choices(const pt_chooser *chooser, const pt_problem *problem, size_t *count,
                           pt_error *error)
{
    const pt_limits *limits = &chooser->device->limits;
    const pt_variant *named = chooser->config ? pt_config_variant(chooser->config, error) : NULL;
    choice_list list = {0};
    if (!is_offered(&chooser->tuning, *problem, error))
        return NULL;
    if (named && pt_solves(named, problem)) {
        pt_choice choice = {.chosen_by = PT_BY_USER, .max_size = SIZE_MAX};
        if (pt_config_parse(&choice.config, chooser->config, limits, problem, error) &&
            pt_config_accepts(&choice.config, limits, error))
            add(&list, choice, error);
    } else {
        add_entries(&list, chooser, problem, true, error);
        add_entries(&list, chooser, problem, false, error);
        (chooser->tuning.image.path ? add_image_entries : add_suggestions)(&list, chooser, problem,
                                                                           error);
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
