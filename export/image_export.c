#include "export.h"

#include "instruments.h"
#include "join.h"
#include "machine.h"
#include "manifest.h"
#include "source.h"

#include <stdlib.h>
#include <string.h>

typedef struct image_text {
    pt_limits limits;
    pt_text source;
    json_t *kernels;
} image_text;

/* Which kernels a stage has may depend on its definitions. Only the oracle's does, and that is
 * checked when it runs. */
static void list_kernels(json_t *kernels, const char *source, pt_prefix prefix, bool only_first)
{
    static const char mark[] = "\nKERNEL void ";
    for (const char *at = source; (at = strstr(at, mark));) {
        at += strlen(mark);
        json_array_append_new(kernels,
                              json_sprintf("%s%.*s", prefix.text, (int)strcspn(at, "("), at));
        if (only_first)
            break;
    }
}

static void add_stage(image_text *image, const pt_setting *setting)
{
    pt_error error = {0};
    if (!setting->variant->source)
        return;
    char *source = pt_or_abort(pt_stage_source(setting, &image->limits, &error));
    const pt_prefix prefix = pt_image_prefix(source);
    if (!strstr(image->source.data, prefix.text)) {
        char *renamed = pt_or_abort(pt_prefix_names(source, prefix.text, &error));
        pt_print(&image->source, "\n/* ======== %s ======== */\n%s", setting->variant->source,
                 renamed);
        list_kernels(image->kernels, source, prefix, setting->variant == &pt_oracle_kernels);
        free(renamed);
    }
    free(source);
}

static bool add_entry(image_text *image, json_t *entries, const pt_image_entry *entry,
                      pt_error *error)
{
    const pt_problem *problem = &entry->problem;
    pt_config config;
    if (!pt_config_parse(&config, entry->config, &image->limits, problem, error) ||
        !pt_config_accepts(&config, &image->limits, error))
        return pt_blame(error, "%s", pt_problem_describe(problem).text);
    for (unsigned i = 0; i < config.count; i++) {
        if (config.stage[i].variant->class != PT_CLASS_FPGA && (i == 0 || i != config.root))
            return pt_fail(error, PT_INVALID,
                           "%s is not a pipeline; see 'primtune list --variant fpga'",
                           entry->config);
        add_stage(image, &config.stage[i]);
    }
    if (problem->own || problem->predicate || pt_is_mapped(problem))
        add_stage(image, &(pt_setting){&pt_oracle_kernels, .problem = *problem});
    json_t *json = pt_problem_to_json(problem);
    json_object_set_new(json, "config", json_string(pt_config_format(&config).text));
    json_array_append_new(entries, json);
    return true;
}

static char *write_commands(const char *stem)
{
    return pt_or_abort(
        pt_format("# Run one of these in this folder, with your own BOARD or PLATFORM. The image "
                  "must keep its name,\n"
                  "# and stay beside %1$s.manifest.json.\n\n"
                  "# Intel\n"
                  "aoc -board=BOARD %1$s.cl -o %1$s.aocx\n\n"
                  "# AMD\n"
                  "v++ --compile --target hw --platform PLATFORM %1$s.cl --output %1$s.xo\n"
                  "v++ --link --target hw --platform PLATFORM %1$s.xo --output %1$s.xclbin\n",
                  stem));
}

bool pt_export_image(const pt_image *contents, const char *stem, pt_image_files *files,
                     pt_error *error)
{
    image_text image = {pt_image_limits(contents->lacks_int64), .kernels = json_array()};
    json_t *entries = json_array();
    pt_print(&image.source,
             "/* Exported by primtune %s, under the MIT licence. %s.manifest.json says what it "
             "holds. */\n",
             pt_version, stem);
    pt_or_abort(image.source.data);
    for (size_t i = 0;
         i < contents->entry_count && add_entry(&image, entries, &contents->entries[i], error);)
        i++;
    const pt_setting limit = pt_limit_setting(&image.limits, 0);
    const pt_setting gauge = pt_gauge_setting(0);
    add_stage(&image, &limit);
    add_stage(&image, &gauge);
    *files = (pt_image_files){pt_or_abort(pt_take(&image.source)), write_commands(stem),
                              pt_new_document(pt_manifest_format)};
    json_object_update_new(files->manifest,
                           json_pack("{s:s, s:b, s:o, s:o}", "primtune", pt_version, "int64",
                                     !contents->lacks_int64, "entries", entries, "kernels",
                                     image.kernels));
    return error->status == PT_OK;
}
