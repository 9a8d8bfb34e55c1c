/* What a real kernel did, recorded by running it with an operator that reports each of its uses. */
#ifndef PT_TRACE_H
#define PT_TRACE_H

#include "station.h"

enum { PT_MOST_TRACED = 256 };

/* An input as some work-item loaded it, or the result of one use of the operator. */
typedef struct pt_event {
    size_t launch, item; /* the work-item's global number */
    bool is_load;
    size_t operand[2]; /* earlier events; for a load, the first is the input's index */
    uint64_t name;     /* tells it from the other values */
} pt_event;

typedef struct pt_trace {
    pt_config config;
    size_t size, group; /* element i of the input is i + 1 */
    pt_event *events;
    size_t event_count;
    struct pt_traced_launch {
        const char *kernel;
        size_t items;
    } * launches;
    size_t launch_count;
    size_t output_count;
    size_t output[PT_MOST_TRACED];   /* the event whose value each is */
    uint64_t result[PT_MOST_TRACED]; /* as the kernel computed it */
} pt_trace;

/* `text` is the config of a textbook reduce or scan. Unless that names a work-group size, one group
 * takes the whole input. After a failure the trace still needs releasing. */
bool pt_trace_run(pt_trace *trace, const pt_station *station, const char *text, size_t size,
                  pt_error *error);
void pt_trace_release(pt_trace *trace);

#endif
