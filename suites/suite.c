#include "suite.h"

#include "axis.h"
#include "names.h"
#include "units.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_COMBINATIONS = 100000 };

static const pt_format_id suite_format = {"primtune-suite", 1};

/* What a suite has beside its axes. The first two add rows to a case, not cases. */
enum { VARIANT = PT_AXES, ALGORITHM, KEYS };
static const char *const other_keys[] = {"variant",     "algorithm", "cases",   "budget",
                                         "description", "format",    "version", "$schema"};

static const char *key_name(unsigned which)
{
    return which < PT_AXES ? pt_axis_names[which] : other_keys[which - PT_AXES];
}

json_t *pt_suite_load(const char *name, pt_error *error)
{
    pt_text names = {0};
    json_t *document = NULL;
    for (const pt_source *suite = pt_builtin_suites; suite->name && !document; suite++) {
        const size_t length = strcspn(suite->name, ".");
        pt_print(&names, "%.*s, ", (int)length, suite->name);
        if (strlen(name) == length && strncmp(name, suite->name, length) == 0)
            document = pt_parse_json(name, suite->text, strlen(suite->text), error);
    }
    if (!document && access(name, F_OK) != 0) {
        char *primitives = pt_list_titles();
        pt_fail(error, PT_INVALID,
                "'%s' is not a file, a suite or a primitive; the choices are: %s%s", name,
                names.data, primitives);
        free(primitives);
    } else if (!document) {
        document = pt_read_json(name, error);
    }
    free(names.data);
    return document;
}

/* ---- One value ---- */

static bool check_glob(const char *glob, pt_error *error)
{
    pt_text all = {0};
    bool matched = false;
    for (const pt_variant *const *variant = pt_variants; *variant; variant++) {
        matched |= pt_variant_matches(*variant, glob);
        pt_print(&all, " %s/%s", pt_variant_title(*variant), (*variant)->name);
    }
    if (!matched)
        pt_fail(error, PT_INVALID, "no variant matches '%s'; the choices are:%s", glob, all.data);
    free(all.data);
    return matched;
}

/* "2^10..2^14" stands for five sizes. */
static bool add_size_range(json_t *texts, const char *text, pt_error *error)
{
    const char *dots = strstr(text, "..");
    char *first = pt_or_abort(strndup(text, (size_t)(dots - text)));
    size_t size = 0;
    size_t last = 0;
    if (pt_parse_size(first, &size, error) && pt_parse_size(dots + 2, &last, error) &&
        (size == 0 || size > last))
        pt_fail(error, PT_INVALID, "the range %s must run upwards from 1 or more", text);
    for (; error->status == PT_OK && size <= last; size *= 2)
        json_array_append_new(texts, json_sprintf("%zu", size));
    free(first);
    return error->status == PT_OK;
}

/* Checks one value of an axis, and adds it to `texts`. */
static bool add_value(json_t *texts, unsigned which, const json_t *value, pt_error *error)
{
    json_t *text = json_is_string(value) ? json_copy((json_t *)value)
                   : json_is_integer(value)
                       ? json_sprintf("%lld", (long long)json_integer_value(value))
                   : json_is_real(value)    ? json_sprintf("%.17g", json_real_value(value))
                   : json_is_boolean(value) ? json_string(json_is_true(value) ? "true" : "false")
                                            : NULL;
    const char *words = json_string_value(text);
    pt_case scrap = {0};
    if (!text)
        pt_fail(error, PT_INVALID, "expected a name or a number, or a list of them");
    else if (which == PT_AXIS_SIZE && strstr(words, ".."))
        add_size_range(texts, words, error);
    else if (which >= PT_AXES ? check_glob(words, error) : pt_set_axis(&scrap, which, words, error))
        json_array_append(texts, text);
    json_decref(text);
    return error->status == PT_OK;
}

/* ---- One level: the suite, one of its "cases", or the command line ---- */

/* For each key, an array of checked texts, or NULL. */
typedef struct level {
    json_t *values[KEYS];
} level;

static void release_level(level *l)
{
    for (unsigned i = 0; i < KEYS; i++)
        json_decref(l->values[i]);
}

static bool read_values(json_t *texts, unsigned which, const json_t *given, const char *place,
                        pt_error *error)
{
    if (!json_is_array(given))
        return add_value(texts, which, given, error) ||
               (place && pt_blame(error, "%s%s", place, key_name(which)));
    if (json_array_size(given) == 0)
        return pt_fail(error, PT_INVALID, "%s%s: the list is empty", place ? place : "",
                       key_name(which));
    for (size_t i = 0; i < json_array_size(given); i++)
        if (!add_value(texts, which, json_array_get(given, i), error))
            return place && pt_blame(error, "%s%s[%zu]", place, key_name(which), i);
    return true;
}

