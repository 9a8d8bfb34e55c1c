/* The launcher's other side: what the runtime hands it. It needs only libc and OpenCL. */
#ifndef PT_LAUNCHER_H
#define PT_LAUNCHER_H

#include "variant.h"

/* Of a stage's kernels' names, in a program that several stages share. */
typedef struct pt_prefix {
    char text[16];
} pt_prefix;

/* A variant with its values frozen and its kernels built. */
typedef struct pt_stage {
    const pt_variant *variant;
    unsigned value[PT_MAX_PARAMS];
    pt_problem problem;
    cl_program program;
    pt_prefix prefix;
    const struct pt_stage *child[PT_MAX_CHILDREN];
} pt_stage;

enum { PT_MAX_SCRATCH = 16 };

/* What a call in flight must not share: scratch and kernel objects. Starts zeroed. */
typedef struct pt_workspace {
    struct pt_scratch_slot {
        cl_mem buffer;
        size_t bytes;
    } scratch[PT_MAX_SCRATCH];
    struct pt_kernel_slot *kernels;
} pt_workspace;

void pt_workspace_release(pt_workspace *workspace);

/* The caller fills the first part and zeroes the rest. */
struct pt_launcher {
    cl_context context;
    cl_command_queue queue;
    bool in_order;
    const pt_limits *limits;
    pt_workspace *workspace;
    cl_uint wait_count;
    const cl_event *wait_list;
    pt_error *error;
    void (*on_launch)(struct pt_launcher *l, const char *kernel, size_t work_items); /* optional */

    /* The first and last command, or NULL if none was enqueued. */
    cl_event first, last;
    unsigned launches;
    size_t peak_scratch_bytes;

    const pt_stage *stage;
    unsigned scratch_used;
    size_t scratch_bytes;
};

/* Enqueues the whole operation. On success `last` is set, even if there was nothing to do. */
bool pt_enqueue(pt_launcher *l, const pt_stage *stage, pt_job job);

/* Releases `first` and `last`. */
void pt_launcher_release(pt_launcher *l);

/* Whether `code` is CL_SUCCESS. Otherwise records "<call> failed: <the code's name>". */
bool pt_cl_ok(pt_error *error, cl_int code, const char *call);

#endif
