#include "axis.h"

#include "app_case.h"
#include "names.h"
#include "units.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

const char *const pt_axis_names[] = {
    "primitive", "type",     "value_type", "op",        "exclusive",   "descending",
    "in_place",  "reverse",  "in_type",    "map",       "predicate",   "operator",
    "fields",    "commutes", "value_size", "bits",      "data",        "segment_length",
    "kept",      "cache",    "steps",      "tolerance", "distributed", "size"};

static bool parse_either(const char *text, const char *no, const char *yes, bool *value,
                         pt_error *error)
{
    const char *const names[] = {no, yes};
    const int index = pt_find_name(PT_NAMES("value", names), text, error);
    *value = index == 1;
    return index >= 0;
}

static bool set_numbers(pt_problem *problem, unsigned axis, const char *text, pt_error *error)
{
    char *end = NULL;
    const unsigned long first = strtoul(text, &end, 10);
    const bool is_range = *end == ':' && isdigit((unsigned char)end[1]);
    const unsigned long last = is_range ? strtoul(end + 1, &end, 10) : first;
    if (!isdigit((unsigned char)*text) || *end || is_range != (axis == PT_AXIS_BITS) || last == 0 ||
        pt_max(first, last) > UINT16_MAX)
        return pt_fail(error, PT_INVALID, "'%s' is not %s", text,
                       axis == PT_AXIS_BITS ? "a range of bits, such as 8:24"
                                            : "a small number from 1 up");
    if (axis == PT_AXIS_FIELDS)
        problem->fields = (unsigned)first;
    else if (axis == PT_AXIS_VALUE_SIZE)
        pt_set_value_size(problem, (unsigned)first);
    else {
        problem->begin_bit = (unsigned)first;
        problem->end_bit = (unsigned)last;
    }
    return true;
}

char *pt_list_titles(void)
{
    pt_text text = {0};
    for (unsigned i = 0; i < PT_PRIMITIVES; i++)
        pt_print(&text, "%s%s", i ? ", " : "", pt_primitives[i].name);
    for (const pt_variant *const *v = pt_variants; *v; v++)
        if ((*v)->application && &pt_app_in((*v)->application)->variant == *v)
            pt_print(&text, ", %s", (*v)->application);
    return pt_or_abort(pt_take(&text));
}

static bool set_primitive(pt_problem *problem, const char *text, pt_error *error)
{
    const pt_method *method = strchr(text, '/') ? NULL : pt_app_in(text);
    pt_error unknown = {0};
    const int index =
        method ? PT_APPLICATION : pt_find_name(PT_NAMES("", pt_primitives), text, &unknown);
    pt_error_clear(&unknown);
    problem->primitive = (pt_primitive)index;
    problem->application = method ? method->variant.application : NULL;
    char *titles = index < 0 ? pt_list_titles() : NULL;
    if (titles)
        pt_fail(error, PT_INVALID, "unknown primitive '%s'; the choices are: %s", text, titles);
    free(titles);
    return index >= 0;
}

/* The axes of applications and of ranks. Whoever knows how many ranks there are replaces the 1. */
static bool set_outer_axis(pt_case *c, unsigned axis, const char *text, pt_error *error)
{
    char *end = NULL;
    bool spread = false;
    if (axis == PT_AXIS_STEPS)
        return pt_parse_size(text, &c->steps, error) &&
               (c->steps > 0 || pt_fail(error, PT_INVALID, "there must be at least 1 step"));
    if (axis == PT_AXIS_TOLERANCE)
        return ((c->tolerance = strtod(text, &end)) > 0 && c->tolerance < 1 && !*end) ||
               pt_fail(error, PT_INVALID, "'%s' is not a tolerance between 0 and 1, such as 1e-8",
                       text);
    const bool ok = parse_either(text, "false", "true", &spread, error);
    c->problem.ranks = spread;
    return ok;
}

