/* What is to be computed, as plain data, and the tables of primitives, types and operators. */
#ifndef PT_PROBLEM_H
#define PT_PROBLEM_H

#include "error.h"

#include <stdint.h>

typedef enum pt_primitive { PT_REDUCE, PT_SCAN, PT_SEGSCAN, PT_PACK, PT_SORT } pt_primitive;
enum { PT_PRIMITIVES = PT_SORT + 1, PT_TYPES = PT_F64 + 1, PT_OPS = PT_LAST + 1 };

typedef struct pt_primitive_info {
    const char *name;
    bool has_op, has_flags, scans;
    bool works_in_place;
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

extern const pt_primitive_info pt_primitives[PT_PRIMITIVES];
extern const pt_type_info pt_types[PT_TYPES];
extern const pt_op_info pt_ops[PT_OPS];

/* Fields that the primitive has no use for are zero. The count is not here, because one plan
 * serves every count. */
typedef struct pt_problem {
    pt_primitive primitive;
    pt_type type;
    pt_op op;
    pt_type value_type; /* sort: PT_NO_TYPE for keys alone */
    bool exclusive;
    bool descending;
    bool in_place;
} pt_problem;

bool pt_problem_check(const pt_problem *problem, pt_error *error);
bool pt_problem_equal(const pt_problem *a, const pt_problem *b);

typedef struct pt_problem_name {
    char text[64];
} pt_problem_name;

/* "scan u32 add exclusive" */
pt_problem_name pt_problem_describe(const pt_problem *problem);

/* An element travels through host code as its bits, in the low end of 64. */
uint64_t pt_load_bits(const void *array, size_t size, size_t index);
void pt_store_bits(void *array, size_t size, size_t index, uint64_t bits);

/* What an empty reduce gives and an exclusive scan starts from. `op` must have an identity. */
uint64_t pt_identity(pt_type type, pt_op op);

#endif
