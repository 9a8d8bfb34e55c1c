/* What a variant is, and all that its host side may call.
 *
 * A variant is kernels/<primitive>/<name>.c, which defines `const pt_variant
 * pt_<primitive>_<name>`, and the OpenCL C in <name>.cl beside it. The build finds both.
 * docs/architecture.md has the rest.
 */
#ifndef PT_VARIANT_H
#define PT_VARIANT_H

#include "embedded.h"
#include "problem.h"

#include <CL/cl.h>

/* ---- The device, as plain facts ---- */

typedef enum pt_device_kind { PT_CPU, PT_GPU, PT_ACCELERATOR } pt_device_kind;
typedef enum pt_vendor { PT_OTHER_VENDOR, PT_NVIDIA, PT_AMD, PT_INTEL, PT_OCLGRIND } pt_vendor;

/* How the work-items of a sub-group talk to each other: see common/subgroup.cl. */
typedef enum pt_backend { PT_BACKEND_LOCAL, PT_BACKEND_KHRONOS, PT_BACKEND_PTX } pt_backend;

typedef struct pt_limits {
    pt_device_kind kind;
    pt_vendor vendor;

    size_t max_group;
    size_t local_bytes;
    size_t max_buffer_bytes;
    size_t memory_bytes;
    size_t vector_bytes;
    size_t l1_bytes, l2_bytes; /* a core's share; 0 where unknown */
    size_t last_cache_bytes;
    unsigned cores; /* compute units that this process can use */
    bool has_fp64;
    bool lacks_int64;        /* kernels have uint where they say ulong */
    unsigned opencl_version; /* of the runtime: 100, 110, 120 and so on */
    bool caps_loops;         /* ends a work-item's loops silently after 65,535 iterations */
    pt_backend backend;      /* the device's own, if it passed the probe */
    unsigned native_lanes;   /* the sub-group sizes that passed, or-ed together */
} pt_limits;

/* ---- One call ---- */

typedef struct pt_job {
    const pt_problem *problem; /* set by the launcher */
    const pt_limits *limits;   /* set by the launcher */
    size_t count;              /* 0 only where something must be written even so */
    size_t segments;           /* as pt_shape_of takes it */
    size_t first_index;        /* of element 0, for a map or a predicate */
    union {
        struct {
            pt_span in, flags, values_in, offsets, out, values_out, kept;
        };
        pt_span span[PT_ARRAYS];
    };
    pt_element initial; /* stands in front of the input, if `seeded`; unpack fills with it */
    bool seeded;
} pt_job;

/* ---- The launcher ----
 * Commands run in the order of the calls. The first error sticks and later calls do nothing. */

typedef struct pt_launcher pt_launcher;

/* Device memory until `run` returns, aligned to 128 bytes, with unspecified contents. */
pt_span pt_scratch(pt_launcher *l, size_t count, size_t element_size);

typedef struct pt_arg {
    enum { PT_ARG_END, PT_ARG_SPAN, PT_ARG_BUFFER, PT_ARG_NUMBER, PT_ARG_ELEMENT } kind;
    cl_mem buffer;
    cl_ulong number;
    const pt_element *element;
} pt_arg;

/* Runs `groups` work-groups of `group` work-items. `kernel` is a string literal. */
void pt_launch(pt_launcher *l, const char *kernel, size_t groups, size_t group, const pt_arg *args);

/* Waits for all that came before and copies the start of `from`. After an error, gives zeros. */
void pt_read(pt_launcher *l, cl_mem from, void *to, size_t bytes);

/* Runs the variant's child primitive number `child`. */
void pt_run_child(pt_launcher *l, unsigned child, pt_job job);

/* Gives up on a count that is past a limit. Call it before the first launch. */
void pt_refuse_count(pt_launcher *l, size_t largest);

/* Kernel arguments. A pt_span becomes a pointer and a ulong offset, a cl_mem becomes a pointer,
 * a pointer to a pt_element becomes an initial_t, and any integer becomes a ulong. */
#define PT_ARGS(...) ((const pt_arg[]){PT_EACH_ARG(__VA_ARGS__), {PT_ARG_END, NULL, 0, NULL}})

static inline pt_arg pt_span_arg(pt_span span)
{
    return (pt_arg){PT_ARG_SPAN, span.buffer, span.offset, NULL};
}

static inline pt_arg pt_buffer_arg(cl_mem buffer)
{
    return (pt_arg){PT_ARG_BUFFER, buffer, 0, NULL};
}

static inline pt_arg pt_number_arg(cl_ulong number)
{
    return (pt_arg){PT_ARG_NUMBER, NULL, number, NULL};
}

static inline pt_arg pt_element_arg(const pt_element *element)
{
    return (pt_arg){PT_ARG_ELEMENT, NULL, 0, element};
}

