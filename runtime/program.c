#include "program.h"

#include "cache.h"
#include "source.h"
#include "text.h"

#include <stdlib.h>
#include <string.h>

struct pt_program_entry {
    struct pt_program_entry *next;
    char *source;
    cl_program program;
    pt_error failure;
};

/* Some compilers print their warnings, and the library must not. Khronos sub-groups are declared
 * only in later versions of the language. */
static const char *build_options(const pt_device *device, const char *source)
{
    if (!strstr(source, "BACKEND_KHRONOS 1"))
        return "-cl-std=CL1.2 -w";
    return strncmp(device->version, "OpenCL 2", 8) == 0 ? "-cl-std=CL2.0 -w" : "-cl-std=CL3.0 -w";
}

static void fail_with_log(cl_program program, const pt_device *device, cl_int code, pt_error *error)
{
    size_t size = 0;
    clGetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = pt_calloc(error, size + 1, 1);
    if (!log)
        return;
    clGetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    const bool silent = !log[strspn(log, " \n")];
    pt_fail(error, PT_BUILD_FAILED, "the build failed (%d)%s%s", code, silent ? "" : ":\n",
            !silent ? log
            : device->limits.vendor == PT_NVIDIA
                ? " with an empty log: is libnvidia-nvvm installed?"
                : " with an empty log");
    free(log);
}

static cl_program from_source(const pt_programs *programs, const char *source, pt_error *error)
{
    const pt_device *device = programs->device;
    cl_int code = CL_SUCCESS;
    cl_program program = clCreateProgramWithSource(programs->context, 1, &source, NULL, &code);
    if (!pt_cl_ok(error, code, "clCreateProgramWithSource"))
        return NULL;
    code = clBuildProgram(program, 1, &device->id, build_options(device, source), NULL, NULL);
    if (code == CL_SUCCESS)
        return program;
    if (code == CL_OUT_OF_HOST_MEMORY || code == CL_OUT_OF_RESOURCES ||
        code == CL_COMPILER_NOT_AVAILABLE)
        pt_cl_ok(error, code, "clBuildProgram");
    fail_with_log(program, device, code, error);
    clReleaseProgram(program);
    return NULL;
}

static cl_program from_cache(const pt_programs *programs, const char *key, const char *options)
{
    const cl_device_id *id = &programs->device->id;
    size_t size = 0;
    unsigned char *binary = pt_cache_load(programs->cache_folder, key, &size);
    cl_program program =
        binary ? clCreateProgramWithBinary(programs->context, 1, id, &size,
                                           &(const unsigned char *){binary}, NULL, NULL)
               : NULL;
    free(binary);
    if (program && clBuildProgram(program, 1, id, options, NULL, NULL) != CL_SUCCESS) {
        clReleaseProgram(program);
        return NULL;
    }
    return program;
}

/* A program has a slot for each device of its context. */
static void to_cache(const pt_programs *programs, const char *key, cl_program program)
{
    enum { MOST_DEVICES = 64 };
    cl_device_id ids[MOST_DEVICES] = {0};
    size_t sizes[MOST_DEVICES] = {0};
    unsigned char *binaries[MOST_DEVICES] = {0};
    size_t bytes = 0;
    if (clGetProgramInfo(program, CL_PROGRAM_DEVICES, sizeof ids, ids, &bytes) != CL_SUCCESS)
        return;
    const size_t count = bytes / sizeof(cl_device_id);
    bool ok = clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, count * sizeof *sizes, sizes,
                               NULL) == CL_SUCCESS;
    for (size_t i = 0; ok && i < count; i++)
        ok = (binaries[i] = malloc(sizes[i] + 1)) != NULL;
    ok = ok && clGetProgramInfo(program, CL_PROGRAM_BINARIES, count * sizeof *binaries, binaries,
                                NULL) == CL_SUCCESS;
    for (size_t i = 0; i < count; i++) {
        if (ok && ids[i] == programs->device->id && sizes[i] > 0)
            pt_cache_store(programs->cache_folder, key, binaries[i], sizes[i]);
        free(binaries[i]);
    }
}

static cl_program build(const pt_programs *programs, const char *source, pt_error *error)
{
    if (!programs->cache_folder)
        return from_source(programs, source, error);
    const pt_device *device = programs->device;
    const char *options = build_options(device, source);
    char *key =
        pt_allocated(error, pt_format("%s\n%s\n%s\n%s\n%s\n%s", device->platform, device->name,
                                      device->version, device->driver, options, source));
    cl_program program = key ? from_cache(programs, key, options) : NULL;
    if (key && !program && (program = from_source(programs, source, error)))
        to_cache(programs, key, program);
    free(key);
    return program;
}

