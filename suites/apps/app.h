/* What an application is. Each is one file here: a pt_app, which says what is computed, and a
 * pt_method for each way of computing it. The build finds `const pt_method pt_...`, and from then
 * on run, check, bench and tune know it.
 *
 * A method calls the public library on an in-order queue, and has kernels of its own only where no
 * primitive fits. The first error sticks, so it needs no checks. */
#ifndef PT_APP_H
#define PT_APP_H

#include "clones.h"
#include "primtune.h"
#include "random.h"
#include "variant.h"

enum { PT_APP_INPUTS = PT_OUT, PT_APP_OUTPUTS = 2 };

/* ---- On the host ---- */

typedef enum pt_app_form { PT_APP_RANDOM, PT_APP_CHAIN, PT_APP_STAR } pt_app_form;

typedef struct pt_app_data {
    size_t n, m, k; /* the extents that the arrays' shapes name */
    size_t rank, ranks;
    size_t steps;
    double tolerance;
    void *in[PT_APP_INPUTS], *out[PT_APP_OUTPUTS];
    struct pt_app_memory {
        void *start;
        size_t bytes;
    } * memory;
} pt_app_data;

/* Room to work in. It is kept from one call to the next, so a baseline finds it paged in. */
void *pt_app_memory(const pt_app_data *d, size_t bytes);

typedef struct pt_app_array {
    const char *name;
    pt_type type;      /* a file may hold any type whose values this can */
    const char *shape; /* such as "n+1", "n,4" or "m,n"; p is the number of ranks */
    bool is_of_words;  /* the width of an element is part of its meaning */

    bool is_text; /* any file will do, byte for byte */

    /* For a file in a format of its own. The caller frees the elements. */
    void *(*load)(const char *path, size_t shape[2], pt_error *error);
} pt_app_array;

/* A function that returns text returns NULL, or else what is wrong. */
typedef struct pt_app {
    const char *summary;
    pt_app_array in[PT_APP_INPUTS], out[PT_APP_OUTPUTS];
    pt_app_form forms; /* the last that it can generate */
    size_t steps;      /* the default, if it takes steps */
    double tolerance;  /* the same */
    size_t most;       /* the largest size, if there is one */
    size_t scratch;    /* roughly, in bytes for each element of the size */

    void (*extents)(pt_app_data *d); /* from n, which starts as the size; optional */
    void (*generate)(const pt_app_data *d, pt_app_form form, pt_random *random);
    const char *(*check)(const pt_app_data *d); /* the user's inputs; optional */
    const char *(*serial)(const pt_app_data *d);
    const char *(*judge)(const pt_app_data *d); /* by default, outputs must be as serial's */

    /* A collective works on the host's arrays, and faces this config in place of `serial`. */
    const char *baseline;
} pt_app;

/* From -1 to 1. */
static inline double pt_draw_signed(pt_random *random)
{
    return 2 * pt_fraction(pt_draw(random)) - 1;
}

/* 0 to count - 1 in a random order, in the application's memory. */
int32_t *pt_draw_order(const pt_app_data *d, size_t count, pt_random *random);

/* An `extents` for an m by n matrix that is nearly square. */
void pt_app_square(pt_app_data *d);

/* ---- On the device ---- */

typedef struct pt_app_call {
    pt_engine *engine;
    cl_command_queue queue;
    size_t n, m, k;
    cl_mem in[PT_APP_INPUTS], out[PT_APP_OUTPUTS];
    const unsigned *value; /* of the method's parameters */
    const pt_app_data *host;
    const pt_limits *limits;
    pt_launcher *launcher;
    pt_error *error;
    struct pt_company *company; /* the ranks, for a distributed method */
} pt_app_call;

typedef struct pt_method {
    pt_variant variant; /* its child, if it has one, is the call whose config is tuned with it */
    const pt_app *app;
    void (*run)(const pt_app_call *c);

    /* Optional, for a distributed method. */
    void (*collect)(const pt_app_call *c);   /* gives each rank the whole output; not timed */
    double (*predict)(const pt_app_call *c); /* nanoseconds of communication */
} pt_method;

/* Keeps a library call's failure. Returns whether all is well so far. */
bool pt_app_ok(const pt_app_call *c, pt_status status);

static inline cl_mem pt_app_scratch(const pt_app_call *c, size_t count, size_t size)
{
    return pt_scratch(c->launcher, count, size).buffer;
}

/* Waits for element `index`. After an error, gives zeros. */
void pt_app_read(const pt_app_call *c, cl_mem from, size_t index, void *to, size_t size);

void pt_app_write(const pt_app_call *c, cl_mem to, const void *from, size_t bytes);

/* The greatest magnitude of `count` doubles, or NaN. `one` is scratch for one double. */
double pt_app_max_norm(const pt_app_call *c, cl_mem from, size_t count, cl_mem one);

/* Whether an output this large is best written past the caches. */
static inline bool pt_app_streams(const pt_app_call *c, size_t bytes)
{
    return bytes > c->limits->last_cache_bytes / 2;
}

/* ---- Kernels of its own: see prelude.cl ---- */

#define OPENCL(...) #__VA_ARGS__

/* For a kernel that loops with FOR_EACH, and for one that takes a whole block with FOR_OWN. */
void pt_for_each(const pt_app_call *c, const char *kernel, size_t count, const pt_arg *args);
void pt_one_each(const pt_app_call *c, const char *kernel, size_t count, const pt_arg *args);

/* The first parameters of each method. */
enum { PT_APP_GROUP, PT_APP_STRETCH, PT_APP_PARAMS };
// clang-format off
#define PT_APP_PARAM_ROWS \
    {"group", "work-items in a work-group", "GROUP", {1, 2, 4, 8, 16, 32, 64, 128, 256}, PT_NOT_TUNED}, \
    {"stretch", "elements that a work-item takes in turn", "STRETCH", {1, 16384}, PT_ANY_BETWEEN | PT_NOT_TUNED}
// clang-format on

extern const pt_param pt_app_params[]; /* only those */
void pt_app_suggest(const pt_limits *limits, const pt_problem *problem, unsigned *value);
const char *pt_app_refuse(const pt_limits *limits, const pt_problem *problem,
                          const unsigned *value);

/* The start of a method's variant. */
#define PT_METHOD(app, method, its_class, what)                                                    \
    .primitive = PT_APPLICATION, .application = (app), .name = (method), .class = (its_class),     \
    .summary = (what), .source = "prelude.cl", .refuse = pt_app_refuse

/* The problem of a scan with this operator, for a variant's `child`. */
static inline pt_problem pt_scan_with(const pt_operator *own)
{
    return (pt_problem){PT_SCAN, PT_U8, PT_OWN_OP, .fields = (unsigned)own->size, .own = own->text};
}

#endif
