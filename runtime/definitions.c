#include "definitions.h"

#include <inttypes.h>

void pt_define_flag(pt_text *text, const char *name, bool value)
{
    pt_print(text, "#define %s %d\n", name, value);
}

static const char *integer_name(size_t size, bool is_signed)
{
    return pt_types[pt_unsigned_type(size) - (is_signed ? PT_U8 - PT_I8 : 0)].opencl;
}

/* A type that only has to be moved. */
static void define_bytes(pt_text *text, const char *name, size_t size)
{
    pt_print(text, "typedef struct { %s part[%zu]; } %s;\n", size % 4 ? "uchar" : "uint",
             size % 4 ? size : size / 4, name);
}

/* ---- The user's text ----
 * It comes before any of our macros, so it may use their names, and under #line marks of its own.
 */

static void define_expression(pt_text *text, const char *head, const char *input, const char *name,
                              const char *expression)
{
    pt_print(
        text,
        "static inline %s(%s x, ulong i)\n{\nreturn (\n#line 1 \"%s\"\n%s\n#line 1 \"%s\"\n);\n}\n",
        head, input, name, expression, name);
}

/* In a reduce, a predicate stands for the map that counts where it holds. */
static void define_texts(pt_text *text, const pt_problem *problem)
{
    const char *input = problem->in_type ? pt_types[problem->in_type].opencl : "element";
    pt_print(text, "#pragma OPENCL FP_CONTRACT OFF\n"
                   "#ifdef cl_khr_fp64\n#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n#endif\n"
                   "#define combine own_combine\n");
    if (!problem->fields)
        pt_print(text, "typedef %s element;\n", pt_types[problem->type].opencl);
    if (problem->fields && !problem->own)
        define_bytes(text, "element", pt_element_size(problem));
    if (problem->own)
        pt_print(
            text,
            "#line 1 \"operator\"\n%s\n#line 1 \"the operator's use\"\n"
            "typedef char element_must_have_the_stated_size[sizeof(element) == %zu ? 1 : -1];\n"
            "static inline element text_must_define_combine(element a) { return combine(a, a); }\n",
            problem->own, pt_element_size(problem));
    if (problem->predicate)
        define_expression(text, "bool own_keep", input, "predicate", problem->predicate);
    if (pt_is_mapped(problem))
        define_expression(text, "element own_map", input, "map",
                          problem->map         ? problem->map
                          : problem->predicate ? "own_keep(x, i)"
                                               : "x");
    pt_print(text, "#undef combine\n#define INPUT_TYPE %s\n", input);
}

/* ---- Types and operators ---- */

/* Problems that differ in nothing that matters get the same text, and so share a program. Pack and
 * sort only move bits. Integers wrap, so their sign matters only where they are compared. */
static void define_types(pt_text *text, const pt_problem *problem)
{
    const bool has_op = pt_primitives[problem->primitive].has_op;
    const pt_type_info *type = &pt_types[problem->type];
    const bool is_own = problem->own || problem->fields;
    const bool sorts = pt_family(problem) == PT_SORT;
    const bool is_signed =
        type->kind == 'i' && (sorts || problem->op == PT_MIN || problem->op == PT_MAX);
    const bool is_float = type->kind == 'f' && (sorts || has_op) && pt_ops[problem->op].commutes;
    const size_t size = is_own ? sizeof(cl_uint) : type->size;
    const char *bits = integer_name(size, false);
    const char *name = is_own ? "element" : has_op && (is_float || is_signed) ? type->opencl : bits;
    pt_print(text, "#define T %s\n#define U %s\n#define S %s\n#define T_BITS %zu\n#define IN %s\n",
             name, bits, integer_name(size, true), 8 * pt_element_size(problem),
             pt_is_mapped(problem) ? "INPUT_TYPE" : "T");
    pt_define_flag(text, "T_OWN", is_own);
    pt_define_flag(text, "T_STRUCT", problem->fields > 0);
    pt_define_flag(text, "T_FLOAT", is_float);
    pt_define_flag(text, "T_SIGNED", is_signed);
    pt_define_flag(text, "NEEDS_FP64", is_float && has_op && problem->type == PT_F64);
    if (pt_is_mapped(problem))
        pt_print(text, "#define MAP(x, i) %s%s(own_map(x, i))\n", is_own ? "" : "as_",
                 is_own ? "" : name);
    if (problem->predicate)
        pt_print(text, "#define KEEP(x, i) own_keep(as_%s(x), i)\n", type->opencl);

    const size_t value_size = pt_value_size(problem);
    const bool is_plain = value_size <= sizeof(cl_ulong) && (value_size & (value_size - 1)) == 0;
    if (!is_plain)
        define_bytes(text, "value_bytes_t", value_size);
    pt_print(text, "#define VALUE %s\n",
             is_plain ? integer_name(value_size, false) : "value_bytes_t");
    pt_define_flag(text, "HAS_VALUES", value_size > 0);
}

/* A reverse scan meets its operands backwards, so `first` and `last` change places. */
static void define_operator(pt_text *text, const pt_problem *problem)
{
    pt_op which = problem->fields && !problem->own ? PT_FIRST : problem->op;
    if (problem->reverse && (which == PT_FIRST || which == PT_LAST))
        which = which == PT_FIRST ? PT_LAST : PT_FIRST;
    const pt_op_info *op = &pt_ops[which];
    pt_print(text, "#define OP_");
    for (const char *c = op->name; *c; c++)
        pt_print(text, "%c", *c - 'a' + 'A');
    pt_print(text, " 1\n#define IDENTITY_BITS 0x%" PRIx64 "u\n", pt_identity(problem->type, which));
    pt_define_flag(text, "COMMUTES", op->commutes || problem->commutes);
    pt_define_flag(text, "HAS_IDENTITY", op->has_identity);
}

void pt_define_problem(pt_text *text, const pt_problem *problem)
{
    const pt_primitive primitive = problem->primitive;
    if (problem->own || problem->fields || problem->predicate || pt_is_mapped(problem))
        define_texts(text, problem);
    define_types(text, problem);
    define_operator(text, problem);
    pt_define_flag(text, "EXCLUSIVE", problem->exclusive);
    pt_define_flag(text, "REVERSE", problem->reverse);
    pt_define_flag(text, "SCANS_IN_PLACE", problem->in_place && pt_family(problem) != PT_SORT);
    pt_define_flag(text, "DESCENDING", problem->descending);
    pt_define_flag(text, "MAPPED", pt_is_mapped(problem));
    pt_define_flag(text, "HAS_FLAGS",
                   pt_family(problem) == PT_SEGSCAN || pt_family(problem) == PT_PACK);
    pt_define_flag(text, "FILTERED", problem->predicate && pt_family(problem) == PT_PACK);
    pt_define_flag(text, "TOTALS", primitive == PT_SEGREDUCE);
    pt_define_flag(text, "KEYED", primitive == PT_SEGREDUCE && problem->value_type);
    pt_define_flag(text, "PARTITION", primitive == PT_PARTITION);
    pt_define_flag(text, "UNPACK", primitive == PT_UNPACK);
    pt_define_flag(text, "UNIQUE", primitive == PT_UNIQUE);
}
