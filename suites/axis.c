#include "axis.h"

#include "names.h"
#include "units.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

const char *const pt_axis_names[] = {
    "primitive", "type",     "value_type", "op",   "exclusive", "descending",
    "in_place",  "reverse",  "in_type",    "map",  "predicate", "operator",
    "fields",    "commutes", "value_size", "bits", "data",      "segment_length",
    "kept",      "cache",    "size"};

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

bool pt_set_axis(pt_case *c, unsigned axis, const char *text, pt_error *error)
{
    pt_problem *problem = &c->problem;
    switch (axis) {
    case PT_AXIS_PRIMITIVE:
        problem->primitive =
            (pt_primitive)pt_find_name(PT_NAMES("primitive", pt_primitives), text, error);
        break;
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

bool pt_axis_applies(unsigned axis, pt_primitive primitive)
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
        return true;
    }
}

void pt_settle_case(pt_case *c, bool place_given)
{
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
        .value_type =
            pt_axis_applies(PT_AXIS_VALUE_TYPE, primitive) ? asked.value_type : PT_NO_TYPE,
        .exclusive = asked.exclusive && info->scans,
        .descending = asked.descending && sorts,
        .in_place = info->works_in_place && (place_given ? asked.in_place : sorts),
        .reverse = asked.reverse && primitive == PT_SCAN,
        .commutes = asked.commutes && is_own,
        .in_type = info->maps ? asked.in_type : PT_NO_TYPE,
        .fields = info->maps ? asked.fields : 0,
        .value_fields = pt_axis_applies(PT_AXIS_VALUE_SIZE, primitive) ? asked.value_fields : 0,
        .begin_bit = sorts ? asked.begin_bit : 0,
        .end_bit = sorts ? asked.end_bit : 0,
        .own = is_own ? asked.own : NULL,
        .map = info->maps ? asked.map : NULL,
        .predicate = info->filters ? asked.predicate : NULL,
    };
    const bool has_file[PT_OUT] = {
        primitive != PT_ENUMERATE, info->has_flags && !c->problem.predicate,
        pt_axis_applies(PT_AXIS_VALUE_TYPE, primitive) && !info->makes_values, info->has_offsets};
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