bool pt_set_axis(pt_case *c, unsigned axis, const char *text, pt_error *error)
{
    pt_problem *problem = &c->problem;
    switch (axis) {
    case PT_AXIS_PRIMITIVE:
        return set_primitive(problem, text, error);
    case PT_AXIS_STEPS:
    case PT_AXIS_TOLERANCE:
    case PT_AXIS_DISTRIBUTED:
        return set_outer_axis(c, axis, text, error);
    case PT_AXIS_TYPE:
        problem->type = (pt_type)pt_find_name(PT_NAMES("type", pt_types), text, error);
        break;
    case PT_AXIS_VALUE_TYPE:
        problem->value_type = strcmp(text, "none") == 0
                                  ? PT_NO_TYPE
                                  : (pt_type)pt_find_name(PT_NAMES("type", pt_types), text, error);
        break;
    case PT_AXIS_OP:
        problem->op = (pt_op)pt_find_name(PT_NAMES("operator", pt_ops), text, error);
        break;
    case PT_AXIS_EXCLUSIVE:
        return parse_either(text, "false", "true", &problem->exclusive, error);
    case PT_AXIS_DESCENDING:
        return parse_either(text, "false", "true", &problem->descending, error);
    case PT_AXIS_IN_PLACE:
        return parse_either(text, "false", "true", &problem->in_place, error);
    case PT_AXIS_REVERSE:
        return parse_either(text, "false", "true", &problem->reverse, error);
    case PT_AXIS_COMMUTES:
        return parse_either(text, "false", "true", &problem->commutes, error);
    case PT_AXIS_IN_TYPE:
        problem->in_type = (pt_type)pt_find_name(PT_NAMES("type", pt_types), text, error);
        break;
    case PT_AXIS_MAP:
        problem->map = *text ? text : NULL;
        break;
    case PT_AXIS_PREDICATE:
        problem->predicate = *text ? text : NULL;
        break;
    case PT_AXIS_OPERATOR:
        problem->own = text;
        break;
    case PT_AXIS_FIELDS:
    case PT_AXIS_VALUE_SIZE:
    case PT_AXIS_BITS:
        return set_numbers(problem, axis, text, error);
    case PT_AXIS_DATA:
        c->data = (pt_data)pt_find_name(PT_NAMES("data", pt_data_names), text, error);
        break;
    case PT_AXIS_SEGMENT_LENGTH:
        if (pt_parse_size(text, &c->segment_length, error) && c->segment_length == 0)
            pt_fail(error, PT_INVALID, "a segment has at least 1 element");
        break;
    case PT_AXIS_CACHE:
        return parse_either(text, "warm", "cold", &c->cold, error);
    case PT_AXIS_KEPT:
        return pt_parse_share(text, &c->kept, error);
    default:
        return pt_parse_size(text, &c->size, error);
    }
    return error->status == PT_OK;
}

static bool suits(unsigned axis, pt_primitive primitive)
{
    const pt_primitive_info *info = &pt_primitives[primitive];
    const pt_case drawn = {.problem = {primitive, .type = PT_U32}};
    const bool sorts = info->family == PT_SORT;
    switch (axis) {
    case PT_AXIS_VALUE_TYPE:
        return sorts || info->makes_values || primitive == PT_REDUCE_BY_KEY;
    case PT_AXIS_VALUE_SIZE:
        return sorts && !info->makes_values;
    case PT_AXIS_OP:
        return info->has_op;
    case PT_AXIS_EXCLUSIVE:
        return info->scans;
    case PT_AXIS_DESCENDING:
    case PT_AXIS_BITS:
        return sorts;
    case PT_AXIS_IN_PLACE:
        return info->works_in_place;
    case PT_AXIS_REVERSE:
        return primitive == PT_SCAN;
    case PT_AXIS_IN_TYPE:
    case PT_AXIS_MAP:
    case PT_AXIS_OPERATOR:
    case PT_AXIS_FIELDS:
    case PT_AXIS_COMMUTES:
        return info->maps;
    case PT_AXIS_PREDICATE:
        return info->filters;
    case PT_AXIS_SEGMENT_LENGTH:
        return pt_case_draws_segments(&drawn);
    case PT_AXIS_KEPT:
        return pt_case_draws_kept(&drawn);
    default:
        return axis != PT_AXIS_STEPS && axis != PT_AXIS_TOLERANCE;
    }
}

bool pt_axis_applies(unsigned axis, const pt_problem *problem)
{
    if (!problem->application)
        return suits(axis, problem->primitive);
    const pt_app *app = pt_app_in(problem->application)->app;
    return axis == PT_AXIS_STEPS ? app->steps > 0
           : axis == PT_AXIS_TOLERANCE
               ? app->tolerance > 0
               : axis == PT_AXIS_TYPE || axis == PT_AXIS_DATA || axis >= PT_AXIS_CACHE;
}