/* `place` leads the messages, and is NULL for the command line. */
static bool read_level(level *l, json_t *object, const char *place, bool is_top, pt_error *error)
{
    if (place && !json_is_object(object))
        return pt_fail(error, PT_INVALID,
                       "%.*s: expected an object of axes, such as {\"size\": \"2^20\"}",
                       (int)strlen(place) - (is_top ? 2 : 1), place);
    const char *key = NULL;
    json_t *given = NULL;
    json_object_foreach (object, key, given) {
        const char *keys[PT_AXES + PT_LENGTH(other_keys)];
        for (unsigned i = 0; i < PT_LENGTH(keys); i++)
            keys[i] = key_name(i);
        pt_names names = PT_NAMES("key", keys);
        names.count = is_top ? names.count : KEYS;
        const int which = strcmp(key, "description") == 0 ? KEYS : pt_find_name(names, key, error);
        if (which < 0)
            return place && pt_blame(error, "%s%s", place, key);
        if (which < KEYS &&
            !read_values(l->values[which] = json_array(), (unsigned)which, given, place, error))
            return false;
    }
    return true;
}

/* ---- Cases ---- */

typedef struct expansion {
    pt_suite *suite;
    const pt_case *base;
    json_t *seen;         /* each case's text, to its item's index */
    pt_error meaningless; /* why the first combination that was left out was */
    size_t combinations;
} expansion;

static void add_globs(json_t *list, const json_t *globs)
{
    if (globs)
        json_array_extend(list, (json_t *)globs);
}

static void add_case(expansion *e, const pt_case *c, const level *l)
{
    json_t *json = pt_case_to_json(c);
    char *key = pt_or_abort(json_dumps(json, JSON_COMPACT));
    pt_suite *suite = e->suite;
    if (!json_object_get(e->seen, key)) {
        json_object_set_new(e->seen, key, json_integer((json_int_t)suite->count));
        suite->items =
            pt_or_abort(realloc(suite->items, (suite->count + 1) * sizeof *suite->items));
        suite->items[suite->count++] = (pt_item){*c, json_array(), json_array()};
    }
    const pt_item *item = &suite->items[json_integer_value(json_object_get(e->seen, key))];
    add_globs(item->variants, l->values[VARIANT]);
    if (!l->values[VARIANT] && l->values[ALGORITHM])
        add_globs(item->algorithms, l->values[ALGORITHM]);
    else if (!l->values[VARIANT])
        json_array_append_new(item->algorithms, json_string("*"));
    free(key);
    json_decref(json);
}

static bool has_variant(const level *l, const pt_case *c)
{
    const pt_item item = {*c, .variants = l->values[l->values[VARIANT] ? VARIANT : ALGORITHM]};
    const pt_variant *const *variant = pt_variants;
    while (*variant && !pt_item_admits(&item, *variant))
        variant++;
    return *variant;
}

static bool expand_level(expansion *e, const level *l, pt_error *error)
{
    size_t total = 1;
    for (unsigned which = 0; which < PT_AXES; which++)
        total = pt_min(total * pt_max(json_array_size(l->values[which]), 1), MOST_COMBINATIONS + 1);
    const size_t primitives = l->values[PT_AXIS_PRIMITIVE] ? 1 : PT_FAMILIES;
    if ((e->combinations += total * primitives) > MOST_COMBINATIONS)
        return pt_fail(error, PT_INVALID, "the axes make more than %d cases", MOST_COMBINATIONS);
    for (unsigned which = 0; which < PT_AXES; which++)
        if (l->values[which])
            json_array_append(e->suite->texts, l->values[which]);
    for (size_t number = 0; number < total * primitives; number++) {
        pt_case c = *e->base;
        size_t rest = number;
        for (unsigned which = PT_AXES; which-- > 0;) {
            const size_t count = json_array_size(l->values[which]);
            if (count)
                pt_set_axis(&c, which,
                            json_string_value(json_array_get(l->values[which], rest % count)),
                            error);
            rest /= pt_max(count, 1);
        }
        if (!l->values[PT_AXIS_PRIMITIVE])
            c.problem.primitive = (pt_primitive)rest;
        pt_settle_case(&c, l->values[PT_AXIS_IN_PLACE], l->values[PT_AXIS_TYPE]);
        if (!pt_case_adopt_files(&c, error))
            return false;
        pt_settle_types(&c);
        if (!has_variant(l, &c))
            pt_fail(&e->meaningless, PT_INVALID, "no variant of %s matches; see 'primtune list'",
                    pt_problem_describe(&c.problem).text);
        else if (pt_problem_check(&c.problem, &e->meaningless) &&
                 pt_check_axes(&c, &e->meaningless))
            add_case(e, &c, l);
    }
    return true;
}

