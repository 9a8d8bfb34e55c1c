#include "profile.h"

#include "names.h"

#include <limits.h>
#include <string.h>

const pt_format_id pt_profile_format = {"primtune-profile", 1};

/* The keys that are left out when they are zero. */
static const struct {
    const char *key;
    enum { TYPE, TRUTH, NUMBER, TEXT } kind;
    size_t place;
} keys[] = {
    {"value_type", TYPE, offsetof(pt_problem, value_type)},
    {"exclusive", TRUTH, offsetof(pt_problem, exclusive)},
    {"descending", TRUTH, offsetof(pt_problem, descending)},
    {"in_place", TRUTH, offsetof(pt_problem, in_place)},
    {"reverse", TRUTH, offsetof(pt_problem, reverse)},
    {"in_type", TYPE, offsetof(pt_problem, in_type)},
    {"fields", NUMBER, offsetof(pt_problem, fields)},
    {"value_fields", NUMBER, offsetof(pt_problem, value_fields)},
    {"begin_bit", NUMBER, offsetof(pt_problem, begin_bit)},
    {"end_bit", NUMBER, offsetof(pt_problem, end_bit)},
    {"operator", TEXT, offsetof(pt_problem, own)},
    {"commutes", TRUTH, offsetof(pt_problem, commutes)},
    {"map", TEXT, offsetof(pt_problem, map)},
    {"predicate", TEXT, offsetof(pt_problem, predicate)},
    {"ranks", NUMBER, offsetof(pt_problem, ranks)},
};

json_t *pt_problem_to_json(const pt_problem *problem)
{
    const pt_primitive_info *primitive = &pt_primitives[problem->primitive];
    json_t *json =
        json_pack("{s:s, s:o*, s:s, s:s*}", "primitive", pt_problem_title(problem), "application",
                  problem->application ? json_true() : NULL, "type", pt_types[problem->type].name,
                  "op", primitive->has_op ? pt_ops[problem->op].name : NULL);
    for (size_t i = 0; i < PT_LENGTH(keys); i++) {
        const void *field = (const char *)problem + keys[i].place;
        if (keys[i].kind == TYPE && *(const pt_type *)field)
            json_object_set_new(json, keys[i].key,
                                json_string(pt_types[*(const pt_type *)field].name));
        else if (keys[i].kind == TRUTH && *(const bool *)field)
            json_object_set_new(json, keys[i].key, json_true());
        else if (keys[i].kind == NUMBER && *(const unsigned *)field)
            json_object_set_new(json, keys[i].key, json_integer(*(const unsigned *)field));
        else if (keys[i].kind == TEXT && *(const char *const *)field)
            json_object_set_new(json, keys[i].key, pt_json_text(*(const char *const *)field));
    }
    return json;
}

static void read_key(pt_problem *problem, size_t i, const json_t *value, pt_error *error)
{
    void *field = (char *)problem + keys[i].place;
    const json_int_t number = json_integer_value(value);
    if (keys[i].kind == TYPE && json_is_string(value))
        *(pt_type *)field =
            (pt_type)pt_find_name(PT_NAMES("type", pt_types), json_string_value(value), error);
    else if (keys[i].kind == TRUTH && json_is_boolean(value))
        *(bool *)field = json_is_true(value);
    else if (keys[i].kind == NUMBER && json_is_integer(value) && number >= 0 &&
             number <= (strcmp(keys[i].key, "ranks") == 0 ? INT_MAX : USHRT_MAX))
        *(unsigned *)field = (unsigned)number;
    else if (keys[i].kind == TEXT && json_is_string(value))
        *(const char **)field = json_string_value(value);
    else if (value)
        pt_fail(error, PT_INVALID, "\"%s\" has a value of the wrong kind", keys[i].key);
}

bool pt_problem_from_json(pt_problem *problem, const json_t *json, pt_error *error)
{
    const char *primitive = NULL;
    const char *type = NULL;
    const char *op = pt_ops[PT_ADD].name;
    json_error_t mistake;
    if (json_unpack_ex((json_t *)json, &mistake, 0, "{s:s, s:s, s?s}", "primitive", &primitive,
                       "type", &type, "op", &op))
        return pt_fail(error, PT_INVALID, "%s", mistake.text);
    const bool is_application = json_is_true(json_object_get(json, "application"));
    *problem = (pt_problem){
        is_application
            ? PT_APPLICATION
            : (pt_primitive)pt_find_name(PT_NAMES("primitive", pt_primitives), primitive, error),
        (pt_type)pt_find_name(PT_NAMES("type", pt_types), type, error),
        .op = (pt_op)pt_find_name(PT_NAMES("operator", pt_ops), op, error),
        .application = is_application ? primitive : NULL,
    };
    for (size_t i = 0; i < PT_LENGTH(keys); i++)
        read_key(problem, i, json_object_get(json, keys[i].key), error);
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

static pt_model model_from_json(const json_t *json)
{
    const char *platform = json_string_value(json_object_get(json, "platform"));
    const char *name = json_string_value(json_object_get(json, "name"));
    return (pt_model){platform ? platform : "",
                      name ? name : "",
                      (size_t)json_integer_value(json_object_get(json, "cores")),
                      (size_t)json_integer_value(json_object_get(json, "l1_bytes")),
                      (size_t)json_integer_value(json_object_get(json, "l2_bytes")),
                      (size_t)json_integer_value(json_object_get(json, "last_cache_bytes"))};
}

bool pt_profile_entry_from_json(pt_profile_entry *entry, json_t *json, pt_error *error)
{
    json_int_t min_size = 0;
    json_int_t max_size = INT64_MAX;
    json_t *model = NULL;
    json_error_t mistake;
    *entry = (pt_profile_entry){.driver = "", .source_hash = ""};
    if (json_unpack_ex(json, &mistake, 0, "{s:o, s?I, s?I, s:s, s?s, s?s}", "device", &model,
                       "min_size", &min_size, "max_size", &max_size, "config", &entry->config,
                       "driver", &entry->driver, "source_hash", &entry->source_hash))
        return pt_fail(error, PT_INVALID, "%s", mistake.text);
    if (!json_is_object(model))
        return pt_fail(error, PT_INVALID, "\"device\" must be an object");
    if (min_size < 0 || max_size < min_size)
        return pt_fail(error, PT_INVALID, "the sizes must run upwards from 0 or more");
    entry->model = model_from_json(model);
    entry->min_size = (size_t)min_size;
    entry->max_size = (size_t)max_size;
    return pt_problem_from_json(&entry->problem, json, error);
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

bool pt_tuning_adopt(pt_tuning *tuning, json_t *profile, pt_error *error)
{
    const json_t *list = json_object_get(profile, "entries");
    pt_profile_entry *entries = pt_calloc(error, json_array_size(list), sizeof *entries);
    *tuning = (pt_tuning){entries, .document = profile};
    while (entries && tuning->count < json_array_size(list) &&
           pt_profile_entry_from_json(&entries[tuning->count], json_array_get(list, tuning->count),
                                      error))
        tuning->count++;
    return error->status == PT_OK;
}
