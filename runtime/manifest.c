#include "manifest.h"

#include "text.h"

#include <stdlib.h>
#include <string.h>

const pt_format_id pt_manifest_format = {"primtune-image", 1};

char *pt_manifest_path(const char *image_path)
{
    const char *dot = strrchr(image_path, '.');
    const size_t stem = dot && !strchr(dot, '/') ? (size_t)(dot - image_path) : strlen(image_path);
    return pt_format("%.*s.manifest.json", (int)stem, image_path);
}

static bool read_lists(pt_image *image, const json_t *manifest, pt_error *error)
{
    const json_t *entry_list = json_object_get(manifest, "entries");
    const json_t *kernel_list = json_object_get(manifest, "kernels");
    pt_image_entry *entries = pt_calloc(error, json_array_size(entry_list), sizeof *entries);
    const char **kernels = pt_calloc(error, json_array_size(kernel_list), sizeof *kernels);
    image->entries = entries;
    image->kernels = kernels;
    if (!entries || !kernels)
        return false;
    for (; image->kernel_count < json_array_size(kernel_list); image->kernel_count++)
        if (!(kernels[image->kernel_count] =
                  json_string_value(json_array_get(kernel_list, image->kernel_count))))
            return pt_fail(error, PT_INVALID, "\"kernels\" must be names");
    for (size_t i = 0; i < json_array_size(entry_list); image->entry_count = ++i) {
        const json_t *entry = json_array_get(entry_list, i);
        if (!(entries[i].config = json_string_value(json_object_get(entry, "config"))))
            return pt_fail(error, PT_INVALID, "entries[%zu] has no \"config\"", i);
        if (!pt_problem_from_json(&entries[i].problem, entry, error))
            return pt_blame(error, "entries[%zu]", i);
    }
    return image->entry_count > 0 || pt_fail(error, PT_INVALID, "it has no \"entries\"");
}

static bool is_of_this_version(const pt_image *image, pt_error *error)
{
    const pt_limits limits = pt_image_limits(image->lacks_int64);
    for (const pt_image_entry *entry = image->entries; entry < image->entries + image->entry_count;
         entry++) {
        pt_config config;
        if (!pt_config_parse(&config, entry->config, &limits, &entry->problem, error))
            return false;
        if (!pt_image_holds(image, &config))
            return pt_fail(error, PT_INVALID,
                           "its kernels for %s are not this primtune's; use the version that "
                           "exported it, or export and compile again",
                           entry->config);
    }
    return true;
}

bool pt_manifest_read(pt_tuning *tuning, const char *image_path, pt_error *error)
{
    pt_image *image = &tuning->image;
    char *path = pt_allocated(error, pt_manifest_path(image_path));
    image->path = pt_allocated(error, strdup(image_path));
    json_t *manifest = tuning->manifest =
        path && image->path ? pt_read_document(path, pt_manifest_format, error) : NULL;
    image->lacks_int64 = json_is_false(json_object_get(manifest, "int64"));
    if (!manifest)
        pt_blame(error, "the manifest of %s", image_path);
    else if (!read_lists(image, manifest, error) || !is_of_this_version(image, error))
        pt_blame(error, "%s", path);
    free(path);
    return error->status == PT_OK;
}
