/* The user's files for an application: their shapes decide its extents. */
#include "app_case.h"

#include "text.h"

#include <stdlib.h>
#include <string.h>

#define UNKNOWN SIZE_MAX

typedef struct input {
    const pt_app_array *array;
    pt_array_file file;
    void *loaded; /* by the array's own function */
} input;

static bool open_input(input *in, const pt_case *c, unsigned array, pt_error *error)
{
    const pt_app_array *wanted = &pt_app_of(c)->in[array];
    const char *path = c->files.path[array];
    pt_npy_header *layout = &in->file.layout;
    *in = (input){wanted, .file = {path, .layout = {wanted->type, .axes = 2}}};
    if (wanted->load)
        return (in->loaded = wanted->load(path, layout->shape, error));
    return pt_numbers_open(&in->file, path, wanted->type, wanted->is_text, error) &&
           (!wanted->is_of_words ||
            (pt_types[layout->type].size == pt_types[wanted->type].size &&
             pt_types[layout->type].kind != 'f') ||
            pt_fail(error, PT_INVALID, "%s holds %s, but %s is made of %s words", path,
                    pt_types[layout->type].name, wanted->name, pt_types[wanted->type].name));
}

/* A row or a column will do for a flat array, and a flat file for rows of a known length. */
static bool find_shape(const pt_npy_header *layout, unsigned axes, size_t columns, size_t shape[2])
{
    const bool is_flat = layout->axes < 2 || (layout->axes == 2 && axes == 1 &&
                                              (layout->shape[0] == 1 || layout->shape[1] == 1));
    shape[0] = is_flat ? layout->count / columns : layout->shape[0];
    shape[1] = is_flat ? columns : layout->shape[1];
    return is_flat ? columns != UNKNOWN && layout->count % columns == 0 : layout->axes == 2;
}

static bool misfit(const input *in, const size_t *extent, pt_error *error)
{
    const pt_npy_header *layout = &in->file.layout;
    pt_text text = {0};
    pt_print(&text, "%s has the shape (", in->file.path);
    for (unsigned axis = 0; axis < pt_max(layout->axes, 1); axis++)
        pt_print(&text, "%s%zu", axis ? "," : "",
                 layout->axes ? layout->shape[axis] : layout->count);
    pt_print(&text, "), but %s needs (%s)", in->array->name, in->array->shape);
    for (unsigned i = 0; i < 3; i++)
        if (extent[i] != UNKNOWN && strchr(in->array->shape, "nmk"[i]))
            pt_print(&text, ", with %c = %zu", "nmk"[i], extent[i]);
    pt_fail(error, PT_INVALID, "%s", (char *)pt_or_abort(text.data));
    free(text.data);
    return false;
}

/* Sets the extents that are still unknown, and checks the others. */
static bool fit(const input *in, size_t *extent, pt_error *error)
{
    pt_term terms[2] = {{0}};
    size_t shape[2];
    const unsigned axes = pt_app_terms(in->array, terms);
    if (!find_shape(&in->file.layout, axes, terms[1].extent < 0 ? terms[1].more : UNKNOWN, shape))
        return misfit(in, extent, error);
    for (unsigned axis = 0; axis < 2; axis++) {
        size_t none = 0;
        size_t *known = terms[axis].extent < 0 ? &none : &extent[terms[axis].extent];
        if (*known == UNKNOWN && shape[axis] >= terms[axis].more)
            *known = shape[axis] - terms[axis].more;
        if (*known == UNKNOWN || *known + terms[axis].more != shape[axis])
            return misfit(in, extent, error);
    }
    return true;
}

static bool check_count(const pt_case *c, pt_error *error)
{
    const pt_app *app = pt_app_of(c);
    pt_text usage = {0};
    bool right = true;
    for (unsigned i = 0; i < PT_APP_INPUTS; i++) {
        right &= !app->in[i].name == !c->files.path[i];
        if (app->in[i].name)
            pt_print(&usage, " --input <%s>", app->in[i].name);
    }
    if (app->baseline)
        pt_fail(error, PT_INVALID, "%s makes its own data", c->problem.application);
    else if (!right)
        pt_fail(error, PT_INVALID, "%s takes%s", c->problem.application, usage.data);
    free(usage.data);
    return error->status == PT_OK;
}

bool pt_app_adopt_files(pt_case *c, pt_error *error)
{
    const pt_app *app = pt_app_of(c);
    size_t extent[3] = {UNKNOWN, UNKNOWN, UNKNOWN};
    bool ok = check_count(c, error);
    for (unsigned i = 0; ok && i < PT_APP_INPUTS && app->in[i].name; i++) {
        input in;
        ok = open_input(&in, c, i, error) && fit(&in, extent, error);
        free(in.loaded);
    }
    if (!ok)
        return false;
    for (unsigned i = 0; i < 3; i++)
        c->extent[i] = extent[i] == UNKNOWN ? 0 : extent[i];
    pt_term terms[2] = {{0}};
    size_t shape[2];
    pt_app_terms(&app->in[0], terms);
    pt_app_dimensions(c, &app->in[0], shape);
    c->size = shape[0] * (terms[1].extent < 0 ? 1 : shape[1]);
    return c->size > 0 || app->in[0].is_text ||
           pt_fail(error, PT_INVALID, "%s is empty", c->files.input);
}

/* A file may have changed since it was adopted, so each is checked again. */
bool pt_app_read_files(const pt_case *c, void *const *arrays, pt_error *error)
{
    const pt_app *app = pt_app_of(c);
    size_t extent[3] = {c->extent[0], c->extent[1], c->extent[2]};
    struct pt_app_memory memory = {0};
    pt_app_data d = pt_app_data_of(c);
    d.memory = &memory;
    bool ok = true;
    for (unsigned i = 0; ok && i < PT_APP_INPUTS && app->in[i].name; i++) {
        const pt_shape shape = pt_app_shape(c, i);
        input in;
        d.in[i] = arrays[i];
        ok = open_input(&in, c, i, error) && fit(&in, extent, error) &&
             (in.loaded || pt_numbers_read(&in.file, app->in[i].type, arrays[i], error));
        if (ok && in.loaded)
            memcpy(arrays[i], in.loaded, shape.count * shape.element_size);
        free(in.loaded);
    }
    const char *fault = ok && app->check ? app->check(&d) : NULL;
    free(memory.start);
    return ok && (!fault || pt_fail(error, PT_INVALID, "%s: %s", c->problem.application, fault));
}
