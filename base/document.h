/* The JSON files that primtune reads and writes. Each names its format and version. */
#ifndef PT_DOCUMENT_H
#define PT_DOCUMENT_H

#include "error.h"

#include <jansson.h>

typedef struct pt_format_id {
    const char *name;
    int version; /* the newest that this build knows */
} pt_format_id;

json_t *pt_new_document(pt_format_id format);

/* Any JSON. A mistake is reported with `name`, line and column. */
json_t *pt_parse_json(const char *name, const char *text, size_t size, pt_error *error);
json_t *pt_read_json(const char *path, pt_error *error);

/* Refuses another format, and a newer version of this one. */
bool pt_check_format(const json_t *document, pt_format_id format, pt_error *error);
json_t *pt_read_document(const char *path, pt_format_id format, pt_error *error);

char *pt_json_file_text(const json_t *document); /* NULL without memory */
bool pt_write_document(const char *path, const json_t *document, pt_error *error);

/* A JSON string from text that a driver or a file system supplied, which need not be UTF-8. */
json_t *pt_json_text(const char *text);

#endif
