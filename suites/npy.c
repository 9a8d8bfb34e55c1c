#include "npy.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_HEADER = 1 << 20 };

static char host_order(void)
{
    return __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? '<' : '>';
}

static const char *past_blanks(const char *text)
{
    return text + strspn(text, " \t\n");
}

/* The header is a Python dictionary. Returns where the value of `key` starts, or "". */
static const char *value_of(const char *text, const char *key)
{
    const char *at = strstr(text, key);
    at = at ? strchr(at, ':') : NULL;
    return at ? past_blanks(at + 1) : "";
}

static bool parse_type(const char *text, pt_npy_header *header, pt_error *error)
{
    if (*text == '[')
        return pt_fail(error, PT_INVALID, "it holds records; save one field, as in a['name']");
    if (*text != '\'' && *text != '"')
        return pt_fail(error, PT_INVALID, "its header is damaged: it names no type");
    const char *name = text + 1;
    const int length = (int)strcspn(name, "'\"");
    const char *kind = name + strspn(name, "<>|=");
    char *end = NULL;
    const size_t size = *kind ? strtoul(kind + 1, &end, 10) : 0;
    header->swapped = (*name == '<' || *name == '>') && *name != host_order();
    for (pt_type type = PT_I8; end == name + length && type <= PT_F64; type++)
        if (pt_types[type].size == size && pt_types[type].kind == (*kind == 'b' ? 'u' : *kind))
            header->type = type;
    return header->type || pt_fail(error, PT_INVALID,
                                   "its type '%.*s' is not bool, an integer, float32 or float64; "
                                   "convert it with astype",
                                   length > 32 ? 32 : length, name);
}

static bool parse_shape(const char *text, pt_npy_header *header, pt_error *error)
{
    header->count = 1;
    const bool opened = *text == '(';
    text = past_blanks(text + opened);
    while (opened && *text >= '0' && *text <= '9' && header->axes < PT_NPY_MOST_AXES) {
        char *end = NULL;
        const size_t extent = strtoul(text, &end, 10);
        if (__builtin_mul_overflow(header->count, extent, &header->count) || header->count >> 56)
            return pt_fail(error, PT_INVALID, "its header is damaged: the shape is too large");
        header->shape[header->axes++] = extent;
        text = end + strspn(end, "L, "); /* Python 2 wrote 10L */
    }
    return (opened && *text == ')') ||
           pt_fail(error, PT_INVALID, "its header is damaged: it has no shape");
}

static bool parse_header(const char *text, pt_npy_header *header, pt_error *error)
{
    const char *order = value_of(text, "fortran_order");
    header->fortran_order = strncmp(order, "True", 4) == 0;
    if (!parse_type(value_of(text, "descr"), header, error))
        return false;
    if (!header->fortran_order && strncmp(order, "False", 5) != 0)
        return pt_fail(error, PT_INVALID, "its header is damaged: it has no fortran_order");
    return parse_shape(value_of(text, "shape"), header, error);
}

bool pt_npy_read_header(FILE *file, pt_npy_header *header, pt_error *error)
{
    static const char cut_short[] = "it is truncated inside its header";
    *header = (pt_npy_header){0};
    unsigned char version[2];
    unsigned char digits[4] = {0};
    if (fread(version, 1, 2, file) != 2)
        return pt_fail(error, PT_INVALID, cut_short);
    if (version[0] < 1 || version[0] > 3)
        return pt_fail(error, PT_INVALID, "it is .npy version %d; versions 1 to 3 are read",
                       version[0]);
    const size_t digit_count = version[0] == 1 ? 2 : 4;
    if (fread(digits, 1, digit_count, file) != digit_count)
        return pt_fail(error, PT_INVALID, cut_short);
    size_t length = 0;
    for (size_t i = digit_count; i-- > 0;)
        length = length << 8 | digits[i];
    if (length > LONGEST_HEADER)
        return pt_fail(error, PT_INVALID, "its header is damaged: it claims %zu bytes", length);
    header->data_offset = sizeof PT_NPY_MAGIC - 1 + 2 + digit_count + length;
    char *text = pt_calloc(error, length + 1, 1);
    const bool ok =
        text && (fread(text, 1, length, file) == length ? parse_header(text, header, error)
                                                        : pt_fail(error, PT_INVALID, cut_short));
    free(text);
    return ok;
}

void pt_npy_make_header(char header[PT_NPY_WRITTEN_BYTES], pt_type type, size_t count,
                        size_t columns)
{
    enum { START = 10, LENGTH = PT_NPY_WRITTEN_BYTES - START };
    const size_t size = pt_types[type].size;
    char dictionary[LENGTH];
    snprintf(dictionary, sizeof dictionary,
             "{'descr': '%c%c%zu', 'fortran_order': False, 'shape': (%zu,%.0zu), }",
             size == 1 ? '|' : host_order(), pt_types[type].kind, size, count, columns);
    snprintf(header, PT_NPY_WRITTEN_BYTES, PT_NPY_MAGIC "%c%c%c%c%-*s", 1, 0, LENGTH, 0, LENGTH - 1,
             dictionary);
    header[PT_NPY_WRITTEN_BYTES - 1] = '\n';
}
