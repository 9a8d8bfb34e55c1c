/* A case: a problem with all that decides its input. */
#ifndef PT_CASE_H
#define PT_CASE_H

#include "array.h"
#include "profile.h"
#include "topology.h"

typedef enum pt_data {
    PT_UNIFORM,
    PT_SORTED,
    PT_REVERSED,
    PT_EQUAL,
    PT_FEW,
    PT_ZIPF,
    PT_NEARLY_SORTED,
    PT_ORGAN_PIPE,
    PT_SMALL_RANGE,
    PT_ONE_HOT_DIGIT,
    PT_SPECIAL,   /* extremes; for floats, zeros of both signs, infinities and NaNs */
    PT_FRACTIONS, /* floats whose sums and products round */
    PT_CHAIN,     /* for applications: each element depends on the last, as in a path */
    PT_STAR,      /* for a tree */
} pt_data;
extern const char *const pt_data_names[PT_STAR + 1];

/* The user's files, each NULL where the input is generated. An application's are in its order. */
typedef union pt_files {
    struct {
        const char *input, *flags, *values, *offsets;
    };
    const char *path[PT_OUT];
} pt_files;

typedef struct pt_case {
    pt_problem problem;
    size_t size;
    pt_data data;
    size_t segment_length; /* the mean, of segments or of runs */
    double kept;           /* the share of flags that are true, where they are not heads */
    uint64_t seed;
    size_t offset; /* elements by which the arrays are moved off their alignment */
    bool seeded;   /* has an initial value */
    bool cold;     /* the data caches are emptied before each sample */
    pt_files files;
    size_t segments; /* as pt_shape_of takes it, where a file decides that */

    /* For an application. */
    size_t extent[3]; /* n, m and k, where files decide them */
    size_t steps;
    double tolerance;

    size_t rank;         /* this process's, if the problem is distributed */
    size_t first, whole; /* if `whole` is not 0, the files have so many elements, and the case is
                            part of those */
} pt_case;

enum { PT_DEFAULT_SEGMENT_LENGTH = 32 };
#define PT_DEFAULT_KEPT 0.5

static inline bool pt_case_is_from_files(const pt_case *c)
{
    return c->files.input || c->files.flags;
}

/* Whether `segment_length` and `kept` have a say in its input. */
bool pt_case_draws_segments(const pt_case *c);
bool pt_case_draws_kept(const pt_case *c);

size_t pt_case_segments(const pt_case *c);
pt_shape pt_case_shape(const pt_case *c, unsigned array);

/* The keys that a result has for its case. */
json_t *pt_case_to_json(const pt_case *c);

/* The file names point into `json`. */
bool pt_case_from_json(pt_case *c, json_t *json, pt_error *error);

/* Takes size and types from the case's files, and checks that they agree. */
bool pt_case_adopt_files(pt_case *c, pt_error *error);

/* Reads whichever of the files there are, each into its one of the input arrays. */
bool pt_case_read_files(const pt_case *c, void *const *arrays, pt_error *error);

/* Refuses, with the largest size that fits, a case that does not. The host holds `host_copies` of
 * the data; the device holds input, output and a sort's scratch. */
bool pt_case_fits(const pt_case *c, unsigned host_copies, const pt_device *device,
                  const pt_topology *topology, pt_error *error);

#endif
