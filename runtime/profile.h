/* A profile maps device model, problem and size range to a config. docs/tuning.md has the file. */
#ifndef PT_PROFILE_H
#define PT_PROFILE_H

#include "choice.h"
#include "document.h"

extern const pt_format_id pt_profile_format;

/* The keys of a problem, as profiles and results have them. Defaults are left out. */
json_t *pt_problem_to_json(const pt_problem *problem);

/* Its texts point into `json`. */
bool pt_problem_from_json(pt_problem *problem, const json_t *json, pt_error *error);

json_t *pt_model_to_json(const pt_device *device);

/* The entry points into `json`. */
bool pt_profile_entry_from_json(pt_profile_entry *entry, json_t *json, pt_error *error);

/* Checks every entry. */
json_t *pt_profile_read(const char *path, pt_error *error);

/* Takes a profile that has been checked, or NULL after a failure. */
bool pt_tuning_adopt(pt_tuning *tuning, json_t *profile, pt_error *error);

#endif
