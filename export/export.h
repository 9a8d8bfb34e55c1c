/* Kernels that leave primtune: as one C file and its header, or as the source of an FPGA image. */
#ifndef PT_EXPORT_H
#define PT_EXPORT_H

#include "profile.h"
#include "text.h"

typedef struct pt_export {
    const char *prefix; /* of every name; lower case */
    const pt_problem *problems;
    size_t problem_count;
    pt_tuning tuning;        /* only entries that bear on the problems */
    const pt_device *device; /* that it was verified on */
    const char *provenance;  /* for the header's comment, and fit for one */
} pt_export;

/* The caller frees both. */
void pt_export_c(const pt_export *export, char **header, char **source);

typedef struct pt_image_files {
    char *source, *commands;
    json_t *manifest;
} pt_image_files;

/* `stem` is the files' name, for the commands. */
bool pt_export_image(const pt_image *contents, const char *stem, pt_image_files *files,
                     pt_error *error);

#endif
