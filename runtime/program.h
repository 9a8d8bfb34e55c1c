/* The provider of programs: from memory, from the cache on disk, or from source. */
#ifndef PT_PROGRAM_H
#define PT_PROGRAM_H

#include "device.h"

/* The caller fills the first three. Not safe from two threads at once. */
typedef struct pt_programs {
    cl_context context;
    const pt_device *device;
    const char *cache_folder; /* or NULL */
    struct pt_program_entry *entries;
} pt_programs;

/* The program lives as long as `programs`. A failed build is remembered too. Fails with
 * PT_BUILD_FAILED and the log, or with PT_REFUSED if a kernel does not fit the device. */
cl_program pt_get_program(pt_programs *programs, const char *source, pt_error *error);

size_t pt_kernel_group_limit(cl_kernel kernel, const pt_device *device);

void pt_programs_release(pt_programs *programs);

#endif
