#include "app_case.h"

#include "element.h"
#include "fields.h"
#include "text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const pt_method *pt_app_in(const char *text)
{
    const size_t length = strcspn(text, "/");
    for (const pt_variant *const *variant = pt_variants; *variant; variant++) {
        const char *name = (*variant)->application;
        if (name && strlen(name) == length && strncmp(name, text, length) == 0)
            return pt_method_of(*variant);
    }
    return NULL;
}

const pt_app *pt_app_of(const pt_case *c)
{
    return pt_app_in(c->problem.application)->app;
}

const pt_app_array *pt_app_array_at(const pt_app *app, unsigned array)
{
    const pt_app_array *found = array < PT_OUT    ? &app->in[array]
                                : array < PT_KEPT ? &app->out[array - PT_OUT]
                                                  : NULL;
    return found && found->name ? found : NULL;
}

pt_app_data pt_app_data_of(const pt_case *c)
{
    pt_app_data d = {c->extent[0],
                     c->extent[1],
                     c->extent[2],
                     c->rank,
                     c->problem.ranks,
                     c->steps,
                     .tolerance = c->tolerance};
    if (pt_case_is_from_files(c))
        return d;
    d.n = pt_max(c->size, 1);
    if (pt_app_of(c)->extents)
        pt_app_of(c)->extents(&d);
    return d;
}

unsigned pt_app_terms(const pt_app_array *array, pt_term terms[2])
{
    static const char letters[] = "nmkp";
    unsigned axes = 0;
    terms[1] = (pt_term){-1, 1};
    for (const char *text = array->shape; *text && axes < 2; text += *text == ',') {
        const char *letter = strchr(letters, *text);
        char *end = NULL;
        terms[axes++] =
            (pt_term){letter ? (int)(letter - letters) : -1, strtoul(text + !!letter, &end, 10)};
        text = end;
    }
    return axes;
}

void pt_app_dimensions(const pt_case *c, const pt_app_array *array, size_t shape[2])
{
    const pt_app_data d = pt_app_data_of(c);
    const size_t extents[] = {0, d.n, d.m, d.k, d.ranks};
    pt_term terms[2] = {{0}};
    pt_app_terms(array, terms);
    for (unsigned axis = 0; axis < 2; axis++)
        shape[axis] = extents[terms[axis].extent + 1] + terms[axis].more;
}

pt_shape pt_app_shape(const pt_case *c, unsigned array)
{
    const pt_app_array *found = pt_app_array_at(pt_app_of(c), array);
    size_t shape[2] = {0};
    if (found)
        pt_app_dimensions(c, found, shape);
    return (pt_shape){found ? pt_types[found->type].size : 0, shape[0] * shape[1]};
}

json_t *pt_app_case_to_json(const pt_case *c)
{
    const pt_app_data d = pt_app_data_of(c);
    return json_pack("{s:[I, I, I], s:o*, s:o*}", "extents", (json_int_t)d.n, (json_int_t)d.m,
                     (json_int_t)d.k, "steps", c->steps ? json_integer((json_int_t)c->steps) : NULL,
                     "tolerance", c->tolerance > 0 ? json_real(c->tolerance) : NULL);
}

void pt_app_case_from_json(pt_case *c, const json_t *json)
{
    for (size_t i = 0; i < PT_LENGTH(c->extent); i++)
        c->extent[i] =
            (size_t)json_integer_value(json_array_get(json_object_get(json, "extents"), i));
    c->steps = (size_t)json_integer_value(json_object_get(json, "steps"));
    c->tolerance = pt_number_of(json, "tolerance");
}

/* Shapes are measured at a size that neither overflows nor is mostly their constants. */
pt_footprint pt_app_footprint(const pt_case *c, bool is_verified)
{
    const pt_app *app = pt_app_of(c);
    pt_case model = *c;
    model.size = pt_case_is_from_files(c) ? pt_max(c->size, 1) : 1 << 20;
    pt_footprint each = {1, app->scratch, 1, app->most ? app->most : SIZE_MAX};
    for (unsigned array = 0; array < PT_KEPT; array++) {
        const pt_shape shape = pt_app_shape(&model, array);
        const size_t bytes = (shape.count * shape.element_size + model.size / 2) / model.size;
        each.in_one_buffer = pt_max(each.in_one_buffer, bytes);
        each.on_device += bytes;
        each.on_host += !is_verified ? 0 : array < PT_OUT ? bytes : 2 * bytes;
    }
    each.on_device = pt_max(each.on_device, 1);
    return each;
}

/* Sums of doubles may round otherwise, so those may differ by a little of the largest. */
static size_t first_difference(pt_type type, const void *expected, const void *got, size_t count)
{
    const size_t size = pt_types[type].size;
    const double *x = expected;
    const double *y = got;
    double largest = 0;
    for (size_t i = 0; type == PT_F64 && i < count; i++)
        largest = fabs(x[i]) > largest && isfinite(x[i]) ? fabs(x[i]) : largest;
    size_t i = memcmp(expected, got, count * size) == 0 ? count : 0;
    while (i < count && (pt_load_bits(expected, size, i) == pt_load_bits(got, size, i) ||
                         (type == PT_F64 &&
                          (fabs(x[i] - y[i]) <= 1e-9 * largest || (isnan(x[i]) && isnan(y[i]))))))
        i++;
    return i;
}

char *pt_app_judge(const pt_case *c, const pt_app_data *expected, const pt_app_data *got)
{
    const pt_app *app = pt_app_of(c);
    if (app->judge) {
        const char *fault = app->judge(got);
        return fault ? pt_or_abort(strdup(fault)) : NULL;
    }
    for (unsigned o = 0; o < PT_APP_OUTPUTS && app->out[o].name; o++) {
        const pt_type type = app->out[o].type;
        const pt_shape shape = pt_app_shape(c, PT_OUT + o);
        const size_t i = first_difference(type, expected->out[o], got->out[o], shape.count);
        if (i < shape.count)
            return pt_or_abort(pt_format(
                "element %zu of %s is %s, not %s", i, app->out[o].name,
                pt_element_words(type, pt_load_bits(got->out[o], shape.element_size, i)).text,
                pt_element_words(type, pt_load_bits(expected->out[o], shape.element_size, i))
                    .text));
    }
    return NULL;
}