static bool has_text(const json_t *texts, const json_t *text)
{
    for (size_t i = 0; i < json_array_size(texts); i++)
        if (json_equal(json_array_get(texts, i), text))
            return true;
    return false;
}

/* The innermost level that has an axis decides it. The command line's primitives only choose among
 * a suite's own, and a file decides its own type, size and data. */
static bool expand_group(expansion *e, const level levels[3], pt_error *error)
{
    const level *command = &levels[2];
    level joined = {{0}};
    for (unsigned which = 0; which < KEYS; which++)
        for (unsigned i = 0; i < 3; i++)
            if (levels[i].values[which] &&
                (i < 2 || which != PT_AXIS_PRIMITIVE || !joined.values[which]))
                joined.values[which] = levels[i].values[which];
    if (pt_case_is_from_files(e->base)) {
        joined.values[PT_AXIS_TYPE] = command->values[PT_AXIS_TYPE];
        joined.values[PT_AXIS_SIZE] = joined.values[PT_AXIS_DATA] = NULL;
    }
    if (!command->values[PT_AXIS_PRIMITIVE])
        return expand_level(e, &joined, error);
    json_t *chosen = json_array();
    for (size_t i = 0; i < json_array_size(joined.values[PT_AXIS_PRIMITIVE]); i++)
        if (has_text(command->values[PT_AXIS_PRIMITIVE],
                     json_array_get(joined.values[PT_AXIS_PRIMITIVE], i)))
            json_array_append(chosen, json_array_get(joined.values[PT_AXIS_PRIMITIVE], i));
    joined.values[PT_AXIS_PRIMITIVE] = chosen;
    const bool ok = json_array_size(chosen) == 0 || expand_level(e, &joined, error);
    json_decref(chosen);
    return ok;
}

bool pt_suite_expand(pt_suite *suite, const char *name, json_t *document, json_t *overrides,
                     const pt_case *base, pt_error *error)
{
    *suite = (pt_suite){.texts = json_array()};
    expansion e = {suite, base, .seen = json_object()};
    level levels[3] = {{{0}}};
    const json_t *groups = json_object_get(document, "cases");
    char *place = pt_or_abort(pt_format("%s: ", name));
    if (json_object_get(document, "format") && !pt_check_format(document, suite_format, error))
        pt_blame(error, "%s", name);
    else if (groups && json_array_size(groups) == 0)
        pt_fail(error, PT_INVALID, "%scases: expected a list of objects of axes", place);
    else if (read_level(&levels[0], document, place, true, error) &&
             read_level(&levels[2], overrides, NULL, true, error) && !groups)
        expand_group(&e, levels, error);
    for (size_t i = 0; error->status == PT_OK && i < json_array_size(groups); i++) {
        free(place);
        place = pt_or_abort(pt_format("%s: cases[%zu].", name, i));
        if (read_level(&levels[1], json_array_get(groups, i), place, false, error))
            expand_group(&e, levels, error);
        release_level(&levels[1]);
        levels[1] = (level){{0}};
    }
    const json_t *budget = json_object_get(document, "budget");
    if (budget && error->status == PT_OK &&
        !pt_parse_seconds(json_is_string(budget) ? json_string_value(budget) : "", &suite->budget_s,
                          error))
        pt_blame(error, "%s: budget", name);
    if (suite->count == 0)
        pt_fail(error, PT_INVALID, "%s",
                e.meaningless.status ? pt_error_text(&e.meaningless)
                                     : "the suite has none of those primitives");
    free(place);
    release_level(&levels[0]);
    release_level(&levels[2]);
    json_decref(e.seen);
    pt_error_clear(&e.meaningless);
    return error->status == PT_OK;
}

void pt_suite_release(pt_suite *suite)
{
    for (size_t i = 0; i < suite->count; i++) {
        json_decref(suite->items[i].variants);
        json_decref(suite->items[i].algorithms);
    }
    json_decref(suite->texts);
    free(suite->items);
    *suite = (pt_suite){0};
}

bool pt_item_admits(const pt_item *item, const pt_variant *variant)
{
    bool matches = json_array_size(item->variants) == 0;
    for (size_t i = 0; i < json_array_size(item->variants); i++)
        matches |=
            pt_variant_matches(variant, json_string_value(json_array_get(item->variants, i)));
    return matches && pt_solves(variant, &item->c.problem);
}
