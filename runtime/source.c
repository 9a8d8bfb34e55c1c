#include "source.h"

#include "text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_FILES = 32 };

typedef struct expansion {
    pt_text text;
    const pt_source *seen[MOST_FILES];
    size_t seen_count;
} expansion;

static const pt_source *find_source(const char *name, size_t length)
{
    for (const pt_source *source = pt_sources; source->name; source++)
        if (strlen(source->name) == length && strncmp(source->name, name, length) == 0)
            return source;
    return NULL;
}

/* Recurses no deeper than MOST_FILES. */
static void expand(expansion *out, const char *name, size_t length) // NOLINT(misc-no-recursion)
{
    const pt_source *source = find_source(name, length);
    for (size_t i = 0; i < out->seen_count; i++)
        if (out->seen[i] == source)
            return;
    if (!source || out->seen_count == MOST_FILES) {
        pt_print(&out->text, "#error cannot include %.*s\n", (int)length, name);
        return;
    }
    out->seen[out->seen_count++] = source;
    static const char directive[] = "#include \"";
    pt_print(&out->text, "#line 1 \"%s\"\n", source->name);
    unsigned number = 1;
    for (const char *line = source->text; *line; number++) {
        const char *end = line + strcspn(line, "\n");
        end += *end == '\n';
        if (strncmp(line, directive, sizeof directive - 1) == 0) {
            const char *included = line + sizeof directive - 1;
            expand(out, included, strcspn(included, "\""));
            pt_print(&out->text, "#line %u \"%s\"\n", number + 1, source->name);
        } else {
            pt_append(&out->text, line, (size_t)(end - line));
        }
        line = end;
    }
}

static const char *integer_name(size_t size, bool is_signed)
{
    pt_type type = PT_I8;
    while (pt_types[type].size != size || pt_types[type].kind != (is_signed ? 'i' : 'u'))
        type++;
    return pt_types[type].opencl;
}

static void define_flag(pt_text *text, const char *name, bool value)
{
    pt_print(text, "#define %s %d\n", name, value);
}

/* Problems that differ in nothing that matters get the same text, and so share a program. Pack and
 * sort only move bits. Integers wrap, so their sign matters only where they are compared. */
static void define_problem(pt_text *text, const pt_problem *problem)
{
    const pt_primitive_info *primitive = &pt_primitives[problem->primitive];
    const pt_type_info *type = &pt_types[problem->type];
    const pt_op_info *op = &pt_ops[problem->op];
    const bool compares =
        problem->primitive == PT_SORT || problem->op == PT_MIN || problem->op == PT_MAX;
    const bool is_signed = type->kind == 'i' && compares;
    const bool is_float = type->kind == 'f' && problem->primitive != PT_PACK && op->commutes;
    const char *bits = integer_name(type->size, false);
    pt_print(text, "#define T %s\n#define U %s\n#define S %s\n#define T_BITS %zu\n",
             primitive->has_op && (is_float || is_signed) ? type->opencl : bits, bits,
             integer_name(type->size, true), 8 * type->size);
    define_flag(text, "T_FLOAT", is_float);
    define_flag(text, "T_SIGNED", is_signed);
    define_flag(text, "NEEDS_FP64", is_float && primitive->has_op && problem->type == PT_F64);
    pt_print(text, "#define OP_");
    for (const char *c = op->name; *c; c++)
        pt_print(text, "%c", *c - 'a' + 'A');
    pt_print(text, " 1\n#define IDENTITY_BITS 0x%" PRIx64 "ul\n",
             pt_identity(problem->type, problem->op));
    define_flag(text, "COMMUTES", op->commutes);
    define_flag(text, "HAS_IDENTITY", op->has_identity);
    define_flag(text, "EXCLUSIVE", problem->exclusive);
    define_flag(text, "HAS_FLAGS", primitive->has_flags);
    define_flag(text, "DESCENDING", problem->descending);
    define_flag(text, "HAS_VALUES", problem->value_type != PT_NO_TYPE);
    pt_print(text, "#define VALUE %s\n",
             integer_name(pt_max(pt_types[problem->value_type].size, 1), false));
}

char *pt_stage_source(const pt_setting *setting, const pt_limits *limits, pt_error *error)
{
    const pt_variant *variant = setting->variant;
    const pt_backend backend = pt_limits_for(variant, limits).backend;
    expansion out = {0};
    define_problem(&out.text, &setting->problem);
    define_flag(&out.text, "ON_GPU", limits->kind == PT_GPU);
    define_flag(&out.text, "ON_OCLGRIND", limits->vendor == PT_OCLGRIND);
    define_flag(&out.text, "BACKEND_LOCAL", backend == PT_BACKEND_LOCAL);
    define_flag(&out.text, "BACKEND_KHRONOS", backend == PT_BACKEND_KHRONOS);
    define_flag(&out.text, "BACKEND_PTX", backend == PT_BACKEND_PTX);
    pt_print(&out.text, "#define LOCAL_BYTES %zu\n", limits->local_bytes);
    for (unsigned i = 0; variant->params[i].name; i++)
        if (variant->params[i].macro)
            pt_print(&out.text, "#define %s %u\n", variant->params[i].macro, setting->value[i]);
    expand(&out, variant->source, strlen(variant->source));
    return pt_allocated(error, pt_take(&out.text));
}

uint64_t pt_source_hash(const pt_config *config)
{
    expansion out = {0};
    for (unsigned i = 0; i < config->count; i++)
        expand(&out, config->stage[i].variant->source, strlen(config->stage[i].variant->source));
    const uint64_t hash = pt_hash(PT_HASH_SEED, out.text.data, out.text.length);
    free(out.text.data);
    return hash;
}
