/* A case: a problem with all that decides its input. */
#ifndef PT_CASE_H
#define PT_CASE_H

#include "array.h"
#include "profile.h"

typedef enum pt_data {
    PT_UNIFORM,
    PT_SORTED,
    PT_REVERSED,
    PT_EQUAL,
    PT_FEW,
    PT_ZIPF,
    PT_NEARLY_SORTED,
    PT_ORGAN_PIPE,
    PT_SPECIAL,   /* extremes; for floats, zeros of both signs, infinities and NaNs */
    PT_FRACTIONS, /* floats whose sums and products round */
} pt_data;
extern const char *const pt_data_names[PT_FRACTIONS + 1];

/* The user's files, each NULL where the input is generated. */
typedef struct pt_files {
    const char *input, *flags, *values;
} pt_files;

typedef struct pt_case {
    pt_problem problem;
    size_t size;
    pt_data data;
    size_t segment_length; /* segscan: the mean */
    double kept;           /* pack: the share */
    uint64_t seed;
    size_t offset; /* elements by which the arrays are moved off their alignment */
    bool seeded;   /* has an initial value */
    bool cold;     /* the data caches are emptied before each sample */
    pt_files files;
} pt_case;

enum { PT_DEFAULT_SEGMENT_LENGTH = 32 };
#define PT_DEFAULT_KEPT 0.5

/* The keys that a result has for its case. */
json_t *pt_case_to_json(const pt_case *c);

/* The file names point into `json`. */
bool pt_case_from_json(pt_case *c, json_t *json, pt_error *error);

/* Takes size and types from the case's files, and checks that they agree. */
bool pt_case_adopt_files(pt_case *c, pt_error *error);

/* Reads whichever of the files there are. */
bool pt_case_read_files(const pt_case *c, void *in, uint8_t *flags, void *values, pt_error *error);

/* Refuses, with the largest size that fits, a case that does not. The host holds `host_copies` of
 * the data; the device holds input, output and a sort's scratch. */
bool pt_case_fits(const pt_case *c, unsigned host_copies, const pt_device *device,
                  const pt_topology *topology, pt_error *error);

#endif
