#include "array.h"

#include "element.h"
#include "file.h"
#include "text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

static bool ends_with(const char *path, const char *ending)
{
    const size_t length = strlen(path);
    return length >= strlen(ending) && strcasecmp(path + length - strlen(ending), ending) == 0;
}

/* Read as raw elements, these would give an answer, and a wrong one. */
static bool refuse_by_name(const char *path, pt_error *error)
{
    static const struct {
        const char *ending, *reason;
    } kinds[] = {
        {".npy", "it does not start as an .npy file does: it is empty, damaged or another format"},
        {".npz", "it is an archive of arrays; save one of them with numpy.save"},
        {".gz", "it is compressed; unpack it first"},
        {".csv", "it is text; convert it with numpy.save"},
        {".tsv", "it is text; convert it with numpy.save"},
        {".txt", "it is text; convert it with numpy.save"},
        {".json", "it is text; convert it with numpy.save"},
    };
    for (size_t i = 0; i < PT_LENGTH(kinds); i++)
        if (ends_with(path, kinds[i].ending))
            return !pt_fail(error, PT_INVALID, "%s", kinds[i].reason);
    return false;
}

static bool describe(pt_array_file *file, FILE *stream, size_t bytes, pt_type raw_type,
                     pt_error *error)
{
    pt_npy_header *layout = &file->layout;
    char magic[sizeof PT_NPY_MAGIC] = "";
    if (fread(magic, 1, sizeof magic - 1, stream) == 0 || strcmp(magic, PT_NPY_MAGIC) != 0) {
        if (refuse_by_name(file->path, error))
            return false;
        if (!raw_type)
            return pt_fail(error, PT_INVALID,
                           "it is not an .npy file; for raw elements, give their type");
        *layout = (pt_npy_header){.type = raw_type, .count = bytes / pt_types[raw_type].size};
        return bytes % pt_types[raw_type].size == 0 ||
               pt_fail(error, PT_INVALID, "its %zu bytes are not a whole number of %s elements",
                       bytes, pt_types[raw_type].name);
    }
    if (!pt_npy_read_header(stream, layout, error))
        return false;
    const size_t needed = layout->count * pt_types[layout->type].size;
    const size_t present = bytes - layout->data_offset;
    if (present < needed)
        return pt_fail(error, PT_INVALID,
                       "it is truncated: %zu elements need %zu bytes, and %zu are there",
                       layout->count, needed, present);
    return present == needed ||
           pt_fail(error, PT_INVALID,
                   "%zu bytes follow its array; were several saved into one file?",
                   present - needed);
}

bool pt_numbers_open(pt_array_file *file, const char *path, pt_type raw_type, bool is_text,
                     pt_error *error)
{
    *file = (pt_array_file){.path = path};
    struct stat status;
    const bool exists = stat(path, &status) == 0;
    if (exists && !S_ISREG(status.st_mode))
        return pt_fail(error, PT_INVALID, "%s is not a regular file", path);
    FILE *stream = exists ? fopen(path, "rb") : NULL;
    if (!stream)
        return pt_fail(error, PT_INVALID, "cannot read %s: %s", path, strerror(errno));
    file->layout = (pt_npy_header){.type = PT_U8, .count = (size_t)status.st_size};
    const bool ok = is_text || describe(file, stream, (size_t)status.st_size, raw_type, error);
    fclose(stream);
    return ok || pt_blame(error, "%s", path);
}

bool pt_array_open(pt_array_file *file, const char *path, pt_type stated, pt_error *error)
{
    if (!pt_numbers_open(file, path, stated, false, error))
        return false;
    return !stated || stated == file->layout.type ||
           pt_fail(error, PT_INVALID, "%s holds %s, not %s", path, pt_types[file->layout.type].name,
                   pt_types[stated].name);
}

bool pt_integers_open(pt_array_file *file, const char *path, pt_type raw_type, pt_error *error)
{
    if (!pt_numbers_open(file, path, raw_type, false, error))
        return false;
    return pt_types[file->layout.type].kind != 'f' ||
           pt_fail(error, PT_INVALID, "%s holds %s, but %s integers", path,
                   pt_types[file->layout.type].name,
                   raw_type == PT_U8 ? "flags are bool or" : "offsets are");
}

void pt_array_narrow(pt_array_file *file, size_t first, size_t count)
{
    file->skipped = first;
    file->layout.count = count;
}

static bool read_stored(const pt_array_file *file, void *elements, pt_error *error)
{
    const pt_npy_header *layout = &file->layout;
    const size_t size = pt_types[layout->type].size;
    FILE *stream = fopen(file->path, "rb");
    const bool ok =
        stream &&
        fseek(stream, (long)(layout->data_offset + file->skipped * size), SEEK_SET) == 0 &&
        fread(elements, size, layout->count, stream) == layout->count;
    if (!ok)
        pt_fail(error, PT_INVALID, "cannot read %s: %s", file->path,
                stream && feof(stream) ? "it has become shorter" : strerror(errno));
    if (stream)
        fclose(stream);
    for (size_t i = 0; ok && layout->swapped && i < layout->count; i++)
        pt_store_bits(elements, size, i,
                      __builtin_bswap64(pt_load_bits(elements, size, i)) >> (64 - 8 * size));
    return ok;
}

