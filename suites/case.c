#include "case.h"

#include "names.h"
#include "units.h"

const char *const pt_data_names[] = {"uniform", "sorted",   "reversed",      "equal",
                                     "few",     "zipf",     "nearly-sorted", "organ-pipe",
                                     "special", "fractions"};

json_t *pt_case_to_json(const pt_case *c)
{
    const pt_files *files = &c->files;
    const bool segments = c->problem.primitive == PT_SEGSCAN && !files->flags;
    const bool keeps = c->problem.primitive == PT_PACK && !files->flags;
    json_t *json = pt_problem_to_json(&c->problem);
    json_object_update_new(
        json,
        json_pack("{s:I, s:s, s:o*, s:o*, s:I, s:o*, s:o*, s:s*, s:s*, s:s*}", "size",
                  (json_int_t)c->size, "data", files->input ? "file" : pt_data_names[c->data],
                  "segment_length", segments ? json_integer((json_int_t)c->segment_length) : NULL,
                  "kept", keeps ? json_real(c->kept) : NULL, "seed", (json_int_t)c->seed, "offset",
                  c->offset ? json_integer((json_int_t)c->offset) : NULL, "initial",
                  c->seeded ? json_true() : NULL, "input", files->input, "flags", files->flags,
                  "values", files->values));
    if (c->cold)
        json_object_set_new(json, "cache", json_string("cold"));
    return json;
}

bool pt_case_from_json(pt_case *c, json_t *json, pt_error *error)
{
    json_int_t size = 0;
    json_int_t segment_length = PT_DEFAULT_SEGMENT_LENGTH;
    json_int_t seed = 0;
    json_int_t offset = 0;
    int seeded = 0;
    const char *data = NULL;
    json_error_t mistake;
    *c = (pt_case){.kept = PT_DEFAULT_KEPT};
    if (json_unpack_ex(json, &mistake, 0, "{s:I, s:s, s?I, s?F, s:I, s?I, s?b, s?s, s?s, s?s}",
                       "size", &size, "data", &data, "segment_length", &segment_length, "kept",
                       &c->kept, "seed", &seed, "offset", &offset, "initial", &seeded, "input",
                       &c->files.input, "flags", &c->files.flags, "values", &c->files.values))
        return pt_fail(error, PT_INVALID, "%s", mistake.text);
    c->size = (size_t)size;
    c->segment_length = (size_t)segment_length;
    c->seed = (uint64_t)seed;
    c->offset = (size_t)offset;
    c->seeded = seeded;
    c->cold = json_object_get(json, "cache");
    if (!c->files.input)
        c->data = (pt_data)pt_find_name(PT_NAMES("data", pt_data_names), data, error);
    return pt_problem_from_json(&c->problem, json, error);
}

static bool has_same_count(const pt_case *c, const pt_array_file *file, pt_error *error)
{
    return file->layout.count == c->size ||
           pt_fail(error, PT_INVALID, "%s has %zu elements, but the input has %zu", file->path,
                   file->layout.count, c->size);
}

bool pt_case_adopt_files(pt_case *c, pt_error *error)
{
    const pt_files *files = &c->files;
    pt_problem *problem = &c->problem;
    pt_array_file file;
    if (files->input) {
        if (!pt_array_open(&file, files->input, problem->type, error))
            return false;
        problem->type = file.layout.type;
        c->size = file.layout.count;
    }
    if (files->flags &&
        !(pt_flags_open(&file, files->flags, error) && has_same_count(c, &file, error)))
        return false;
    if (files->values) {
        if (!pt_array_open(&file, files->values, problem->value_type, error) ||
            !has_same_count(c, &file, error))
            return false;
        problem->value_type = file.layout.type;
    }
    return true;
}

/* A file may have changed since it was adopted, so each is checked again. */
bool pt_case_read_files(const pt_case *c, void *in, uint8_t *flags, void *values, pt_error *error)
{
    const pt_files *files = &c->files;
    pt_array_file file;
    if (files->input && !(pt_array_open(&file, files->input, c->problem.type, error) &&
                          has_same_count(c, &file, error) && pt_array_read(&file, in, error)))
        return false;
    if (files->flags && !(pt_flags_open(&file, files->flags, error) &&
                          has_same_count(c, &file, error) && pt_flags_read(&file, flags, error)))
        return false;
    return !files->values ||
           (pt_array_open(&file, files->values, c->problem.value_type, error) &&
            has_same_count(c, &file, error) && pt_array_read(&file, values, error));
}

bool pt_case_fits(const pt_case *c, unsigned host_copies, const pt_device *device,
                  const pt_topology *topology, pt_error *error)
{
    enum { GUARD_ROOM = 1 << 16, PROCESS_BYTES = 256 << 20 };
    const pt_problem *problem = &c->problem;
    const pt_limits *limits = &device->limits;
    const size_t key = pt_element_size(problem);
    const size_t value = pt_types[problem->value_type].size;
    const size_t flag = pt_primitives[problem->primitive].has_flags;
    const bool reduces = problem->primitive == PT_REDUCE;
    const size_t device_copies = reduces ? 1 : problem->primitive == PT_SORT ? 3 : 2;
    const size_t on_device = device_copies * (key + value) + flag;
    const size_t on_host = (reduces ? 1 : host_copies) * (key + value) + flag +
                           (device->shares_host_memory ? on_device : 0);
    const size_t memory = topology->memory_bytes ? topology->memory_bytes : SIZE_MAX;
    const bool by_quota = memory == topology->quota.memory_bytes;
    const struct {
        const char *name;
        size_t bytes, usable, each;
    } bounds[] = {
        {"the device's largest buffer", limits->max_buffer_bytes,
         limits->max_buffer_bytes - pt_min(GUARD_ROOM, limits->max_buffer_bytes),
         pt_max(key, value)},
        {"the device's memory", limits->memory_bytes, limits->memory_bytes / 20 * 19, on_device},
        {by_quota ? "the container's memory limit" : "the host's memory", memory,
         memory / 20 * 19 - pt_min(PROCESS_BYTES, memory / 2), on_host},
    };
    size_t tightest = 0;
    for (size_t i = 1; i < PT_LENGTH(bounds); i++)
        if (bounds[i].usable / bounds[i].each < bounds[tightest].usable / bounds[tightest].each)
            tightest = i;
    const size_t largest = bounds[tightest].usable / bounds[tightest].each;
    return c->size <= largest ||
           pt_fail(error, PT_REFUSED,
                   "%s elements do not fit %s (%s); the largest size that fits is %zu",
                   pt_size_words(c->size).text, bounds[tightest].name,
                   pt_byte_words(bounds[tightest].bytes).text, largest);
}
