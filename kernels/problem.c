#include "problem.h"

#include <stdio.h>
#include <string.h>

const pt_primitive_info pt_primitives[PT_APPLICATION + 1] = {
    [PT_REDUCE] = {"reduce", PT_REDUCE, .has_op = true, .maps = true},
    [PT_SCAN] = {"scan", PT_SCAN, .has_op = true, .scans = true, .works_in_place = true,
                 .maps = true},
    [PT_SEGSCAN] = {"segscan", PT_SEGSCAN, .has_op = true, .has_flags = true, .scans = true,
                    .works_in_place = true, .maps = true},
    [PT_PACK] = {"pack", PT_PACK, .has_flags = true, .filters = true, .counts = true,
                 .shrinks = true},
    [PT_SORT] = {"sort", PT_SORT, .works_in_place = true},
    [PT_ARGMIN] = {"argmin", PT_REDUCE, .counts = true},
    [PT_ARGMAX] = {"argmax", PT_REDUCE, .counts = true},
    [PT_ENUMERATE] = {"enumerate", PT_SCAN, .has_flags = true},
    [PT_COPY_SCAN] = {"copy-scan", PT_SEGSCAN, .has_flags = true, .works_in_place = true},
    [PT_SEGREDUCE] = {"segreduce", PT_SEGSCAN, .has_op = true, .has_flags = true, .maps = true,
                      .counts = true, .shrinks = true},
    [PT_SEGREDUCE_OFFSETS] = {"segreduce-offsets", PT_SEGSCAN, .has_op = true, .has_offsets = true,
                              .maps = true},
    [PT_REDUCE_BY_KEY] = {"reduce-by-key", PT_SEGSCAN, .has_op = true, .counts = true,
                          .shrinks = true},
    [PT_RUN_LENGTH] = {"run-length", PT_SEGSCAN, .counts = true, .shrinks = true,
                       .makes_values = true},
    [PT_PARTITION] = {"partition", PT_PACK, .has_flags = true, .filters = true, .counts = true},
    [PT_UNPACK] = {"unpack", PT_PACK, .has_flags = true},
    [PT_UNIQUE] = {"unique", PT_PACK, .counts = true, .shrinks = true},
    [PT_ARGSORT] = {"argsort", PT_SORT, .works_in_place = true, .makes_values = true},
    [PT_SEGSORT] = {"segsort", PT_SORT, .has_offsets = true, .works_in_place = true},
    [PT_APPLICATION] = {.family = PT_APPLICATION},
};

const pt_type_info pt_types[PT_TYPES] = {
    [PT_I8] = {"i8", "char", 1, 'i'},    [PT_U8] = {"u8", "uchar", 1, 'u'},
    [PT_I16] = {"i16", "short", 2, 'i'}, [PT_U16] = {"u16", "ushort", 2, 'u'},
    [PT_I32] = {"i32", "int", 4, 'i'},   [PT_U32] = {"u32", "uint", 4, 'u'},
    [PT_I64] = {"i64", "long", 8, 'i'},  [PT_U64] = {"u64", "ulong", 8, 'u'},
    [PT_F32] = {"f32", "float", 4, 'f'}, [PT_F64] = {"f64", "double", 8, 'f'},
};

const pt_op_info pt_ops[PT_OPS + 1] = {
    [PT_ADD] = {"add", .commutes = true, .has_identity = true},
    [PT_MUL] = {"mul", .commutes = true, .has_identity = true},
    [PT_MIN] = {"min", .commutes = true, .has_identity = true},
    [PT_MAX] = {"max", .commutes = true, .has_identity = true},
    [PT_AND] = {"and", .commutes = true, .has_identity = true, .bitwise = true},
    [PT_OR] = {"or", .commutes = true, .has_identity = true, .bitwise = true},
    [PT_XOR] = {"xor", .commutes = true, .has_identity = true, .bitwise = true},
    [PT_FIRST] = {"first", .has_identity = false},
    [PT_LAST] = {"last", .has_identity = false},
    [PT_OPS] = {"own", .has_identity = false},
};

