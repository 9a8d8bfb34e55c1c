/* Merging entries into a profile file, which other tuners may be doing too. */
#ifndef PT_STORE_H
#define PT_STORE_H

#include "profile.h"

/* The profile at `path`, or an empty one if there is no file. One that cannot be read is an error,
 * so that it is never overwritten. */
json_t *pt_profile_read_or_new(const char *path, pt_error *error);

/* Older entries for the same model and problem give up the sizes that `entry` covers. All else in
 * the file stays, unknown keys too. Takes `entry`. */
bool pt_profile_merge(const char *path, json_t *entry, pt_error *error);

#endif
