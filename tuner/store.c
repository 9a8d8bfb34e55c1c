#include "store.h"

#include "lock.h"
#include "text.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

json_t *pt_profile_read_or_new(const char *path, pt_error *error)
{
    struct stat status;
    const bool exists = stat(path, &status) == 0;
    if (exists && !S_ISREG(status.st_mode)) {
        pt_fail(error, PT_INVALID, "%s is not a regular file, which a profile must be", path);
        return NULL;
    }
    if (exists ? status.st_size > 0 : errno != ENOENT)
        return pt_profile_read(path, error);
    json_t *profile = pt_new_document(pt_profile_format);
    json_object_set_new(profile, "entries", json_array());
    return profile;
}

static void keep_part(json_t *entries, const json_t *entry, const char *key, size_t size)
{
    json_t *part = json_deep_copy(entry);
    json_object_set_new(part, key, json_integer((json_int_t)size));
    json_array_append_new(entries, part);
}

static void merge(json_t *profile, json_t *json, pt_error *error)
{
    const json_t *earlier = json_object_get(profile, "entries");
    json_t *entries = json_array();
    pt_profile_entry entry;
    pt_profile_entry_from_json(&entry, json, error);
    for (size_t i = 0; i < json_array_size(earlier); i++) {
        json_t *old_json = json_array_get(earlier, i);
        pt_profile_entry old;
        pt_profile_entry_from_json(&old, old_json, error);
        if (!pt_model_fits(&old.model, &entry.model) ||
            !pt_problem_equal(&old.problem, &entry.problem) || old.max_size < entry.min_size ||
            entry.max_size < old.min_size) {
            json_array_append(entries, old_json);
            continue;
        }
        if (old.min_size < entry.min_size)
            keep_part(entries, old_json, "max_size", entry.min_size - 1);
        if (old.max_size > entry.max_size)
            keep_part(entries, old_json, "min_size", entry.max_size + 1);
    }
    json_array_append(entries, json);
    json_object_set_new(profile, "entries", entries);
}

bool pt_profile_merge(const char *path, json_t *entry, pt_error *error)
{
    char *resolved = realpath(path, NULL); /* two names of one file must take one lock */
    char *lock_path = pt_or_abort(pt_format("%s.lock", resolved ? resolved : path));
    const int lock = pt_hold_file(lock_path, error);
    json_t *profile = lock >= 0 ? pt_profile_read_or_new(path, error) : NULL;
    if (profile)
        merge(profile, entry, error);
    if (profile && error->status == PT_OK)
        pt_write_document(path, profile, error);
    if (lock >= 0) {
        unlink(lock_path);
        close(lock);
    }
    json_decref(profile);
    json_decref(entry);
    free(lock_path);
    free(resolved);
    return error->status == PT_OK;
}
