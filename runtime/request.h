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

pt_request pt_reduce_request(const pt_reduce_args *a);
pt_request pt_scan_request(const pt_scan_args *a);
pt_request pt_segscan_request(const pt_segscan_args *a);
pt_request pt_pack_request(const pt_pack_args *a);
pt_request pt_sort_request(const pt_sort_args *a);

/* Checks only the problem and the arrays. */
bool pt_request_check(const pt_engine *engine, pt_request request, pt_error *error);

/* Checks the request, and runs it. */
bool pt_submit(pt_engine *engine, cl_command_queue queue, pt_request request,
               const pt_events *events, pt_error *error);

#endif
