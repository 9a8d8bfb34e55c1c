/* A profile maps device model, problem and size range to a config. docs/tuning.md has the file. */
#ifndef PT_PROFILE_H
#define PT_PROFILE_H

#include "config.h"
#include "device.h"
#include "document.h"

extern const pt_format_id pt_profile_format;

/* The keys of a problem, as profiles and results have them. Defaults are left out. */
json_t *pt_problem_to_json(const pt_problem *problem);
bool pt_problem_from_json(pt_problem *problem, const json_t *json, pt_error *error);

/* What tells hardware apart: platform, name, usable compute units and caches. */
json_t *pt_model_to_json(const pt_device *device);

typedef struct pt_profile_entry {
    const json_t *model;
    pt_problem problem;
    size_t min_size, max_size; /* both included */
    const char *config, *driver, *source_hash;
} pt_profile_entry;

/* The entry points into `json`. */
bool pt_profile_entry_from_json(pt_profile_entry *entry, json_t *json, pt_error *error);

/* Whether the entry is for this device's model. Keys that this version does not know are ignored.
 */
bool pt_profile_entry_fits(const pt_profile_entry *entry, const json_t *model);

/* Checks every entry. */
json_t *pt_profile_read(const char *path, pt_error *error);

typedef struct pt_hash_text {
    char text[17];
} pt_hash_text;

pt_hash_text pt_source_hash_text(const pt_config *config);

#endif