size_t pt_kernel_group_limit(cl_kernel kernel, const pt_device *device)
{
    size_t allowed = device->limits.max_group;
    /* NVIDIA answers 256 for every kernel, and fits its registers to the required size anyway. */
    if (device->limits.vendor != PT_NVIDIA)
        clGetKernelWorkGroupInfo(kernel, device->id, CL_KERNEL_WORK_GROUP_SIZE, sizeof allowed,
                                 &allowed, NULL);
    return pt_min(allowed, device->limits.max_group);
}

static void check_kernel(cl_kernel kernel, const pt_device *device, pt_error *error)
{
    size_t needed[3] = {0};
    const size_t allowed = pt_kernel_group_limit(kernel, device);
    cl_ulong local_bytes = 0;
    cl_device_id id = device->id;
    clGetKernelWorkGroupInfo(kernel, id, CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof needed, needed,
                             NULL);
    clGetKernelWorkGroupInfo(kernel, id, CL_KERNEL_LOCAL_MEM_SIZE, sizeof local_bytes, &local_bytes,
                             NULL);
    if (needed[0] > allowed)
        pt_fail(error, PT_REFUSED, "the device runs this kernel in work-groups of at most %zu",
                allowed);
    if (local_bytes > device->limits.local_bytes)
        pt_fail(error, PT_REFUSED, "a kernel needs %zu bytes of local memory; the device has %zu",
                (size_t)local_bytes, device->limits.local_bytes);
}

/* Found here, a misfit can still make way for another config: nothing is enqueued yet. */
static bool fits(cl_program program, const pt_device *device, pt_error *error)
{
    cl_uint count = 0;
    if (!pt_cl_ok(error, clCreateKernelsInProgram(program, 0, NULL, &count),
                  "clCreateKernelsInProgram"))
        return false;
    cl_kernel *kernels = pt_calloc(error, count, sizeof(cl_kernel));
    if (kernels && pt_cl_ok(error, clCreateKernelsInProgram(program, count, kernels, NULL),
                            "clCreateKernelsInProgram")) {
        for (cl_uint i = 0; i < count; i++) {
            check_kernel(kernels[i], device, error);
            clReleaseKernel(kernels[i]);
        }
    }
    free(kernels);
    return error->status == PT_OK;
}

static void release_entry(struct pt_program_entry *entry)
{
    if (entry->program)
        clReleaseProgram(entry->program);
    pt_error_clear(&entry->failure);
    free(entry->source);
    free(entry);
}

cl_program pt_get_program(pt_programs *programs, const char *source, pt_error *error)
{
    struct pt_program_entry *entry = programs->entries;
    while (entry && strcmp(entry->source, source) != 0)
        entry = entry->next;
    const bool is_new = !entry;
    if (is_new) {
        if (!(entry = pt_calloc(error, 1, sizeof *entry)))
            return NULL;
        entry->source = pt_allocated(&entry->failure, strdup(source));
        if (entry->source && (entry->program = build(programs, source, &entry->failure)))
            fits(entry->program, programs->device, &entry->failure);
    }
    const pt_status status = entry->failure.status;
    if (status != PT_OK)
        pt_fail(error, status, "%s", pt_error_text(&entry->failure));
    if (status == PT_DEVICE_ERROR || status == PT_NO_MEMORY) { /* these may pass */
        release_entry(entry);
        return NULL;
    }
    if (is_new) {
        entry->next = programs->entries;
        programs->entries = entry;
    }
    return status == PT_OK ? entry->program : NULL;
}

bool pt_build_stage(pt_programs *programs, const pt_setting *setting, const pt_limits *limits,
                    pt_stage *stage, pt_error *error)
{
    *stage = (pt_stage){setting->variant, .problem = setting->problem};
    memcpy(stage->value, setting->value, sizeof stage->value);
    if (!setting->variant->source)
        return true;
    if (programs->image) {
        stage->program = programs->loaded_image;
        return pt_image_find(programs->image, setting, &stage->prefix, error);
    }
    char *source = pt_stage_source(setting, limits, error);
    stage->program = source ? pt_get_program(programs, source, error) : NULL;
    free(source);
    return stage->program;
}

void pt_programs_release(pt_programs *programs)
{
    if (programs->loaded_image)
        clReleaseProgram(programs->loaded_image);
    programs->loaded_image = NULL;
    while (programs->entries) {
        struct pt_program_entry *entry = programs->entries;
        programs->entries = entry->next;
        release_entry(entry);
    }
}
