/* primtune: reduce, scan, pack, sort and their relatives on any OpenCL device.
 *
 *     pt_engine *engine;
 *     pt_create(context, device, NULL, &engine);
 *     pt_scan_args args = {.type = PT_U32, .count = n, .in = {in}, .out = {out}};
 *     pt_scan(engine, queue, &args, NULL);
 *     pt_destroy(engine);
 *
 * The caller owns the context, the queues and the buffers. A zeroed field is its default. A call
 * enqueues its work and returns; the first call of a kind builds the kernels. An engine may be used
 * from several threads and queues. The library never prints, exits or keeps global state.
 */
#ifndef PT_PRIMTUNE_H
#define PT_PRIMTUNE_H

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

#pragma GCC visibility push(default)

typedef struct pt_engine pt_engine;

typedef struct pt_options {
    const char *profile; /* a file from `primtune tune`; by default $PRIMTUNE_PROFILE, if set */
    const char *config;  /* such as "scan/chained:tile=8192": its primitive runs this or fails */
    const char *cache_folder; /* where built programs are kept; by default nowhere */
    bool may_block;           /* lets a profile choose a variant that waits for the device */
    const char
        *image; /* a prebuilt FPGA image, beside its manifest: nothing is built from source */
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
    cl_event *done;  /* receives one event for the whole operation, which the caller releases */
    bool build_only; /* builds all that such a call could need, and needs no queue or buffers */
} pt_events;

/* Your own associative operator. The text is OpenCL C that defines
 *
 *     element combine(element a, element b)
 *
 * and, if `size` is not 0, the type `element` too. Otherwise that is the call's `type`. It has no
 * identity, so an exclusive scan, an empty reduce and a reduce by offsets need an initial value. */
typedef struct pt_operator {
    const char *text;
    size_t size; /* of `element`, up to 64 bytes */
    bool commutes;
} pt_operator;

/* In the calls below:
 *
 *   initial    is on the host: an element that stands in front of the input, or of each segment
 *   in_type    is the input's type, if that is not the output's. It may be narrower
 *   map        is an OpenCL C expression in `x` and its index `i`, which is taken in place of x
 *   first_index  is the `i` of element 0, for an input that is part of a longer one
 *   own        replaces `op`
 *   flags      are a byte an element, and any but zero is true. A true one starts a segment, as
 *              element 0 always does
 *   offsets    are `segments` + 1 cl_ulongs that ascend from 0 to `count`
 *   kept       is one cl_ulong that receives a count
 */

/* ---- Reduce ---- */

typedef struct pt_reduce_args {
    pt_type type;
    pt_op op;
    size_t count;
    pt_buffer in;
    pt_buffer out; /* one element */
    const void *initial;
    pt_type in_type;
    const char *map;
    const pt_operator *own;
    size_t first_index;
} pt_reduce_args;

/* The first of equals wins, and NaN before all. An empty input gives the index CL_ULONG_MAX. */
typedef struct pt_argmin_args {
    pt_type type;
    size_t count;
    pt_buffer in;
    pt_buffer out;   /* one element: the winner */
    pt_buffer index; /* one cl_ulong */
} pt_argmin_args, pt_argmax_args;

/* One output for each segment. Give either flags and kept, or offsets and segments. */
typedef struct pt_segreduce_args {
    pt_type type;
    pt_op op;
    size_t count;
    pt_buffer in;
    pt_buffer out; /* room for `count` with flags, and for `segments` with offsets */
    pt_buffer flags, kept;
    pt_buffer offsets;
    size_t segments;
    const void *initial;
    pt_type in_type;
    const char *map;
    const pt_operator *own;
    size_t first_index;
} pt_segreduce_args;

/* One key and one total for each run of keys with equal bits. */
typedef struct pt_reduce_by_key_args {
    pt_type type; /* of the keys */
    pt_type value_type;
    pt_op op;
    size_t count;
    pt_buffer in, values_in;
    pt_buffer out, values_out; /* room for `count` */
    pt_buffer kept;
} pt_reduce_by_key_args;

/* ---- Scan ---- */

typedef struct pt_scan_args {
    pt_type type;
    pt_op op;
    size_t count;
    pt_buffer in;
    pt_buffer out; /* may be `in` */
    bool exclusive;
    const void *initial; /* an exclusive PT_FIRST or PT_LAST needs one */
    bool reverse;        /* each output covers what follows it; operands keep their order */
    pt_type in_type;
    const char *map;
    const pt_operator *own;
    size_t first_index;
} pt_scan_args;

