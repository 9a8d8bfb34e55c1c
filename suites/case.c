#include "case.h"

#include "adapt/adapters.h"
#include "app_case.h"
#include "names.h"
#include "units.h"

const char *const pt_data_names[] = {
    "uniform",    "sorted",      "reversed",      "equal",   "few",       "zipf",  "nearly-sorted",
    "organ-pipe", "small-range", "one-hot-digit", "special", "fractions", "chain", "star"};

static const char *file_key(const pt_case *c, unsigned array)
{
    static const char *const keys[][PT_OUT] = {{"input", "flags", "values", "offsets"},
                                               {"input", "input2", "input3", "input4"}};
    return keys[c->problem.application != NULL][array];
}

bool pt_case_draws_segments(const pt_case *c)
{
    const pt_primitive primitive = c->problem.primitive;
    const bool has_runs =
        primitive == PT_UNIQUE || primitive == PT_RUN_LENGTH || primitive == PT_REDUCE_BY_KEY;
    return has_runs ? !c->files.input
                    : (pt_family(&c->problem) == PT_SEGSCAN || primitive == PT_SEGSORT) &&
                          !c->files.flags && !c->files.offsets;
}

bool pt_case_draws_kept(const pt_case *c)
{
    return !c->problem.application && pt_case_shape(c, PT_FLAGS).element_size &&
           pt_family(&c->problem) != PT_SEGSCAN && !c->files.flags;
}

size_t pt_case_segments(const pt_case *c)
{
    if (c->problem.primitive == PT_UNPACK)
        return c->files.input ? c->segments : c->size;
    if (!pt_primitives[c->problem.primitive].has_offsets)
        return 0;
    return c->files.offsets ? c->segments : c->size / pt_max(c->segment_length, 1) + 1;
}

pt_shape pt_case_shape(const pt_case *c, unsigned array)
{
    return c->problem.application ? pt_app_shape(c, array)
                                  : pt_shape_of(&c->problem, array, c->size, pt_case_segments(c));
}

json_t *pt_case_to_json(const pt_case *c)
{
    json_t *json = pt_problem_to_json(&c->problem);
    json_object_update_new(
        json,
        json_pack(
            "{s:I, s:s, s:o*, s:o*, s:I, s:o*, s:o*, s:s*, s:o*}", "size", (json_int_t)c->size,
            "data", pt_case_is_from_files(c) ? "file" : pt_data_names[c->data], "segment_length",
            pt_case_draws_segments(c) ? json_integer((json_int_t)c->segment_length) : NULL, "kept",
            pt_case_draws_kept(c) ? json_real(c->kept) : NULL, "seed", (json_int_t)c->seed,
            "offset", c->offset ? json_integer((json_int_t)c->offset) : NULL, "initial",
            c->seeded ? json_true() : NULL, "cache", c->cold ? "cold" : NULL, "segments",
            pt_case_segments(c) ? json_integer((json_int_t)pt_case_segments(c)) : NULL));
    for (unsigned array = 0; array < PT_OUT; array++)
        if (c->files.path[array])
            json_object_set_new(json, file_key(c, array), json_string(c->files.path[array]));
    if (c->problem.application)
        json_object_update_new(json, pt_app_case_to_json(c));
    return json;
}

bool pt_case_from_json(pt_case *c, json_t *json, pt_error *error)
{
    json_int_t size = 0;
    json_int_t segment_length = PT_DEFAULT_SEGMENT_LENGTH;
    json_int_t seed = 0;
    json_int_t offset = 0;
    json_int_t segments = 0;
    int seeded = 0;
    const char *data = NULL;
    json_error_t mistake;
    *c = (pt_case){.kept = PT_DEFAULT_KEPT};
    if (json_unpack_ex(json, &mistake, 0, "{s:I, s:s, s?I, s?F, s:I, s?I, s?b, s?I}", "size", &size,
                       "data", &data, "segment_length", &segment_length, "kept", &c->kept, "seed",
                       &seed, "offset", &offset, "initial", &seeded, "segments", &segments))
        return pt_fail(error, PT_INVALID, "%s", mistake.text);
    if (!pt_problem_from_json(&c->problem, json, error))
        return false;
    if (c->problem.application)
        pt_app_case_from_json(c, json);
    c->size = (size_t)size;
    c->segment_length = (size_t)segment_length;
    c->seed = (uint64_t)seed;
    c->offset = (size_t)offset;
    c->segments = (size_t)segments;
    c->seeded = seeded;
    c->cold = json_object_get(json, "cache");
    for (unsigned array = 0; array < PT_OUT; array++)
        c->files.path[array] = json_string_value(json_object_get(json, file_key(c, array)));
    if (!pt_case_is_from_files(c))
        c->data = (pt_data)pt_find_name(PT_NAMES("data", pt_data_names), data, error);
    return error->status == PT_OK;
}

static pt_footprint footprint_of(const pt_case *c, unsigned host_copies)
{
    const pt_problem *problem = &c->problem;
    const bool reduces = pt_family(problem) == PT_REDUCE;
    const size_t in = pt_case_shape(c, PT_IN).element_size;
    const size_t key = reduces ? in : pt_max(in, pt_element_size(problem));
    const size_t value = pt_value_size(problem);
    const size_t flag =
        pt_family(problem) == PT_SEGSCAN || pt_primitives[problem->primitive].has_flags;
    const size_t device_copies = reduces                         ? 1
                                 : pt_family(problem) != PT_SORT ? 2
                                 : problem->ranks                ? 5
                                                                 : 3;
    /* A sort's adapter has two copies of a stand-in and an index. */
    const size_t stand_ins =
        pt_family(problem) == PT_SORT && pt_adapter_for(problem) ? 2 * (2 * sizeof(cl_ulong)) : 0;
    return (pt_footprint){pt_max(key, value), device_copies * (key + value) + flag + stand_ins,
                          (reduces ? 1 : host_copies) * (key + value) + flag, SIZE_MAX};
}

bool pt_case_fits(const pt_case *c, unsigned host_copies, const pt_device *device,
                  const pt_topology *topology, pt_error *error)
{
    enum { GUARD_ROOM = 1 << 16, PROCESS_BYTES = 256 << 20 };
    const pt_limits *limits = &device->limits;
    const pt_footprint each = c->problem.application ? pt_app_footprint(c, host_copies > 1)
                                                     : footprint_of(c, host_copies);
    if (c->size > each.most)
        return pt_fail(error, PT_REFUSED, "%s takes at most %zu elements", c->problem.application,
                       each.most);
    const size_t on_device = each.on_device;
    const size_t on_host = each.on_host + (device->shares_host_memory ? on_device : 0);
    const size_t memory = topology->memory_bytes ? topology->memory_bytes : SIZE_MAX;
    const size_t share = memory / (1 + topology->housemates);
    const char *host = topology->housemates ? "a rank's share of the host's memory"
                       : memory == topology->quota.memory_bytes ? "the container's memory limit"
                                                                : "the host's memory";
    const struct {
        const char *name;
        size_t bytes, usable, each;
    } bounds[] = {
        {"the device's largest buffer", limits->max_buffer_bytes,
         limits->max_buffer_bytes - pt_min(GUARD_ROOM, limits->max_buffer_bytes),
         each.in_one_buffer},
        {"the device's memory", limits->memory_bytes, limits->memory_bytes / 20 * 19, on_device},
        {host, share, share / 20 * 19 - pt_min(PROCESS_BYTES, share / 2), on_host},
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
