#include "document.h"

#include "file.h"
#include "text.h"

#include <stdlib.h>
#include <string.h>

enum { LARGEST_DOCUMENT = 512 << 20 };

json_t *pt_new_document(pt_format_id format)
{
    return json_pack("{s:s, s:i}", "format", format.name, "version", format.version);
}

json_t *pt_parse_json(const char *name, const char *text, size_t size, pt_error *error)
{
    const size_t mark = pt_byte_order_mark(text, size); /* RFC 8259 lets a reader ignore it */
    json_error_t mistake;
    json_t *json = json_loadb(text + mark, size - mark, JSON_REJECT_DUPLICATES, &mistake);
    if (!json)
        pt_fail(error, PT_INVALID, "%s:%d:%d: not valid JSON in UTF-8: %s", name, mistake.line,
                mistake.column, mistake.text);
    return json;
}

json_t *pt_read_json(const char *path, pt_error *error)
{
    size_t size = 0;
    char *text = pt_read_file(path, LARGEST_DOCUMENT, &size, error);
    json_t *json = text ? pt_parse_json(path, text, size, error) : NULL;
    free(text);
    return json;
}

bool pt_check_format(const json_t *document, pt_format_id format, pt_error *error)
{
    const char *name = json_string_value(json_object_get(document, "format"));
    const json_int_t version = json_integer_value(json_object_get(document, "version"));
    if (!name || strcmp(name, format.name) != 0)
        return pt_fail(error, PT_INVALID, "not a %s file: its \"format\" is %s", format.name,
                       name ? name : "missing");
    if (version < 1)
        return pt_fail(error, PT_INVALID, "\"version\" must be a whole number from 1 up");
    if (version > format.version)
        return pt_fail(error, PT_INVALID,
                       "%s version %lld is newer than this primtune, which reads up to version %d",
                       name, (long long)version, format.version);
    return true;
}

json_t *pt_read_document(const char *path, pt_format_id format, pt_error *error)
{
    json_t *document = pt_read_json(path, error);
    if (!document || pt_check_format(document, format, error))
        return document;
    pt_blame(error, "%s", path);
    json_decref(document);
    return NULL;
}

static int collect(const char *data, size_t size, void *text)
{
    pt_append(text, data, size);
    return 0;
}

char *pt_json_file_text(const json_t *document)
{
    pt_text text = {0};
    if (json_dump_callback(document, collect, &text, JSON_INDENT(1) | JSON_REAL_PRECISION(6)) != 0)
        text.failed = true;
    pt_append(&text, "\n", 1);
    return pt_take(&text);
}

bool pt_write_document(const char *path, const json_t *document, pt_error *error)
{
    char *text = pt_allocated(error, pt_json_file_text(document));
    const bool ok = text && pt_write_file(path, &(pt_bytes){text, strlen(text)}, 1, error);
    free(text);
    return ok;
}

json_t *pt_json_text(const char *text)
{
    json_t *json = json_string(text);
    char *ascii = json ? NULL : strdup(text);
    for (char *c = ascii; c && *c; c++)
        if (*c & 0x80)
            *c = '?';
    if (ascii)
        json = json_string(ascii);
    free(ascii);
    return json;
}