/* Walks the C order, whose last axis runs fastest, and follows along in the Fortran order. */
static void to_c_order(const pt_array_file *file, const void *stored, void *elements)
{
    const pt_npy_header *layout = &file->layout;
    const size_t size = pt_types[layout->type].size;
    size_t stride[PT_NPY_MOST_AXES] = {1};
    size_t index[PT_NPY_MOST_AXES] = {0};
    for (unsigned axis = 1; axis < layout->axes; axis++)
        stride[axis] = stride[axis - 1] * layout->shape[axis - 1];
    size_t from = 0;
    for (size_t i = 0; i < file->skipped + layout->count; i++) {
        if (i >= file->skipped)
            pt_store_bits(elements, size, i - file->skipped, pt_load_bits(stored, size, from));
        for (unsigned axis = layout->axes; axis-- > 0;) {
            from += stride[axis];
            if (++index[axis] < layout->shape[axis])
                break;
            from -= stride[axis] * index[axis];
            index[axis] = 0;
        }
    }
}

bool pt_array_read(const pt_array_file *file, void *elements, pt_error *error)
{
    const pt_npy_header *layout = &file->layout;
    if (!layout->fortran_order || layout->axes < 2)
        return read_stored(file, elements, error);
    pt_array_file whole = {file->path, *layout, 0};
    whole.layout.count = 1;
    for (unsigned axis = 0; axis < layout->axes; axis++)
        whole.layout.count *= layout->shape[axis];
    void *stored = pt_calloc(error, whole.layout.count, pt_types[layout->type].size);
    const bool ok = stored && read_stored(&whole, stored, error);
    if (ok)
        to_c_order(file, stored, elements);
    free(stored);
    return ok;
}

bool pt_integers_read(const pt_array_file *file, size_t size, void *integers, pt_error *error)
{
    const size_t stored_size = pt_types[file->layout.type].size;
    if (stored_size == size)
        return pt_array_read(file, integers, error);
    void *stored = pt_calloc(error, file->layout.count, stored_size);
    const bool ok = stored && pt_array_read(file, stored, error);
    for (size_t i = 0; ok && i < file->layout.count; i++) {
        const uint64_t bits = pt_load_bits(stored, stored_size, i);
        pt_store_bits(integers, size, i, size == 1 ? bits != 0 : bits);
    }
    free(stored);
    return ok;
}

static long double number_of(pt_type type, uint64_t bits)
{
    const uint64_t sign = pt_types[type].kind == 'i' ? pt_sign_bit(type) : 0;
    return pt_types[type].kind == 'f' ? pt_float_of(type, bits) : (long double)(bits ^ sign) - sign;
}

static bool convert(pt_type from, pt_type to, uint64_t *bits)
{
    const long double number = number_of(from, *bits);
    if (pt_types[to].kind == 'f') {
        *bits = pt_float_bits(to, (double)number);
        return true;
    }
    if (!(number >= -0x1p63L && number < 0x1p64L))
        return false;
    *bits = (number < 0 ? (uint64_t)(int64_t)number : (uint64_t)number) & pt_all_ones(to);
    return number_of(pt_types[to].size < 8 ? to : number < 0 ? PT_I64 : PT_U64, *bits) == number;
}

bool pt_numbers_read(const pt_array_file *file, pt_type type, void *numbers, pt_error *error)
{
    const pt_type from = file->layout.type;
    if (from == type)
        return pt_array_read(file, numbers, error);
    void *stored = pt_calloc(error, file->layout.count, pt_types[from].size);
    bool ok = stored && pt_array_read(file, stored, error);
    for (size_t i = 0; ok && i < file->layout.count; i++) {
        const uint64_t given = pt_load_bits(stored, pt_types[from].size, i);
        uint64_t bits = given;
        ok = convert(from, type, &bits) ||
             pt_fail(error, PT_INVALID, "%s: element %zu is %s, which %s cannot hold", file->path,
                     i, pt_element_words(from, given).text, pt_types[type].name);
        pt_store_bits(numbers, pt_types[type].size, i, bits);
    }
    free(stored);
    return ok;
}

bool pt_array_write(const char *path, pt_type type, const void *elements, size_t count,
                    size_t columns, pt_error *error)
{
    char header[PT_NPY_WRITTEN_BYTES];
    pt_npy_make_header(header, type, count, columns);
    const pt_bytes parts[] = {{header, ends_with(path, ".npy") ? sizeof header : 0},
                              {elements, count * (columns ? columns : 1) * pt_types[type].size}};
    return pt_write_file(path, parts, PT_LENGTH(parts), error);
}
