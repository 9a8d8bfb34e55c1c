/* What tuning has found, as plain data, and what else the engine asks of its host. The library
 * answers from hwloc and a profile file; an export, from libc and a table. */
#ifndef PT_TUNING_H
#define PT_TUNING_H

#include "device.h"
#include "image.h"

/* What tells hardware apart. */
typedef struct pt_model {
    const char *platform, *name;
    size_t cores;
    size_t l1_bytes, l2_bytes, last_cache_bytes; /* each may be PT_ANY_CACHE */
} pt_model;

#define PT_ANY_CACHE SIZE_MAX

typedef struct pt_profile_entry {
    pt_model model;
    pt_problem problem;
    size_t min_size, max_size; /* both included */
    const char *config, *driver, *source_hash;
} pt_profile_entry;

/* Starts zeroed. */
typedef struct pt_tuning {
    const pt_profile_entry *entries;
    size_t count;
    const pt_problem *problems; /* if there are any, only their like may run */
    size_t problem_count;
    bool only_tuned;           /* without an entry, the portable variant runs */
    pt_image image;            /* if there is one, only what it holds may run */
    void *document, *manifest; /* that these point into */
} pt_tuning;

/* The paths are those of pt_options. */
bool pt_host_tuning(pt_tuning *tuning, const char *path, const char *image_path, pt_error *error);
void pt_tuning_release(pt_tuning *tuning);

/* Gives a CPU device the host's caches and usable cores. */
bool pt_host_describe(pt_device *device, pt_error *error);

#endif
