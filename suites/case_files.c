/* The user's files of a case: what they say of it, and reading them. */
#include "case.h"

#include "app_case.h"

#include <stdlib.h>

/* An array's file, and the elements that each of the case's takes in it. */
static bool open_array(const pt_case *c, unsigned array, pt_array_file *file, size_t *columns,
                       pt_error *error)
{
    const pt_problem *p = &c->problem;
    const char *path = c->files.path[array];
    const size_t fields = array == PT_IN && !p->in_type ? p->fields
                          : array == PT_VALUES_IN       ? p->value_fields
                                                        : 0;
    *columns = pt_max(fields, 1);
    if (array == PT_FLAGS || array == PT_OFFSETS)
        return pt_integers_open(file, path, array == PT_FLAGS ? PT_U8 : PT_U64, error);
    return pt_array_open(file, path,
                         array == PT_VALUES_IN ? p->value_type
                         : p->in_type          ? p->in_type
                                               : p->type,
                         error);
}

static bool has_right_count(const pt_case *c, unsigned array, const pt_array_file *file,
                            size_t columns, pt_error *error)
{
    const size_t wanted = c->whole ? c->whole : pt_case_shape(c, array).count;
    if (file->layout.count == wanted * columns)
        return true;
    return columns > 1
               ? pt_fail(error, PT_INVALID, "%s has %zu elements, which is not %zu rows of %zu",
                         file->path, file->layout.count, wanted, columns)
               : pt_fail(error, PT_INVALID, "%s has %zu elements, but the input has %zu",
                         file->path, file->layout.count, wanted);
}

static bool adopt(pt_case *c, unsigned array, pt_error *error)
{
    pt_problem *problem = &c->problem;
    pt_array_file file;
    size_t columns = 1;
    if (!open_array(c, array, &file, &columns, error))
        return false;
    const pt_npy_header *layout = &file.layout;
    if (array == PT_IN) {
        problem->type = problem->type ? problem->type : layout->type;
        c->size = c->segments = layout->count / columns;
    } else if (array == PT_FLAGS && (problem->primitive == PT_UNPACK || !c->files.input)) {
        c->size = layout->count;
    } else if (array == PT_OFFSETS && layout->count == 0) {
        return pt_fail(error, PT_INVALID, "%s is empty, but offsets start with 0", file.path);
    } else if (array == PT_OFFSETS) {
        c->segments = layout->count - 1;
    } else if (array == PT_VALUES_IN) {
        problem->value_type = layout->type;
        const bool has_rows =
            layout->axes == 2 && layout->shape[0] == c->size && layout->shape[1] > 1;
        if (has_rows && pt_family(problem) == PT_SORT)
            columns = problem->value_fields = (unsigned)pt_min(layout->shape[1], UINT16_MAX);
    }
    return has_right_count(c, array, &file, columns, error);
}

bool pt_case_adopt_files(pt_case *c, pt_error *error)
{
    if (c->problem.application)
        return !c->files.input || pt_app_adopt_files(c, error);
    for (unsigned array = 0; array < PT_OUT; array++)
        if (c->files.path[array] && !adopt(c, array, error))
            return false;
    return true;
}

static bool check_offsets(const pt_case *c, const uint64_t *offsets, pt_error *error)
{
    size_t i = 0;
    while (i < c->segments && offsets[i] <= offsets[i + 1])
        i++;
    if (i < c->segments)
        return pt_fail(error, PT_INVALID, "%s: offset %zu is less than the one before it",
                       c->files.offsets, i + 1);
    return (offsets[0] == 0 && offsets[c->segments] == c->size) ||
           pt_fail(error, PT_INVALID,
                   "%s: offsets must start with 0 and end with the input's length, %zu",
                   c->files.offsets, c->size);
}

static bool check_unpack(const pt_case *c, const uint8_t *flags, pt_error *error)
{
    size_t trues = 0;
    for (size_t i = 0; i < c->size; i++)
        trues += flags[i] != 0;
    return trues == c->segments ||
           pt_fail(error, PT_INVALID, "%s has %zu true flags, but the input has %zu elements",
                   c->files.flags, trues, c->segments);
}

/* A file may have changed since it was adopted, so each is checked again. */
bool pt_case_read_files(const pt_case *c, void *const *arrays, pt_error *error)
{
    if (c->problem.application)
        return !c->files.input || pt_app_read_files(c, arrays, error);
    for (unsigned array = 0; array < PT_OUT; array++) {
        pt_array_file file;
        size_t columns = 1;
        const bool integers = array == PT_FLAGS || array == PT_OFFSETS;
        if (!c->files.path[array])
            continue;
        if (!open_array(c, array, &file, &columns, error) ||
            !has_right_count(c, array, &file, columns, error))
            return false;
        if (c->whole)
            pt_array_narrow(&file, c->first * columns, c->size * columns);
        if (!(integers ? pt_integers_read(&file, pt_case_shape(c, array).element_size,
                                          arrays[array], error)
                       : pt_array_read(&file, arrays[array], error)))
            return false;
    }
    return (!c->files.offsets || check_offsets(c, arrays[PT_OFFSETS], error)) &&
           (!c->files.flags || c->problem.primitive != PT_UNPACK ||
            check_unpack(c, arrays[PT_FLAGS], error));
}
