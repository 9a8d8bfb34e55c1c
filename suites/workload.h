/* A case's data, on the host and on the device, and the verdict on what a subject made of it. */
#ifndef PT_WORKLOAD_H
#define PT_WORKLOAD_H

#include "app_case.h"
#include "oracle.h"
#include "station.h"

/* Host and device hold it in the same layout: a guard, the case's offset, each copy, a guard. */
typedef struct pt_mirror {
    size_t element_size; /* 0 if the case has no such array */
    size_t count;
    size_t first, stride; /* in elements: to the first copy, and from one to the next */
    size_t bytes;
    char *host;
    cl_mem device;
} pt_mirror;

typedef struct pt_workload {
    pt_case c;
    cl_command_queue queue;
    unsigned copies; /* a small input rotates, or the branch predictor would learn it */
    pt_mirror array[PT_ARRAYS];
    pt_element initial;
    pt_operands expected; /* of copy 0 */
    uint64_t expected_kept;
    void *evaluated;               /* what the user's text makes of copy 0, or NULL */
    double upload_ns, download_ns; /* of one copy's inputs, and of the outputs */
    struct pt_app_memory *app_memory;
} pt_workload;

/* The host's copies of the data: input, output, expected output, and a serial sort's scratch. */
enum { PT_WORKLOAD_COPIES = 4 };

/* The workload must not move. After a failure it still needs releasing. */
bool pt_workload_create(pt_workload *w, const pt_case *c, bool rotates, cl_context context,
                        cl_command_queue queue, pt_error *error);
void pt_workload_release(pt_workload *w);

/* Asks the oracle, once. Judging needs it, and so does the traffic of an output that shrinks. */
bool pt_workload_solve(pt_workload *w, const pt_station *station, pt_error *error);

void *pt_workload_host_array(const pt_workload *w, unsigned which, unsigned copy);
pt_operands pt_workload_on_host(const pt_workload *w, unsigned copy);
pt_device_operands pt_workload_on_device(const pt_workload *w, unsigned copy);

pt_app_data pt_workload_of_app(const pt_workload *w, unsigned copy);

/* The same, for a plan. */
pt_job pt_workload_job(const pt_workload *w, unsigned copy);

/* Fills the outputs, guards included, with a pattern. */
bool pt_workload_poison(pt_workload *w, bool on_device, pt_error *error);

/* Puts back the input that a run in place used up. */
bool pt_workload_restore(pt_workload *w, bool on_device, unsigned copy, pt_error *error);

/* Brings the device's outputs to the host. */
bool pt_workload_download(pt_workload *w, pt_error *error);

/* What is wrong with the host's outputs of copy 0 or with their guards, or NULL. To be freed. */
char *pt_workload_judge(const pt_workload *w, pt_strictness strictness);
char *pt_workload_judge_guards(const pt_workload *w, pt_strictness strictness);

/* Whether the device's inputs are as they were uploaded. */
bool pt_workload_inputs_intact(const pt_workload *w, bool *intact, pt_error *error);

/* The fewest bytes that any algorithm must copy from an input to its output, must only read, and
 * must only write. */
typedef struct pt_stream {
    size_t copied, read, filled;
} pt_stream;

typedef struct pt_traffic {
    pt_stream elements, values;
    size_t flags_read;
} pt_traffic;

pt_traffic pt_workload_traffic(const pt_workload *w);

#endif
