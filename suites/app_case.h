/* A case of an application: its arrays' shapes, its files, and its verdict. */
#ifndef PT_APP_CASE_H
#define PT_APP_CASE_H

#include "apps/app.h"
#include "case.h"

static inline const pt_method *pt_method_of(const pt_variant *variant)
{
    return (const pt_method *)variant;
}

/* A method of the application that a name or a config starts with, or NULL. */
const pt_method *pt_app_in(const char *text);

const pt_app *pt_app_of(const pt_case *c);

/* Its inputs take the case's first arrays, and its outputs those from PT_OUT on. NULL for one that
 * it does not have. */
const pt_app_array *pt_app_array_at(const pt_app *app, unsigned array);

/* The case's extents, with no arrays yet. */
pt_app_data pt_app_data_of(const pt_case *c);

/* One term of a shape: `extent` (0 to 3 for n, m, k and p, or -1 for none) plus `more`. */
typedef struct pt_term {
    int extent;
    size_t more;
} pt_term;

/* Returns the number of axes. A flat array's second term is 1. */
unsigned pt_app_terms(const pt_app_array *array, pt_term terms[2]);

/* Rows and columns. */
void pt_app_dimensions(const pt_case *c, const pt_app_array *array, size_t shape[2]);
pt_shape pt_app_shape(const pt_case *c, unsigned array);

json_t *pt_app_case_to_json(const pt_case *c);
void pt_app_case_from_json(pt_case *c, const json_t *json);

/* Bytes for each element of a case's size, and the largest size. */
typedef struct pt_footprint {
    size_t in_one_buffer, on_device, on_host, most;
} pt_footprint;

pt_footprint pt_app_footprint(const pt_case *c, bool is_verified);

/* The first difference between the outputs, or NULL. To be freed. */
char *pt_app_judge(const pt_case *c, const pt_app_data *expected, const pt_app_data *got);

/* ---- app_files.c ---- */

bool pt_app_adopt_files(pt_case *c, pt_error *error);
bool pt_app_read_files(const pt_case *c, void *const *arrays, pt_error *error);

#endif
