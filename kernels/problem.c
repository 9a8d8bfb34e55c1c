#include "problem.h"

#include <stdio.h>
#include <string.h>

const pt_primitive_info pt_primitives[PT_PRIMITIVES] = {
    [PT_REDUCE] = {"reduce", .has_op = true},
    [PT_SCAN] = {"scan", .has_op = true, .scans = true, .works_in_place = true},
    [PT_SEGSCAN] = {"segscan", .has_op = true, .has_flags = true, .scans = true,
                    .works_in_place = true},
    [PT_PACK] = {"pack", .has_flags = true},
    [PT_SORT] = {"sort", .works_in_place = true},
};

const pt_type_info pt_types[PT_TYPES] = {
    [PT_I8] = {"i8", "char", 1, 'i'},    [PT_U8] = {"u8", "uchar", 1, 'u'},
    [PT_I16] = {"i16", "short", 2, 'i'}, [PT_U16] = {"u16", "ushort", 2, 'u'},
    [PT_I32] = {"i32", "int", 4, 'i'},   [PT_U32] = {"u32", "uint", 4, 'u'},
    [PT_I64] = {"i64", "long", 8, 'i'},  [PT_U64] = {"u64", "ulong", 8, 'u'},
    [PT_F32] = {"f32", "float", 4, 'f'}, [PT_F64] = {"f64", "double", 8, 'f'},
};

const pt_op_info pt_ops[PT_OPS] = {
    [PT_ADD] = {"add", .commutes = true, .has_identity = true},
    [PT_MUL] = {"mul", .commutes = true, .has_identity = true},
    [PT_MIN] = {"min", .commutes = true, .has_identity = true},
    [PT_MAX] = {"max", .commutes = true, .has_identity = true},
    [PT_AND] = {"and", .commutes = true, .has_identity = true, .bitwise = true},
    [PT_OR] = {"or", .commutes = true, .has_identity = true, .bitwise = true},
    [PT_XOR] = {"xor", .commutes = true, .has_identity = true, .bitwise = true},
    [PT_FIRST] = {"first", .has_identity = false},
    [PT_LAST] = {"last", .has_identity = false},
};

bool pt_problem_check(const pt_problem *problem, pt_error *error)
{
    if (problem->type == PT_NO_TYPE || (unsigned)problem->type >= PT_TYPES)
        return pt_fail(error, PT_INVALID, "type must be one of PT_I8 to PT_F64");
    if ((unsigned)problem->value_type >= PT_TYPES)
        return pt_fail(error, PT_INVALID, "value_type must be one of PT_I8 to PT_F64");
    if ((unsigned)problem->op >= PT_OPS)
        return pt_fail(error, PT_INVALID, "op must be one of PT_ADD to PT_LAST");
    if (pt_ops[problem->op].bitwise && pt_types[problem->type].kind == 'f')
        return pt_fail(error, PT_INVALID, "'%s' needs an integer type, not %s",
                       pt_ops[problem->op].name, pt_types[problem->type].name);
    return true;
}

bool pt_problem_equal(const pt_problem *a, const pt_problem *b)
{
    return a->primitive == b->primitive && a->type == b->type && a->op == b->op &&
           a->value_type == b->value_type && a->exclusive == b->exclusive &&
           a->descending == b->descending && a->in_place == b->in_place;
}

pt_problem_name pt_problem_describe(const pt_problem *problem)
{
    const pt_primitive_info *primitive = &pt_primitives[problem->primitive];
    pt_problem_name name;
    snprintf(name.text, sizeof name.text, "%s %s%s%s%s%s%s%s%s", primitive->name,
             pt_types[problem->type].name, problem->value_type ? "+" : "",
             problem->value_type ? pt_types[problem->value_type].name : "",
             primitive->has_op ? " " : "", primitive->has_op ? pt_ops[problem->op].name : "",
             problem->exclusive ? " exclusive" : "", problem->descending ? " descending" : "",
             problem->in_place ? " in-place" : "");
    return name;
}

uint64_t pt_load_bits(const void *array, size_t size, size_t index)
{
    const char *from = (const char *)array + index * size;
    uint16_t u16 = 0;
    uint32_t u32 = 0;
    uint64_t u64 = 0;
    switch (size) {
    case 1:
        return *(const uint8_t *)from;
    case 2:
        memcpy(&u16, from, 2);
        return u16;
    case 4:
        memcpy(&u32, from, 4);
        return u32;
    default:
        memcpy(&u64, from, 8);
        return u64;
    }
}

void pt_store_bits(void *array, size_t size, size_t index, uint64_t bits)
{
    char *to = (char *)array + index * size;
    switch (size) {
    case 1:
        memcpy(to, &(uint8_t){(uint8_t)bits}, 1);
        break;
    case 2:
        memcpy(to, &(uint16_t){(uint16_t)bits}, 2);
        break;
    case 4:
        memcpy(to, &(uint32_t){(uint32_t)bits}, 4);
        break;
    default:
        memcpy(to, &bits, 8);
    }
}

uint64_t pt_identity(pt_type type, pt_op op)
{
    const char kind = pt_types[type].kind;
    const uint64_t sign = UINT64_C(1) << (8 * pt_types[type].size - 1);
    const uint64_t ones = sign | (sign - 1);
    const uint64_t infinity = type == PT_F32 ? 0x7f800000 : UINT64_C(0x7ff0000000000000);
    const uint64_t one = type == PT_F32 ? 0x3f800000 : UINT64_C(0x3ff0000000000000);
    switch (op) {
    case PT_MUL:
        return kind == 'f' ? one : 1;
    case PT_MIN:
        return kind == 'f' ? infinity : kind == 'i' ? sign - 1 : ones;
    case PT_MAX:
        return kind == 'f' ? sign | infinity : kind == 'i' ? sign : 0;
    case PT_AND:
        return ones;
    default:
        return 0;
    }
}