static bool check_names(const pt_problem *problem, pt_error *error)
{
    if (problem->type == PT_NO_TYPE || (unsigned)problem->type >= PT_TYPES)
        return pt_fail(error, PT_INVALID, "type must be one of PT_I8 to PT_F64");
    if ((unsigned)problem->value_type >= PT_TYPES || (unsigned)problem->in_type >= PT_TYPES)
        return pt_fail(error, PT_INVALID, "every type must be one of PT_I8 to PT_F64");
    if (problem->own ? problem->op != PT_OWN_OP : (unsigned)problem->op >= PT_OPS)
        return pt_fail(error, PT_INVALID,
                       "op must be a built-in one, unless there is an operator's text");
    return true;
}

/* Without a map, the input may only be widened. */
static bool check_input(const pt_problem *problem, pt_error *error)
{
    const pt_type_info *in = &pt_types[problem->in_type];
    const pt_type_info *out = &pt_types[problem->type];
    if (problem->fields && !problem->own)
        return pt_fail(error, PT_INVALID, "an element with fields needs an operator's text");
    if (pt_element_size(problem) > PT_MOST_ELEMENT_BYTES)
        return pt_fail(error, PT_REFUSED, "an element has at most %d bytes", PT_MOST_ELEMENT_BYTES);
    if (problem->in_type && !problem->map &&
        (problem->fields || in->size > out->size || (in->kind == 'f' && out->kind != 'f')))
        return pt_fail(error, PT_INVALID, "it takes a map to turn %s into %s", in->name,
                       problem->fields ? "an element" : out->name);
    if (problem->in_type && problem->in_place && in->size != pt_element_size(problem))
        return pt_fail(error, PT_REFUSED, "an input of another size cannot be scanned in place");
    return true;
}

bool pt_problem_check(const pt_problem *problem, pt_error *error)
{
    if (!check_names(problem, error) || !check_input(problem, error))
        return false;
    const pt_primitive primitive = problem->primitive;
    const pt_type_info *folded = &pt_types[pt_folded_type(problem)];
    const pt_type_info *value = &pt_types[problem->value_type];
    const size_t bits = 8 * pt_element_size(problem);
    if (primitive == PT_REDUCE_BY_KEY && !problem->value_type)
        return pt_fail(error, PT_INVALID, "the values need a type");
    if (pt_ops[problem->op].bitwise && folded->kind == 'f')
        return pt_fail(error, PT_INVALID, "'%s' needs an integer type, not %s",
                       pt_ops[problem->op].name, folded->name);
    if (primitive == PT_ENUMERATE && folded->kind == 'f')
        return pt_fail(error, PT_INVALID, "enumerate needs an integer type, not %s", folded->name);
    if (pt_primitives[primitive].makes_values && (value->kind == 'f' || value->size < 4))
        return pt_fail(error, PT_INVALID, "%s needs integers of 32 or 64 bits for its %s",
                       pt_primitives[primitive].name,
                       primitive == PT_ARGSORT ? "indices" : "lengths");
    if (pt_value_size(problem) > PT_MOST_VALUE_BYTES)
        return pt_fail(error, PT_REFUSED, "a value has at most %d bytes; use argsort",
                       PT_MOST_VALUE_BYTES);
    if ((problem->begin_bit || problem->end_bit) &&
        (problem->begin_bit >= problem->end_bit || problem->end_bit > bits))
        return pt_fail(error, PT_INVALID,
                       "the bits from %u up to %u are not a range within a key's %zu",
                       problem->begin_bit, problem->end_bit, bits);
    return true;
}

static bool same_text(const char *a, const char *b)
{
    return a == b || (a && b && strcmp(a, b) == 0);
}

bool pt_problem_equal(const pt_problem *a, const pt_problem *b)
{
    return a->primitive == b->primitive && a->type == b->type && a->op == b->op &&
           a->value_type == b->value_type && a->exclusive == b->exclusive &&
           a->descending == b->descending && a->in_place == b->in_place &&
           a->reverse == b->reverse && a->commutes == b->commutes && a->in_type == b->in_type &&
           a->fields == b->fields && a->value_fields == b->value_fields &&
           a->begin_bit == b->begin_bit && a->end_bit == b->end_bit && same_text(a->own, b->own) &&
           same_text(a->map, b->map) && same_text(a->predicate, b->predicate) &&
           same_text(a->application, b->application) && a->ranks == b->ranks;
}

