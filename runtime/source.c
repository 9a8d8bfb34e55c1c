#include "source.h"

#include "definitions.h"

#include <inttypes.h>
#include <stdio.h>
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

static void expand_variant(expansion *out, const pt_variant *variant)
{
    expand(out, variant->source, strlen(variant->source));
    for (size_t i = 0; i < PT_LENGTH(variant->text) && variant->text[i]; i++)
        pt_print(&out->text, "#line 1 \"%s\"\n%s\n", variant->application, variant->text[i]);
}

char *pt_stage_source(const pt_setting *setting, const pt_limits *limits, pt_error *error)
{
    const pt_variant *variant = setting->variant;
    const pt_backend backend = pt_limits_for(variant, limits).backend;
    expansion out = {0};
    const bool never_overlaps = !setting->problem.in_place || variant->primitive == PT_SORT;
    if (limits->lacks_int64)
        pt_print(&out.text, "#define ulong uint\n#define long int\n");
    pt_define_problem(&out.text, &setting->problem);
    pt_print(&out.text, "#define RESTRICT %s\n",
             variant->class == PT_CLASS_FPGA && never_overlaps ? "restrict" : "");
    pt_define_flag(&out.text, "ON_FPGA", limits->kind == PT_ACCELERATOR);
    pt_define_flag(&out.text, "ON_GPU", limits->kind == PT_GPU);
    pt_define_flag(&out.text, "CPU_BY_INTEL", limits->kind == PT_CPU && limits->vendor == PT_INTEL);
    pt_define_flag(&out.text, "ON_OCLGRIND", limits->vendor == PT_OCLGRIND);
    pt_define_flag(&out.text, "BACKEND_LOCAL", backend == PT_BACKEND_LOCAL);
    pt_define_flag(&out.text, "BACKEND_KHRONOS", backend == PT_BACKEND_KHRONOS);
    pt_define_flag(&out.text, "BACKEND_PTX", backend == PT_BACKEND_PTX);
    pt_print(&out.text, "#define LOCAL_BYTES %zu\n", limits->local_bytes);
    for (unsigned i = 0; variant->params[i].name; i++)
        if (variant->params[i].macro)
            pt_print(&out.text, "#define %s %u\n", variant->params[i].macro, setting->value[i]);
    expand_variant(&out, variant);
    return pt_allocated(error, pt_take(&out.text));
}

pt_hash_text pt_source_hash_text(const pt_config *config)
{
    expansion out = {0};
    for (unsigned i = 0; i < config->count; i++)
        if (config->stage[i].variant->source)
            expand_variant(&out, config->stage[i].variant);
    pt_hash_text hash;
    snprintf(hash.text, sizeof hash.text, "%016" PRIx64,
             pt_hash(PT_HASH_SEED, out.text.data, out.text.length));
    free(out.text.data);
    return hash;
}