// clang-format off
#define PT_A1(a) _Generic((a), pt_span: pt_span_arg, cl_mem: pt_buffer_arg, \
    const pt_element *: pt_element_arg, default: pt_number_arg)(a)
#define PT_A2(a, b) PT_A1(a), PT_A1(b)
#define PT_A3(a, ...) PT_A1(a), PT_A2(__VA_ARGS__)
#define PT_A4(a, ...) PT_A1(a), PT_A3(__VA_ARGS__)
#define PT_A5(a, ...) PT_A1(a), PT_A4(__VA_ARGS__)
#define PT_A6(a, ...) PT_A1(a), PT_A5(__VA_ARGS__)
#define PT_A7(a, ...) PT_A1(a), PT_A6(__VA_ARGS__)
#define PT_A8(a, ...) PT_A1(a), PT_A7(__VA_ARGS__)
#define PT_A9(a, ...) PT_A1(a), PT_A8(__VA_ARGS__)
#define PT_A10(a, ...) PT_A1(a), PT_A9(__VA_ARGS__)
#define PT_A11(a, ...) PT_A1(a), PT_A10(__VA_ARGS__)
#define PT_A12(a, ...) PT_A1(a), PT_A11(__VA_ARGS__)
#define PT_A13(a, ...) PT_A1(a), PT_A12(__VA_ARGS__)
#define PT_A14(a, ...) PT_A1(a), PT_A13(__VA_ARGS__)
#define PT_FIFTEENTH(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, ...) o
#define PT_EACH_ARG(...) PT_FIFTEENTH(__VA_ARGS__, PT_A14, PT_A13, PT_A12, PT_A11, PT_A10, PT_A9, \
    PT_A8, PT_A7, PT_A6, PT_A5, PT_A4, PT_A3, PT_A2, PT_A1, ~)(__VA_ARGS__)
// clang-format on

/* ---- The descriptor ---- */

enum { PT_MAX_PARAMS = 8, PT_MAX_CHOICES = 16, PT_MAX_CHILDREN = 2 };

typedef enum pt_class {
    PT_CLASS_CPU,
    PT_CLASS_GPU,
    PT_CLASS_FPGA,
    PT_CLASS_PORTABLE,
    PT_CLASS_TEXTBOOK,
} pt_class;

enum {
    PT_ANY_BETWEEN = 1, /* a config may also name values between the choices */
    PT_SPANS_TILE = 2,  /* the product of such values is a size at which `check` looks closely */
    PT_NOT_TUNED = 4,   /* a safeguard, which the search leaves as suggested */
};

typedef struct pt_param {
    const char *name;
    const char *help;
    const char *macro; /* its name in the kernel source, or NULL if changing it needs no build */
    unsigned choices[PT_MAX_CHOICES]; /* what the tuner tries, ascending */
    unsigned traits;
} pt_param;

#define PT_NO_PARAMS ((const pt_param[]){{0}})

/* `value` holds one number for each parameter, in order. */
typedef struct pt_variant {
    pt_primitive primitive;
    const char *name;
    pt_class class;
    const char *summary;
    const char *source;     /* the .cl file, from kernels/; an adapter may have none */
    const pt_param *params; /* ends with a row without a name */
    unsigned rank;          /* among variants of one class, the lowest is the default */
    bool blocks;            /* `run` calls pt_read */

    /* The problem that each child primitive solves, given this one. */
    pt_problem (*child[PT_MAX_CHILDREN])(const pt_problem *problem);

    /* Optional where there are no parameters. */
    void (*suggest)(const pt_limits *limits, const pt_problem *problem, unsigned *value);

    /* Why this cannot run, or NULL. Optional. */
    const char *(*refuse)(const pt_limits *limits, const pt_problem *problem,
                          const unsigned *value);

    void (*run)(pt_launcher *l, const pt_job *job, const unsigned *value);

    /* For a method of an application, which is not run by the launcher. */
    const char *application;
    bool distributed;
    const char *text[2]; /* OpenCL C that follows `source` */
} pt_variant;

/* Generated by the build. Both end with an empty entry. */
extern const pt_variant *const pt_variants[];
extern const pt_source pt_sources[];

/* ---- Arithmetic that most variants need ---- */

static inline size_t pt_ceil_div(size_t a, size_t b)
{
    return a / b + (a % b != 0);
}

static inline size_t pt_min(size_t a, size_t b)
{
    return a < b ? a : b;
}

static inline size_t pt_max(size_t a, size_t b)
{
    return a > b ? a : b;
}

/* The greatest power of two from `least` to `most` that does not exceed `wish`, else `least`. */
static inline unsigned pt_power_within(size_t wish, unsigned least, unsigned most)
{
    unsigned power = least;
    while (2 * power <= most && 2 * (size_t)power <= wish)
        power *= 2;
    return power;
}

#endif
