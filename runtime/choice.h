/* Which config runs a problem. The library and the command line both ask here. */
#ifndef PT_CHOICE_H
#define PT_CHOICE_H

#include "config.h"
#include "tuning.h"

typedef enum pt_chosen_by {
    PT_BY_USER,
    PT_BY_PROFILE,
    PT_BY_STALE_PROFILE,
    PT_BY_SUGGESTION
} pt_chosen_by;
extern const char *const pt_chosen_by_names[PT_BY_SUGGESTION + 1];

pt_model pt_model_of(const pt_device *device);
bool pt_model_fits(const pt_model *entry, const pt_model *device);

/* Problems that do the same work: what was tuned for one is good for the other. */
bool pt_are_alike(const pt_problem *a, const pt_problem *b);

typedef struct pt_chooser {
    const pt_device *device;
    pt_tuning tuning;
    const char *config; /* or NULL; it binds only its own family */
    bool may_block;
} pt_chooser;

typedef struct pt_choice {
    pt_config config;
    pt_chosen_by chosen_by;
    size_t min_size, max_size;
} pt_choice;

/* The configs that accept the problem, best first: the user's alone, or else the profile's entries
 * and then each default variant as suggested, or each config of an image. The last serves every
 * size. The caller frees them. */
pt_choice *pt_list_choices(const pt_chooser *chooser, const pt_problem *problem, size_t *count,
                           pt_error *error);

static inline bool pt_choice_covers(const pt_choice *choice, size_t size)
{
    return choice->min_size <= size && size <= choice->max_size;
}

/* The first of those that covers `size`. */
bool pt_choose(const pt_chooser *chooser, const pt_problem *problem, size_t size, pt_choice *choice,
               pt_error *error);

#endif
