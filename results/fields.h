/* Reading result files, and naming what is in them. A missing key reads as "" or 0. */
#ifndef PT_FIELDS_H
#define PT_FIELDS_H

#include "results.h"

static inline const char *pt_text_of(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static inline double pt_number_of(const json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
}

/* Checks what the readers rely on: each result's device, case, status and times. */
bool pt_check_results(const json_t *document, pt_error *error);
json_t *pt_read_results(const char *path, pt_error *error);

const json_t *pt_device_of(const json_t *document, const json_t *result);

/* How much of a result a name covers. Each takes in the one before. */
typedef enum pt_extent {
    PT_NAME_PROBLEM, /* "sort u32+u32 in-place" */
    PT_NAME_INPUT,   /* "... zipf": all but the size */
    PT_NAME_CASE,    /* "... 2^20" */
    PT_NAME_ROW,     /* "... radix*": what asked for the row, which outlasts a change of config */
} pt_extent;

/* What follows the name of a device whose times are not those of hardware. */
static inline const char *pt_emulation_mark(const json_t *device)
{
    return json_is_true(json_object_get(device, "emulated")) ? " [emulated]" : "";
}

/* The caller frees these. */
char *pt_result_name(const json_t *result, pt_extent extent);
char *pt_device_title(const json_t *device); /* "name (platform, driver)" */

/* An array with a name for each result, unique on its device. */
json_t *pt_row_names(const json_t *document);

/* Calls `visit` for each "name=value" of a config's first stage. */
typedef void pt_parameter_visitor(void *context, const char *name, json_int_t value);
void pt_visit_parameters(const char *config, pt_parameter_visitor *visit, void *context);

/* The length of "primitive/variant" at the start of a config. */
int pt_variant_length(const char *config);

#endif
