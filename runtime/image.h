/* A prebuilt image, for a device without a compiler: one program that holds several stages.
 * docs/fpga.md has the flow. */
#ifndef PT_IMAGE_H
#define PT_IMAGE_H

#include "config.h"
#include "launcher.h"

typedef struct pt_image_entry {
    pt_problem problem;
    const char *config;
} pt_image_entry;

/* What its manifest says, as plain data. */
typedef struct pt_image {
    const char *path; /* NULL for no image */
    bool lacks_int64;
    const pt_image_entry *entries;
    size_t entry_count;
    const char *const *kernels; /* names */
    size_t kernel_count;
} pt_image;

/* The three steps, for a message. */
extern const char pt_image_steps[];

/* What an image's kernels take the device to be, since they are built without it. */
pt_limits pt_image_limits(bool lacks_int64);

/* A stage's kernels are named after a hash of its source. So an image from other kernels, or for
 * another problem or config, cannot be mistaken for the right one. */
pt_prefix pt_image_prefix(const char *source);

/* Finds the stage in the image. Fails with PT_REFUSED if it is not there. */
bool pt_image_find(const pt_image *image, const pt_setting *setting, pt_prefix *prefix,
                   pt_error *error);
bool pt_image_holds(const pt_image *image, const pt_config *config);

/* Fails with PT_REFUSED and a list of what the image does hold. */
bool pt_image_lacks(const pt_image *image, const char *what, pt_error *error);

/* Loads the file, and checks that it has the manifest's kernels. */
cl_program pt_image_load(const pt_image *image, cl_context context, cl_device_id device,
                         pt_error *error);

#endif