static void add_words(pt_problem_name *name, bool wanted, const char *lead, const char *words)
{
    const size_t length = strlen(name->text);
    if (wanted)
        snprintf(name->text + length, sizeof name->text - length, "%s%.40s", lead, words);
}

static void add_number(pt_problem_name *name, bool wanted, const char *lead, unsigned number)
{
    char digits[16];
    snprintf(digits, sizeof digits, "%u", number);
    add_words(name, wanted, lead, digits);
}

pt_problem_name pt_problem_describe(const pt_problem *problem)
{
    const pt_primitive_info *primitive = &pt_primitives[problem->primitive];
    pt_problem_name name = {""};
    add_words(&name, true, "", pt_problem_title(problem));
    add_words(&name, true, " ", pt_types[problem->type].name);
    add_number(&name, problem->fields, "x", problem->fields);
    add_words(&name, problem->value_type, "+", pt_types[problem->value_type].name);
    add_number(&name, problem->value_fields, "x", problem->value_fields);
    add_words(&name, primitive->has_op, " ", pt_ops[problem->op].name);
    add_words(&name, problem->in_type, " from ", pt_types[problem->in_type].name);
    add_words(&name, problem->map, " of ", problem->map);
    add_words(&name, problem->predicate, " if ", problem->predicate);
    add_number(&name, problem->end_bit, " bits ", problem->begin_bit);
    add_number(&name, problem->end_bit, ":", problem->end_bit);
    add_words(&name, problem->exclusive, " ", "exclusive");
    add_words(&name, problem->reverse, " ", "reverse");
    add_words(&name, problem->descending, " ", "descending");
    add_words(&name, problem->in_place, " ", "in-place");
    add_number(&name, problem->ranks, " ranks=", problem->ranks);
    return name;
}

void pt_set_value_size(pt_problem *problem, unsigned bytes)
{
    problem->value_type = pt_unsigned_type(bytes & -bytes);
    const unsigned fields = bytes / (unsigned)pt_types[problem->value_type].size;
    problem->value_fields = fields > 1 ? fields : 0;
}

bool pt_rounds(const pt_problem *problem)
{
    return pt_primitives[problem->primitive].has_op &&
           pt_types[pt_folded_type(problem)].kind == 'f' &&
           (problem->op == PT_ADD || problem->op == PT_MUL);
}

bool pt_needs_initial(const pt_problem *problem, size_t count)
{
    return !pt_ops[problem->op].has_identity &&
           (problem->exclusive || problem->primitive == PT_SEGREDUCE_OFFSETS ||
            (problem->primitive == PT_REDUCE && count == 0));
}

pt_shape pt_shape_of(const pt_problem *problem, unsigned array, size_t count, size_t segments)
{
    const pt_primitive primitive = problem->primitive;
    const pt_primitive_info *info = &pt_primitives[primitive];
    const size_t size = pt_element_size(problem);
    const size_t in_size = problem->in_type ? pt_types[problem->in_type].size : size;
    const pt_shape shapes[PT_ARRAYS] = {
        [PT_IN] = {primitive == PT_ENUMERATE ? 0 : in_size,
                   primitive == PT_UNPACK ? segments : count},
        [PT_FLAGS] = {info->has_flags && !problem->predicate, count},
        [PT_VALUES_IN] = {info->makes_values ? 0 : pt_value_size(problem), count},
        [PT_OFFSETS] = {info->has_offsets ? sizeof(cl_ulong) : 0, segments + 1},
        [PT_OUT] = {size, info->family == PT_REDUCE           ? 1
                          : primitive == PT_SEGREDUCE_OFFSETS ? segments
                                                              : count},
        [PT_VALUES_OUT] = {pt_value_size(problem), count},
        [PT_KEPT] = {info->counts ? sizeof(cl_ulong) : 0, 1},
    };
    return shapes[array].element_size ? shapes[array] : (pt_shape){0, 0};
}

pt_element pt_load_element(const pt_problem *problem, const void *from)
{
    pt_element element = {{0}};
    if (problem->fields)
        memcpy(element.word, from, pt_element_size(problem));
    else
        element.word[0] = pt_load_bits(from, pt_element_size(problem), 0);
    return element;
}

pt_type pt_unsigned_type(size_t bytes)
{
    return bytes <= 1 ? PT_U8 : bytes <= 2 ? PT_U16 : bytes <= 4 ? PT_U32 : PT_U64;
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
