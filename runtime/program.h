/* The provider of programs: from memory, from the cache on disk, from source, or from an image. */
#ifndef PT_PROGRAM_H
#define PT_PROGRAM_H

#include "device.h"
#include "image.h"

/* The caller fills all but the last. Not safe from two threads at once. */
typedef struct pt_programs {
    cl_context context;
    const pt_device *device;
    const char *cache_folder; /* or NULL */
    const pt_image *image;    /* or NULL */
    cl_program loaded_image;
    struct pt_program_entry *entries;
} pt_programs;

/* The program lives as long as `programs`. A failed build is remembered too. Fails with
 * PT_BUILD_FAILED and the log, or with PT_REFUSED if a kernel does not fit the device. */
cl_program pt_get_program(pt_programs *programs, const char *source, pt_error *error);

/* Fills all of the stage but its children. It fails as pt_get_program does. */
bool pt_build_stage(pt_programs *programs, const pt_setting *setting, const pt_limits *limits,
                    pt_stage *stage, pt_error *error);

size_t pt_kernel_group_limit(cl_kernel kernel, const pt_device *device);

void pt_programs_release(pt_programs *programs);

#endif
