/* What any of the public calls comes down to. */
#ifndef PT_REQUEST_H
#define PT_REQUEST_H

#include "engine.h"

typedef struct pt_request {
    pt_problem problem; /* `in_place` is worked out from the arrays */
    size_t count, segments;
    pt_buffer array[PT_ARRAYS];
    const void *initial;
    size_t first_index;
} pt_request;

/* Checks the request, and runs it. */
bool pt_submit(pt_engine *engine, cl_command_queue queue, pt_request request,
               const pt_events *events, pt_error *error);

#endif
