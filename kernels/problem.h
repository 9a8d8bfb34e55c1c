/* What is to be computed, as plain data, and the tables of primitives, types and operators. */
#ifndef PT_PROBLEM_H
#define PT_PROBLEM_H

#include "error.h"

#include <CL/cl.h>
#include <stdint.h>

/* Five primitives have variants. Each of their relatives runs on the variants of its family. */
typedef enum pt_primitive {
    PT_REDUCE,
    PT_SCAN,
    PT_SEGSCAN,
    PT_PACK,
    PT_SORT,
    PT_ARGMIN,
    PT_ARGMAX,
    PT_ENUMERATE,
    PT_COPY_SCAN,
    PT_SEGREDUCE,
    PT_SEGREDUCE_OFFSETS,
    PT_REDUCE_BY_KEY,
    PT_RUN_LENGTH,
    PT_PARTITION,
    PT_UNPACK,
    PT_UNIQUE,
    PT_ARGSORT,
    PT_SEGSORT,
    PT_APPLICATION, /* built on the library, and known to it only by name */
} pt_primitive;

enum {
    PT_FAMILIES = PT_SORT + 1,
    PT_PRIMITIVES = PT_SEGSORT + 1,
    PT_TYPES = PT_F64 + 1,
    PT_OPS = PT_LAST + 1, /* that are built in */
};

#define PT_OWN_OP ((pt_op)PT_OPS)

typedef struct pt_primitive_info {
    const char *name;
    pt_primitive family;
    bool has_op, has_flags, has_offsets, scans;
    bool works_in_place;
    bool maps;         /* takes an input type, a map and the user's own operator */
    bool filters;      /* takes a predicate in place of its flags */
    bool counts;       /* writes one number to `kept` */
    bool shrinks;      /* that number is how many outputs there are */
    bool makes_values; /* has values out, and none in */
} pt_primitive_info;

typedef struct pt_type_info {
    const char *name;
    const char *opencl;
    size_t size;
    char kind; /* 'i', 'u' or 'f', as NumPy has it */
} pt_type_info;

typedef struct pt_op_info {
    const char *name;
    bool commutes, has_identity, bitwise;
} pt_op_info;

extern const pt_primitive_info pt_primitives[PT_APPLICATION + 1];
extern const pt_type_info pt_types[PT_TYPES];
extern const pt_op_info pt_ops[PT_OPS + 1];

/* Fields that the primitive has no use for are zero. The count is not here, because one plan
 * serves every count. The texts belong to whoever made the problem. */
typedef struct pt_problem {
    pt_primitive primitive;
    pt_type type; /* of the output; where there are values, of the keys */
    pt_op op;
    pt_type value_type; /* PT_NO_TYPE for keys alone */
    bool exclusive;
    bool descending;
    bool in_place;
    bool reverse;
    bool commutes;         /* the user's own operator does */
    pt_type in_type;       /* if it is not `type` */
    unsigned fields;       /* if not 0, an element is a struct as large as this many of `type` */
    unsigned value_fields; /* the same for a value, if it is more than one */
    unsigned begin_bit, end_bit;       /* of a sort's keys; both 0 for all */
    const char *own, *map, *predicate; /* OpenCL C */
    const char *application;
    unsigned ranks; /* that it is spread over; 0 for one device by itself */
} pt_problem;

bool pt_problem_check(const pt_problem *problem, pt_error *error);
bool pt_problem_equal(const pt_problem *a, const pt_problem *b);

typedef struct pt_problem_name {
    char text[160];
} pt_problem_name;

/* "scan u32 add exclusive" */
pt_problem_name pt_problem_describe(const pt_problem *problem);

static inline pt_primitive pt_family(const pt_problem *problem)
{
    return pt_primitives[problem->primitive].family;
}

/* "scan", or "heat" */
static inline const char *pt_problem_title(const pt_problem *problem)
{
    return problem->application ? problem->application : pt_primitives[problem->primitive].name;
}

static inline size_t pt_element_size(const pt_problem *problem)
{
    return pt_types[problem->type].size * (problem->fields ? problem->fields : 1);
}

/* 0 for keys alone. */
static inline size_t pt_value_size(const pt_problem *problem)
{
    return pt_types[problem->value_type].size * (problem->value_fields ? problem->value_fields : 1);
}

/* For values that are only bytes. */
void pt_set_value_size(pt_problem *problem, unsigned bytes);

static inline bool pt_is_mapped(const pt_problem *problem)
{
    return problem->map || problem->in_type;
}

/* The type that the operator works on. */
static inline pt_type pt_folded_type(const pt_problem *problem)
{
    return problem->primitive == PT_REDUCE_BY_KEY ? problem->value_type : problem->type;
}

/* Whether it takes sums or products of floats. */
bool pt_rounds(const pt_problem *problem);

/* Whether some output would be the identity of an operator that has none. */
bool pt_needs_initial(const pt_problem *problem, size_t count);

/* ---- The arrays of a call ---- */

enum { PT_IN, PT_FLAGS, PT_VALUES_IN, PT_OFFSETS, PT_OUT, PT_VALUES_OUT, PT_KEPT, PT_ARRAYS };

typedef struct pt_span {
    cl_mem buffer;
    size_t offset; /* in elements */
} pt_span;

/* Both 0 for an array that the problem does not have. */
typedef struct pt_shape {
    size_t element_size, count;
} pt_shape;

/* `segments` is how many the offsets mark out or, for unpack, how many inputs there are. */
pt_shape pt_shape_of(const pt_problem *problem, unsigned array, size_t count, size_t segments);

/* ---- Elements on the host ---- */

enum { PT_MOST_ELEMENT_BYTES = 64, PT_MOST_VALUE_BYTES = 16 };

/* An element of a built-in type is its bits, in the low end of the first word. A struct is its
 * bytes. */
typedef struct pt_element {
    uint64_t word[PT_MOST_ELEMENT_BYTES / 8];
} pt_element;

pt_element pt_load_element(const pt_problem *problem, const void *from);

uint64_t pt_load_bits(const void *array, size_t size, size_t index);
void pt_store_bits(void *array, size_t size, size_t index, uint64_t bits);

/* What an empty reduce gives and an exclusive scan starts from. `op` must have an identity. */
uint64_t pt_identity(pt_type type, pt_op op);

/* The unsigned type of at least that many bytes, up to 8. */
pt_type pt_unsigned_type(size_t bytes);

#endif
