#include "profile.h"

#include "names.h"
#include "source.h"

#include <inttypes.h>
#include <stdio.h>

const pt_format_id pt_profile_format = {"primtune-profile", 1};

json_t *pt_problem_to_json(const pt_problem *problem)
{
    const pt_primitive_info *primitive = &pt_primitives[problem->primitive];
    return json_pack("{s:s, s:s, s:s*, s:s*, s:o*, s:o*, s:o*}", "primitive", primitive->name,
                     "type", pt_types[problem->type].name, "op",
                     primitive->has_op ? pt_ops[problem->op].name : NULL, "value_type",
                     pt_types[problem->value_type].name, "exclusive",
                     problem->exclusive ? json_true() : NULL, "descending",
                     problem->descending ? json_true() : NULL, "in_place",
                     problem->in_place ? json_true() : NULL);
}

bool pt_problem_from_json(pt_problem *problem, const json_t *json, pt_error *error)
{
    const char *primitive = NULL;
    const char *type = NULL;
    const char *op = pt_ops[PT_ADD].name;
    const char *value_type = NULL;
    int exclusive = 0;
    int descending = 0;
    int in_place = 0;
    json_error_t mistake;
    if (json_unpack_ex((json_t *)json, &mistake, 0, "{s:s, s:s, s?s, s?s, s?b, s?b, s?b}",
                       "primitive", &primitive, "type", &type, "op", &op, "value_type", &value_type,
                       "exclusive", &exclusive, "descending", &descending, "in_place", &in_place))
        return pt_fail(error, PT_INVALID, "%s", mistake.text);
    const pt_names types = PT_NAMES("type", pt_types);
    *problem = (pt_problem){
        (pt_primitive)pt_find_name(PT_NAMES("primitive", pt_primitives), primitive, error),
        (pt_type)pt_find_name(types, type, error),
        (pt_op)pt_find_name(PT_NAMES("operator", pt_ops), op, error),
        value_type ? (pt_type)pt_find_name(types, value_type, error) : PT_NO_TYPE,
        exclusive,
        descending,
        in_place,
    };
    return error->status == PT_OK && pt_problem_check(problem, error);
}

json_t *pt_model_to_json(const pt_device *device)
{
    const pt_limits *limits = &device->limits;
    return json_pack("{s:s, s:s, s:i, s:I, s:I, s:I}", "platform", device->platform, "name",
                     device->name, "cores", (int)limits->cores, "l1_bytes",
                     (json_int_t)limits->l1_bytes, "l2_bytes", (json_int_t)limits->l2_bytes,
                     "last_cache_bytes", (json_int_t)limits->last_cache_bytes);
}

bool pt_profile_entry_from_json(pt_profile_entry *entry, json_t *json, pt_error *error)
{
    json_int_t min_size = 0;
    json_int_t max_size = INT64_MAX;
    json_error_t mistake;
    *entry = (pt_profile_entry){.driver = "", .source_hash = ""};
    if (json_unpack_ex(json, &mistake, 0, "{s:o, s?I, s?I, s:s, s?s, s?s}", "device", &entry->model,
                       "min_size", &min_size, "max_size", &max_size, "config", &entry->config,
                       "driver", &entry->driver, "source_hash", &entry->source_hash))
        return pt_fail(error, PT_INVALID, "%s", mistake.text);
    if (!json_is_object(entry->model))
        return pt_fail(error, PT_INVALID, "\"device\" must be an object");
    if (min_size < 0 || max_size < min_size)
        return pt_fail(error, PT_INVALID, "the sizes must run upwards from 0 or more");
    entry->min_size = (size_t)min_size;
    entry->max_size = (size_t)max_size;
    return pt_problem_from_json(&entry->problem, json, error);
}

bool pt_profile_entry_fits(const pt_profile_entry *entry, const json_t *model)
{
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach ((json_t *)model, key, value)
        if (!json_equal(value, json_object_get(entry->model, key)))
            return false;
    return true;
}

json_t *pt_profile_read(const char *path, pt_error *error)
{
    json_t *profile = pt_read_document(path, pt_profile_format, error);
    if (!profile)
        return NULL;
    json_t *entries = json_object_get(profile, "entries");
    bool ok = json_is_array(entries) ||
              pt_fail(error, PT_INVALID, "%s: \"entries\" must be an array", path);
    for (size_t i = 0; ok && i < json_array_size(entries); i++) {
        pt_profile_entry entry;
        ok = pt_profile_entry_from_json(&entry, json_array_get(entries, i), error) ||
             pt_blame(error, "%s: entries[%zu]", path, i);
    }
    if (ok)
        return profile;
    json_decref(profile);
    return NULL;
}

pt_hash_text pt_source_hash_text(const pt_config *config)
{
    pt_hash_text hash;
    snprintf(hash.text, sizeof hash.text, "%016" PRIx64, pt_source_hash(config));
    return hash;
}
