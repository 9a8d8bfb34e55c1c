/* An export is the library itself, cut down to some variants, with a table in place of a profile.
 */
#include "export.h"

#include "amalgam.h"
#include "escape.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_VARIANTS = 128 };

typedef struct selection {
    const pt_variant *variants[MOST_VARIANTS];
    size_t count;
    pt_closure kernels;
} selection;

static bool is_selected(const selection *s, const pt_variant *variant)
{
    for (size_t i = 0; i < s->count; i++)
        if (s->variants[i] == variant)
            return true;
    return false;
}

/* Adapters are compiled in whether they are used or not, so of those only the kernels are taken. */
static void select_stages(selection *s, const pt_config *config)
{
    for (unsigned i = 0; i < config->count; i++) {
        const pt_variant *variant = config->stage[i].variant;
        if (variant->source)
            pt_closure_add(&s->kernels, pt_sources, variant->source);
        if (!is_selected(s, variant) && (i == 0 || i != config->root) && s->count < MOST_VARIANTS)
            s->variants[s->count++] = variant;
    }
}

static bool is_default(const pt_export *e, const pt_variant *variant)
{
    return !variant->blocks && (e->tuning.only_tuned ? variant->class == PT_CLASS_PORTABLE
                                                     : variant->class != PT_CLASS_TEXTBOOK);
}

/* Another device may choose other children than this one does, so a child brings its whole family.
 */
static void select_for(selection *s, const pt_export *e, const pt_problem *problem)
{
    for (const pt_variant *const *v = pt_variants; *v; v++) {
        if ((*v)->primitive != pt_family(problem) || !is_default(e, *v))
            continue;
        pt_config config;
        pt_config_suggest(&config, *v, &e->device->limits, problem);
        select_stages(s, &config);
        for (unsigned i = config.root + 1; i < config.count; i++) {
            for (const pt_variant *const *child = pt_variants; *child; child++) {
                const pt_config alone = {1, 0, {{.variant = *child}}};
                if ((*child)->primitive == config.stage[i].variant->primitive &&
                    is_default(e, *child))
                    select_stages(s, &alone);
            }
        }
    }
}

static void select_all(selection *s, const pt_export *e)
{
    pt_closure_add(&s->kernels, pt_sources, "common/probe.cl");
    for (size_t i = 0; i < e->problem_count; i++)
        select_for(s, e, &e->problems[i]);
    for (const pt_profile_entry *entry = e->tuning.entries;
         entry < e->tuning.entries + e->tuning.count; entry++) {
        pt_error passed_over = {0};
        pt_config config;
        if (pt_config_parse(&config, entry->config, &e->device->limits, &entry->problem,
                            &passed_over))
            select_stages(s, &config);
        pt_error_clear(&passed_over);
    }
}

static char *symbol_of(const pt_variant *variant)
{
    char *symbol =
        pt_or_abort(pt_format("pt_%s_%s", pt_primitives[variant->primitive].name, variant->name));
    for (char *dash = symbol; (dash = strchr(dash, '-'));)
        *dash = '_';
    return symbol;
}

static void add_variant_file(pt_closure *closure, const pt_variant *variant)
{
    char *symbol = symbol_of(variant);
    char *definition = pt_or_abort(pt_format("\nconst pt_variant %s =", symbol));
    for (const pt_source *file = pt_host_sources; file->name; file++)
        if (strstr(file->text, definition))
            pt_closure_add(closure, pt_host_sources, file->name);
    free(definition);
    free(symbol);
}

/* ---- The tables ---- */

static void write_variants(pt_text *out, const selection *s)
{
    pt_print(out, "\n/* ======== What this export holds ======== */\n\nconst pt_variant *const "
                  "pt_variants[] = {\n");
    for (size_t i = 0; i < s->count; i++) {
        char *symbol = symbol_of(s->variants[i]);
        pt_print(out, "    &%s,\n", symbol);
        free(symbol);
    }
    pt_print(out, "    NULL,\n};\n");
}

/* Only whether there is a text counts in choosing a config. */
static void write_problem(pt_text *out, const pt_problem *p)
{
    pt_print(out, "{%u, %u, %u, %u, %d, %d, %d, %d, %d, %u, %u, %u, %u, %u, %s, %s, %s}",
             p->primitive, p->type, p->op, p->value_type, p->exclusive, p->descending, p->in_place,
             p->reverse, p->commutes, p->in_type, p->fields, p->value_fields, p->begin_bit,
             p->end_bit, p->own ? "\"\"" : "NULL", p->map ? "\"\"" : "NULL",
             p->predicate ? "\"\"" : "NULL");
}

