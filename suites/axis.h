/* The axes of a suite: each sets one thing about a case. */
#ifndef PT_AXIS_H
#define PT_AXIS_H

#include "case.h"

/* Later ones vary faster. */
enum {
    PT_AXIS_PRIMITIVE,
    PT_AXIS_TYPE,
    PT_AXIS_VALUE_TYPE,
    PT_AXIS_OP,
    PT_AXIS_EXCLUSIVE,
    PT_AXIS_DESCENDING,
    PT_AXIS_IN_PLACE,
    PT_AXIS_REVERSE,
    PT_AXIS_IN_TYPE,
    PT_AXIS_MAP,
    PT_AXIS_PREDICATE,
    PT_AXIS_OPERATOR,
    PT_AXIS_FIELDS,
    PT_AXIS_COMMUTES,
    PT_AXIS_VALUE_SIZE,
    PT_AXIS_BITS,
    PT_AXIS_DATA,
    PT_AXIS_SEGMENT_LENGTH,
    PT_AXIS_KEPT,
    PT_AXIS_CACHE,
    PT_AXIS_STEPS,
    PT_AXIS_TOLERANCE,
    PT_AXIS_DISTRIBUTED,
    PT_AXIS_SIZE,
    PT_AXES,
};

extern const char *const pt_axis_names[PT_AXES];

/* The case may point into `text`. */
bool pt_set_axis(pt_case *c, unsigned axis, const char *text, pt_error *error);

/* Clears what the primitive has no use for, so that such axes add no cases. */
void pt_settle_case(pt_case *c, bool place_given, bool type_given);

/* What is left to settle once the files have had their say. */
void pt_settle_types(pt_case *c);

/* Refuses data or a distribution that the case's primitive does not have. */
bool pt_check_axes(const pt_case *c, pt_error *error);

/* Whether the axis could change anything about a case of this problem's primitive. */
bool pt_axis_applies(unsigned axis, const pt_problem *problem);

/* Every primitive and application, for a message. The caller frees it. */
char *pt_list_titles(void);

#endif