bool pt_check_axes(const pt_case *c, pt_error *error)
{
    const pt_problem *problem = &c->problem;
    const bool has_data =
        problem->application ? c->data == PT_UNIFORM ||
                                   (c->data >= PT_CHAIN && c->data < PT_CHAIN + pt_app_of(c)->forms)
                             : c->data < PT_CHAIN;
    if (!has_data)
        return pt_fail(error, PT_INVALID, "%s has no data '%s'", pt_problem_title(problem),
                       pt_data_names[c->data]);
    if (problem->application && problem->type != pt_app_of(c)->in[0].type)
        return pt_fail(error, PT_INVALID, "%s works on %s", problem->application,
                       pt_types[pt_app_of(c)->in[0].type].name);
    return !problem->ranks || problem->application || problem->primitive <= PT_SORT ||
           pt_fail(error, PT_INVALID,
                   "only reduce, scan, segscan, pack and sort are distributed, not %s",
                   pt_problem_title(problem));
}

static void settle_application(pt_case *c, bool type_given)
{
    const pt_app *app = pt_app_of(c);
    c->problem =
        (pt_problem){PT_APPLICATION, type_given ? c->problem.type : app->in[0].type,
                     .application = c->problem.application, c->problem.ranks || app->baseline};
    c->steps = app->steps && c->steps ? c->steps : app->steps;
    c->tolerance = app->tolerance > 0 && c->tolerance > 0 ? c->tolerance : app->tolerance;
}

void pt_settle_case(pt_case *c, bool place_given, bool type_given)
{
    if (c->problem.application) {
        settle_application(c, type_given);
        return;
    }
    const pt_problem asked = c->problem;
    const pt_primitive primitive = !c->files.offsets                 ? asked.primitive
                                   : asked.primitive == PT_SEGREDUCE ? PT_SEGREDUCE_OFFSETS
                                   : asked.primitive == PT_SORT      ? PT_SEGSORT
                                                                     : asked.primitive;
    const pt_primitive_info *info = &pt_primitives[primitive];
    const bool sorts = info->family == PT_SORT;
    const bool is_own = info->maps && asked.own;
    c->problem = (pt_problem){
        primitive,
        asked.type,
        .op = is_own         ? PT_OWN_OP
              : info->has_op ? asked.op
                             : PT_ADD,
        .value_type = suits(PT_AXIS_VALUE_TYPE, primitive) ? asked.value_type : PT_NO_TYPE,
        .exclusive = asked.exclusive && info->scans,
        .descending = asked.descending && sorts,
        .in_place = info->works_in_place && (place_given ? asked.in_place : sorts),
        .reverse = asked.reverse && primitive == PT_SCAN,
        .commutes = asked.commutes && is_own,
        .in_type = info->maps ? asked.in_type : PT_NO_TYPE,
        .fields = info->maps ? asked.fields : 0,
        .value_fields = suits(PT_AXIS_VALUE_SIZE, primitive) ? asked.value_fields : 0,
        .begin_bit = sorts ? asked.begin_bit : 0,
        .end_bit = sorts ? asked.end_bit : 0,
        .own = is_own ? asked.own : NULL,
        .map = info->maps ? asked.map : NULL,
        .predicate = info->filters ? asked.predicate : NULL,
        .ranks = asked.ranks,
    };
    const bool has_file[PT_OUT] = {
        primitive != PT_ENUMERATE, info->has_flags && !c->problem.predicate,
        suits(PT_AXIS_VALUE_TYPE, primitive) && !info->makes_values, info->has_offsets};
    for (unsigned array = 0; array < PT_OUT; array++)
        c->files.path[array] = has_file[array] ? c->files.path[array] : NULL;
}

void pt_settle_types(pt_case *c)
{
    pt_problem *problem = &c->problem;
    if (!problem->type)
        problem->type = PT_U32;
    if (!problem->value_type &&
        (pt_primitives[problem->primitive].makes_values || problem->primitive == PT_REDUCE_BY_KEY))
        problem->value_type = PT_U32;
    if (problem->in_type == problem->type && !problem->fields)
        problem->in_type = PT_NO_TYPE;
    if (problem->begin_bit == 0 && problem->end_bit == 8 * pt_element_size(problem))
        problem->end_bit = 0;
    c->seeded = pt_needs_initial(problem, c->size);
}
