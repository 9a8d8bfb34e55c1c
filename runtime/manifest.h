/* The file beside an image that says what it holds. results/schema/image.schema.json states it. */
#ifndef PT_MANIFEST_H
#define PT_MANIFEST_H

#include "profile.h"

extern const pt_format_id pt_manifest_format;

/* "x.aocx" has "x.manifest.json". */
char *pt_manifest_path(const char *image_path);

/* Fills tuning->image, and checks that this version has the kernels that the manifest names. */
bool pt_manifest_read(pt_tuning *tuning, const char *image_path, pt_error *error);

#endif