static void write_literal(pt_text *out, const char *before, const char *text)
{
    pt_print(out, "%s", before);
    pt_append_c_string(out, text);
}

/* libc does not measure caches as hwloc does, so a device is known by its names and cores alone. */
static void write_entry(pt_text *out, const pt_profile_entry *entry)
{
    write_literal(out, "    {{", entry->model.platform);
    write_literal(out, ", ", entry->model.name);
    pt_print(out, ", %zu, SIZE_MAX, SIZE_MAX, SIZE_MAX},\n     ", entry->model.cores);
    write_problem(out, &entry->problem);
    pt_print(out, ", %zuU, (size_t)%zuU,\n", entry->min_size, entry->max_size);
    write_literal(out, "     ", entry->config);
    write_literal(out, ", ", entry->driver);
    write_literal(out, ", ", entry->source_hash);
    pt_print(out, "},\n");
}

/* These hold other people's text, so they are written with their prefix, and not renamed. */
static void write_data(pt_text *out, const pt_export *e, const selection *s)
{
    const char *pt = e->prefix;
    pt_print(out, "\nstatic const %s_problem exported_problems[] = {\n", pt);
    for (size_t i = 0; i < e->problem_count; i++) {
        pt_print(out, "    ");
        write_problem(out, &e->problems[i]);
        pt_print(out, ",\n");
    }
    pt_print(out, "};\n");
    if (e->tuning.count > 0)
        pt_print(out, "\nstatic const %s_profile_entry exported_entries[] = {\n", pt);
    for (size_t i = 0; i < e->tuning.count; i++)
        write_entry(out, &e->tuning.entries[i]);
    pt_print(out,
             "%s\nconst %s_tuning %s_exported_tuning = {\n    .entries = %s, .count = %zu, "
             ".problems = exported_problems, "
             ".problem_count = %zu, .only_tuned = %d};\n\nconst %s_source %s_sources[] = {\n",
             e->tuning.count ? "};\n" : "", pt, pt, e->tuning.count ? "exported_entries" : "NULL",
             e->tuning.count, e->problem_count, e->tuning.only_tuned, pt, pt);
    for (size_t i = 0; i < s->kernels.count; i++) {
        write_literal(out, "{", s->kernels.files[i]->name);
        write_literal(out, ",\n", s->kernels.files[i]->text);
        pt_print(out, "},\n");
    }
    pt_print(out, "{NULL, NULL},\n};\n");
}

void pt_export_c(const pt_export *export, char **header, char **source)
{
    selection s = {0};
    select_all(&s, export);
    pt_closure files = {0};
    pt_closure_add(&files, pt_host_sources, "primtune.h");
    pt_text text = {0};
    pt_amalgamate(&text, &files, 0);
    char *interface = pt_rebrand(pt_take(&text), export->prefix);
    *header = pt_or_abort(pt_format("/* Exported by primtune, under the MIT licence. Compile %s.c "
                                    "as C11, and link with OpenCL.\n *\n%s */\n%s",
                                    export->prefix, export->provenance, interface));
    free(interface);

    const size_t public_count = files.count;
    pt_closure_add(&files, pt_host_sources, "calls.c");
    pt_closure_add(&files, pt_host_sources, "plan.c");
    pt_closure_add(&files, pt_host_sources, "standalone/host.c");
    for (size_t i = 0; i < s.count; i++)
        add_variant_file(&files, s.variants[i]);
    pt_amalgamate(&text, &files, public_count);
    write_variants(&text, &s);
    char *code = pt_rebrand(pt_take(&text), export->prefix);
    pt_print(
        &text,
        "/* Exported by primtune, under the MIT licence. %s.h says what it holds. */\n"
        "#ifndef _GNU_SOURCE\n#define _GNU_SOURCE\n#endif\n"
        "#ifndef CL_USE_DEPRECATED_OPENCL_1_1_APIS\n#define "
        "CL_USE_DEPRECATED_OPENCL_1_1_APIS\n#endif\n"
        "#ifndef CL_USE_DEPRECATED_OPENCL_1_2_APIS\n#define "
        "CL_USE_DEPRECATED_OPENCL_1_2_APIS\n#endif\n"
        "#pragma GCC diagnostic ignored \"-Wunused-parameter\"\n"
        "#pragma GCC diagnostic ignored \"-Wunused-function\"\n"
        "#pragma GCC diagnostic ignored \"-Wmissing-field-initializers\"\n\n#include \"%s.h\"\n%s",
        export->prefix, export->prefix, code);
    free(code);
    write_data(&text, export, &s);
    *source = pt_or_abort(pt_take(&text));
}
