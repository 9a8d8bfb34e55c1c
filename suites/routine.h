/* A routine that is not primtune's own: a serial baseline or a peer. Peers are modules, so this
 * header is C++ too. */
#ifndef PT_ROUTINE_H
#define PT_ROUTINE_H

#ifdef __cplusplus
extern "C" {
#endif

#include "problem.h"

/* One input and where its results go, on the host. In place, `in` is `out`. */
typedef struct pt_operands {
    pt_problem problem;
    size_t count;
    const void *in;
    const uint8_t *flags;
    const void *values_in;
    void *out;
    void *values_out;
    uint64_t *kept;
    bool seeded;
    uint64_t initial;
    const uint64_t *offsets;
    size_t segments;
    double scale; /* the oracle's, for the user's operator on floats: the largest number that came
                     up */
} pt_operands;

/* The same, on the device under test. */
typedef struct pt_device_operands {
    cl_command_queue queue;
    pt_span in, flags, values_in, out, values_out, kept;
} pt_device_operands;

typedef enum pt_place {
    PT_ON_ONE_CORE, /* the harness pins it */
    PT_ON_HOST,
    PT_ON_DEVICE,
    PT_ELSEWHERE, /* in memory of its own, which `load` fills and `fetch` reads */
} pt_place;

typedef struct pt_routine_call {
    pt_operands host;
    pt_device_operands device;
    const char *device_name; /* of the device under test */
    void *state;             /* the routine's own, from `open` to `close` */
} pt_routine_call;

/* Functions return NULL, or a message that lasts until the next call. */
typedef struct pt_routine {
    const char *name;
    const char *version;
    pt_place place;
    const char *(*open)(pt_routine_call *call);  /* a message is a refusal; optional */
    const char *(*load)(pt_routine_call *call);  /* untimed; optional */
    const char *(*run)(pt_routine_call *call);   /* to completion */
    const char *(*fetch)(pt_routine_call *call); /* optional */
    void (*close)(void *state);                  /* optional */
    bool reorders_ties;                          /* its sort is not stable */
} pt_routine;

/* What a peer's module exports: its routines, ending with one without a name. */
extern const pt_routine pt_peer_routines[];

#ifdef __cplusplus
}
#endif

#endif
