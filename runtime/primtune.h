/* primtune: reduce, scan, segmented scan, pack and sort on any OpenCL device.
 *
 *     pt_engine *pt;
 *     pt_create(context, device, NULL, &pt);
 *     pt_scan(pt, queue, &(pt_scan_args){.type = PT_U32, .count = n, .in = {in}, .out = {out}},
 * NULL); pt_destroy(pt);
 *
 * The caller owns the context, the queues and the buffers. A zeroed field is its default. A call
 * enqueues its work and returns; the first call of a kind builds the kernels. An engine may be used
 * from several threads and queues. The library never prints, exits or keeps global state.
 */
#ifndef PRIMTUNE_H
#define PRIMTUNE_H

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif

#include "primtune_types.h"

#include <CL/cl.h>
#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct pt_engine pt_engine;

typedef struct pt_options {
    const char *profile; /* a file from `primtune tune`; by default $PRIMTUNE_PROFILE, if set */
    const char *config;  /* such as "scan/chained:tile=8192": its primitive runs this or fails */
    const char *cache_folder; /* where built programs are kept; by default nowhere */
    bool may_block;           /* lets a profile choose a variant that waits for the device */
} pt_options;

/* `options` may be NULL. After a failure *engine serves only pt_message and pt_destroy. */
pt_status pt_create(cl_context context, cl_device_id device, const pt_options *options,
                    pt_engine **engine);

/* Work that is enqueued still completes. Accepts NULL. */
void pt_destroy(pt_engine *engine);

/* All there is to say about this thread's latest failure, until its next one on this engine. */
const char *pt_message(pt_engine *engine);

/* A place in a buffer. It needs no alignment beyond its element's. */
typedef struct pt_buffer {
    cl_mem buffer;
    size_t offset; /* in elements */
} pt_buffer;

/* The last argument of each call, which may be NULL. */
typedef struct pt_events {
    cl_uint wait_count;
    const cl_event *wait_list;
    cl_event *done; /* receives one event for the whole operation, which the caller releases */
} pt_events;

typedef struct pt_reduce_args {
    pt_type type;
    pt_op op;
    size_t count;
    pt_buffer in;
    pt_buffer out;       /* one element */
    const void *initial; /* on the host: an element that stands in front of the input */
} pt_reduce_args;

typedef struct pt_scan_args {
    pt_type type;
    pt_op op;
    size_t count;
    pt_buffer in;
    pt_buffer out; /* may be `in` */
    bool exclusive;
    const void *initial; /* an exclusive PT_FIRST or PT_LAST needs one */
} pt_scan_args;

typedef struct pt_segscan_args {
    pt_type type;
    pt_op op;
    size_t count;
    pt_buffer in;
    pt_buffer flags; /* a byte an element: non-zero starts a segment, as element 0 always does */
    pt_buffer out;   /* may be `in` */
    bool exclusive;
    const void *initial; /* stands in front of each segment */
} pt_segscan_args;

typedef struct pt_pack_args {
    pt_type type;
    size_t count;
    pt_buffer in;
    pt_buffer flags; /* a byte an element: non-zero keeps */
    pt_buffer out;   /* room for `count`; only the kept elements are written, in order */
    pt_buffer kept;  /* one cl_ulong: how many */
} pt_pack_args;

/* Stable. Floats are in IEEE 754 totalOrder and keep their bits. */
typedef struct pt_sort_args {
    pt_type type;
    size_t count;
    pt_buffer in;
    pt_buffer out; /* may be `in` */
    bool descending;
    pt_type value_type; /* PT_NO_TYPE for keys alone */
    pt_buffer values_in;
    pt_buffer values_out; /* may be `values_in` */
} pt_sort_args;

pt_status pt_reduce(pt_engine *engine, cl_command_queue queue, const pt_reduce_args *args,
                    const pt_events *events);
pt_status pt_scan(pt_engine *engine, cl_command_queue queue, const pt_scan_args *args,
                  const pt_events *events);
pt_status pt_segscan(pt_engine *engine, cl_command_queue queue, const pt_segscan_args *args,
                     const pt_events *events);
pt_status pt_pack(pt_engine *engine, cl_command_queue queue, const pt_pack_args *args,
                  const pt_events *events);
pt_status pt_sort(pt_engine *engine, cl_command_queue queue, const pt_sort_args *args,
                  const pt_events *events);

#ifdef __cplusplus
}
#endif

#endif
