#include "image.h"

#include "file.h"

#include "source.h"
#include "text.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char pt_image_steps[] =
    "the device has no compiler, so it needs an image:\n"
    "  1. primtune export PRIMITIVE... --format fpga -o DIR\n"
    "  2. compile DIR/primtune.cl with a command from DIR/primtune.commands.txt\n"
    "  3. give the result with --image, or as pt_options.image";

pt_limits pt_image_limits(bool lacks_int64)
{
    return (pt_limits){.kind = PT_ACCELERATOR,
                       .cores = 1,
                       .max_group = 1,
                       .has_fp64 = !lacks_int64,
                       .lacks_int64 = lacks_int64};
}

pt_prefix pt_image_prefix(const char *source)
{
    pt_prefix prefix;
    snprintf(prefix.text, sizeof prefix.text, "k%010" PRIx64 "_",
             pt_hash(PT_HASH_SEED, source, strlen(source)) >> 24);
    return prefix;
}

bool pt_image_lacks(const pt_image *image, const char *what, pt_error *error)
{
    pt_text held = {0};
    for (const pt_image_entry *entry = image->entries; entry < image->entries + image->entry_count;
         entry++)
        pt_print(&held, "\n  %s: %s", pt_problem_describe(&entry->problem).text, entry->config);
    pt_fail(error, PT_REFUSED, "%s lacks %s; it holds:%s", image->path, what,
            held.data ? held.data : "");
    free(held.data);
    return false;
}

bool pt_image_find(const pt_image *image, const pt_setting *setting, pt_prefix *prefix,
                   pt_error *error)
{
    const pt_limits limits = pt_image_limits(image->lacks_int64);
    char *source = pt_stage_source(setting, &limits, error);
    if (!source)
        return false;
    *prefix = pt_image_prefix(source);
    free(source);
    for (size_t i = 0; i < image->kernel_count; i++)
        if (strncmp(image->kernels[i], prefix->text, strlen(prefix->text)) == 0)
            return true;
    return pt_image_lacks(image, "these kernels", error);
}

bool pt_image_holds(const pt_image *image, const pt_config *config)
{
    pt_error missing = {0};
    bool holds = true;
    for (const pt_setting *setting = config->stage;
         holds && setting < config->stage + config->count; setting++)
        holds =
            !setting->variant->source || pt_image_find(image, setting, &(pt_prefix){""}, &missing);
    pt_error_clear(&missing);
    return holds;
}

static bool matches_manifest(const pt_image *image, cl_program program, pt_error *error)
{
    for (size_t i = 0; i < image->kernel_count; i++) {
        cl_int code = CL_SUCCESS;
        cl_kernel kernel = clCreateKernel(program, image->kernels[i], &code);
        if (code == CL_INVALID_KERNEL_NAME)
            return pt_fail(error, PT_INVALID,
                           "it does not match its manifest, whose kernel %s it lacks; compile the "
                           ".cl file that was exported with the manifest",
                           image->kernels[i]);
        if (!pt_cl_ok(error, code, "clCreateKernel"))
            return false;
        clReleaseKernel(kernel);
    }
    return true;
}

cl_program pt_image_load(const pt_image *image, cl_context context, cl_device_id device,
                         pt_error *error)
{
    size_t size = 0;
    char *binary = pt_read_file(image->path, (size_t)1 << 31, &size, error);
    if (!binary)
        return NULL;
    cl_int code = CL_SUCCESS;
    cl_program program = clCreateProgramWithBinary(
        context, 1, &device, &size, &(const unsigned char *){(unsigned char *)binary}, NULL, &code);
    free(binary);
    if (program)
        code = clBuildProgram(program, 1, &device, "", NULL, NULL);
    if (code == CL_INVALID_BINARY || code == CL_INVALID_VALUE || code == CL_BUILD_PROGRAM_FAILURE)
        pt_fail(error, PT_INVALID,
                "the device does not take it: it is damaged, or was compiled for another board");
    if (pt_cl_ok(error, code, "loading it") && matches_manifest(image, program, error))
        return program;
    if (program)
        clReleaseProgram(program);
    pt_blame(error, "%s", image->path);
    return NULL;
}