typedef struct pt_segscan_args {
    pt_type type;
    pt_op op;
    size_t count;
    pt_buffer in;
    pt_buffer flags;
    pt_buffer out; /* may be `in` */
    bool exclusive;
    const void *initial;
    pt_type in_type;
    const char *map;
    const pt_operator *own;
    size_t first_index;
} pt_segscan_args;

/* Each output is the number of true flags before it. */
typedef struct pt_enumerate_args {
    pt_type type; /* an integer */
    size_t count;
    pt_buffer flags;
    pt_buffer out;
} pt_enumerate_args;

/* Each output is the head of its segment. */
typedef struct pt_copy_scan_args {
    pt_type type;
    size_t count;
    pt_buffer in;
    pt_buffer flags;
    pt_buffer out; /* may be `in` */
} pt_copy_scan_args;

/* ---- Pack ---- */

/* Pack writes the elements whose flag is true, in order. Partition writes the others after them. */
typedef struct pt_pack_args {
    pt_type type;
    size_t count;
    pt_buffer in;
    pt_buffer flags;
    pt_buffer out; /* room for `count` */
    pt_buffer kept;
    const char *predicate; /* in place of flags: an OpenCL C expression in `x` and `i` */
    size_t first_index;
} pt_pack_args, pt_partition_args;

/* The inverse of pack: each true flag takes the next input. */
typedef struct pt_unpack_args {
    pt_type type;
    size_t count; /* of flags and of outputs */
    pt_buffer in;
    pt_buffer flags;
    pt_buffer out;
    const void *fill; /* on the host: what the other outputs get; by default zero */
    size_t in_count;  /* by default all that `in` holds; true flags beyond it get `fill` */
} pt_unpack_args;

/* The first of each run of elements with equal bits. */
typedef struct pt_unique_args {
    pt_type type;
    size_t count;
    pt_buffer in;
    pt_buffer out; /* room for `count` */
    pt_buffer kept;
} pt_unique_args;

/* The same, with the length of each run. */
typedef struct pt_run_length_args {
    pt_type type;
    size_t count;
    pt_buffer in;
    pt_buffer out, lengths; /* room for `count` */
    pt_buffer kept;
    pt_type length_type; /* an integer of 32 or 64 bits; by default PT_U32 */
} pt_run_length_args;

/* ---- Sort ---- */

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
    size_t value_size;    /* in place of `value_type`: 1 to 16 bytes */
    unsigned begin_bit,
        end_bit;       /* only the bits from `begin_bit` up to `end_bit` count; by default all */
    pt_buffer offsets; /* sorts each segment by itself */
    size_t segments;
} pt_sort_args;

/* The order that a sort would put the keys in. */
typedef struct pt_argsort_args {
    pt_type type;
    size_t count;
    pt_buffer in;
    pt_buffer indices;
    pt_type index_type; /* an integer of 32 or 64 bits; by default PT_U32 */
    bool descending;
    pt_buffer out; /* the sorted keys, if they are wanted; may be `in` */
    unsigned begin_bit, end_bit;
} pt_argsort_args;

#define PT_CALL(name, args)                                                                        \
    pt_status name(pt_engine *, cl_command_queue, const args *, const pt_events *)

PT_CALL(pt_reduce, pt_reduce_args);
PT_CALL(pt_argmin, pt_argmin_args);
PT_CALL(pt_argmax, pt_argmax_args);
PT_CALL(pt_segreduce, pt_segreduce_args);
PT_CALL(pt_reduce_by_key, pt_reduce_by_key_args);
PT_CALL(pt_scan, pt_scan_args);
PT_CALL(pt_segscan, pt_segscan_args);
PT_CALL(pt_enumerate, pt_enumerate_args);
PT_CALL(pt_copy_scan, pt_copy_scan_args);
PT_CALL(pt_pack, pt_pack_args);
PT_CALL(pt_partition, pt_partition_args);
PT_CALL(pt_unpack, pt_unpack_args);
PT_CALL(pt_unique, pt_unique_args);
PT_CALL(pt_run_length, pt_run_length_args);
PT_CALL(pt_sort, pt_sort_args);
PT_CALL(pt_argsort, pt_argsort_args);

#undef PT_CALL

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
