#include "device.h"

#include "launcher.h"
#include "text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Queries of extensions that older headers lack. */
enum {
    PCI_BUS_ID_NV = 0x4008,
    PCI_SLOT_ID_NV = 0x4009,
    PCI_DOMAIN_ID_NV = 0x400a,
    TOPOLOGY_AMD = 0x4037,
    WAVEFRONT_WIDTH_AMD = 0x4043,
    SUB_GROUP_SIZES_INTEL = 0x4108,
    PCI_BUS_INFO_KHR = 0x410f,
};

const char *const pt_kind_names[] = {"cpu", "gpu", "accelerator"};
const char *const pt_backend_names[] = {"local", "khronos", "ptx"};

static bool query(cl_device_id id, cl_device_info what, size_t size, void *value)
{
    return clGetDeviceInfo(id, what, size, value, NULL) == CL_SUCCESS;
}

/* A query that the device does not know gives 0. */
static cl_uint query_uint(cl_device_id id, cl_device_info what)
{
    cl_uint value = 0;
    return query(id, what, sizeof value, &value) ? value : 0;
}

static cl_ulong query_ulong(cl_device_id id, cl_device_info what)
{
    cl_ulong value = 0;
    return query(id, what, sizeof value, &value) ? value : 0;
}

static size_t query_size(cl_device_id id, cl_device_info what)
{
    size_t value = 0;
    return query(id, what, sizeof value, &value) ? value : 0;
}

static char *query_text(cl_device_id id, cl_device_info what, pt_error *error)
{
    size_t size = 0;
    if (!pt_cl_ok(error, clGetDeviceInfo(id, what, 0, NULL, &size), "clGetDeviceInfo"))
        return NULL;
    char *text = pt_calloc(error, size + 1, 1);
    if (text && pt_cl_ok(error, clGetDeviceInfo(id, what, size, text, NULL), "clGetDeviceInfo"))
        return text;
    free(text);
    return NULL;
}

/* Names end up in tables and JSON. Drivers pad them with spaces, in no stated encoding. */
static void set_name(char *name, const char *text)
{
    snprintf(name, PT_NAME_SIZE, "%s", text + strspn(text, " "));
    for (char *c = name; *c; c++)
        if (*c < ' ' || *c > '~')
            *c = '?';
    for (size_t end = strlen(name); end > 0 && name[end - 1] == ' ';)
        name[--end] = '\0';
}

static bool query_name(cl_device_id id, cl_device_info what, char *name, pt_error *error)
{
    char *text = query_text(id, what, error);
    if (!text)
        return false;
    set_name(name, text);
    free(text);
    return true;
}

static bool has_word(const char *words, const char *word)
{
    const size_t length = strlen(word);
    for (const char *at = words; (at = strstr(at, word)); at += length)
        if ((at == words || at[-1] == ' ') && (at[length] == ' ' || !at[length]))
            return true;
    return false;
}

/* Kernels need the sub-group size when they are built. So Khronos sub-groups are used only where
 * that size can be required, or is fixed by the hardware. */
static void find_subgroups(pt_device *device, const char *extensions)
{
    if (has_word(extensions, "cl_nv_compiler_options")) {
        device->advertised_backend = PT_BACKEND_PTX;
        device->advertised_lanes = 32;
        return;
    }
    if (!has_word(extensions, "cl_khr_subgroup_shuffle") ||
        !has_word(extensions, "cl_khr_subgroup_ballot"))
        return;
    size_t sizes[16] = {0};
    if (has_word(extensions, "cl_intel_required_subgroup_size"))
        query(device->id, SUB_GROUP_SIZES_INTEL, sizeof sizes, sizes);
    else if (has_word(extensions, "cl_amd_device_attribute_query"))
        sizes[0] = query_uint(device->id, WAVEFRONT_WIDTH_AMD);
    for (size_t i = 0; i < PT_LENGTH(sizes); i++)
        if (sizes[i] >= 4 && sizes[i] <= pt_min(64, device->limits.max_group) &&
            (sizes[i] & (sizes[i] - 1)) == 0)
            device->advertised_lanes |= (unsigned)sizes[i];
    if (device->advertised_lanes)
        device->advertised_backend = PT_BACKEND_KHRONOS;
}

static pt_pci_address find_pci(cl_device_id id, const char *extensions)
{
    cl_uint khr[4];
    cl_uchar amd[24];
    if (has_word(extensions, "cl_khr_pci_bus_info") && query(id, PCI_BUS_INFO_KHR, sizeof khr, khr))
        return (pt_pci_address){true, khr[0], khr[1], khr[2], khr[3]};
    if (has_word(extensions, "cl_nv_device_attribute_query")) {
        const cl_uint slot = query_uint(id, PCI_SLOT_ID_NV);
        return (pt_pci_address){true, query_uint(id, PCI_DOMAIN_ID_NV),
                                query_uint(id, PCI_BUS_ID_NV), slot >> 3, slot & 7};
    }
    if (has_word(extensions, "cl_amd_device_attribute_query") &&
        query(id, TOPOLOGY_AMD, sizeof amd, amd))
        return (pt_pci_address){true, 0, amd[21], amd[22], amd[23]};
    return (pt_pci_address){0};
}

/* One that every device must answer. */
static size_t query_needed(cl_device_id id, cl_device_info what, size_t size, pt_error *error)
{
    cl_ulong bytes = 0;
    pt_cl_ok(error, clGetDeviceInfo(id, what, size, &bytes, NULL), "clGetDeviceInfo");
    return pt_load_bits(&bytes, size, 0);
}

static pt_limits query_limits(cl_device_id id, pt_error *error)
{
    const size_t type = query_needed(id, CL_DEVICE_TYPE, sizeof(cl_device_type), error);
    const size_t vendor = query_needed(id, CL_DEVICE_VENDOR_ID, sizeof(cl_uint), error);
    size_t item_sizes[16] = {SIZE_MAX};
    query(id, CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof item_sizes, item_sizes);
    return (pt_limits){
        /* A simulator may claim to be all three. */
        .kind = type & CL_DEVICE_TYPE_CPU   ? PT_CPU
                : type & CL_DEVICE_TYPE_GPU ? PT_GPU
                                            : PT_ACCELERATOR,
        .vendor = vendor == 0x10de   ? PT_NVIDIA
                  : vendor == 0x1002 ? PT_AMD
                  : vendor == 0x8086 ? PT_INTEL
                                     : PT_OTHER_VENDOR,
        .cores = (unsigned)pt_max(
            query_needed(id, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof(cl_uint), error), 1),
        .max_group = pt_min(query_needed(id, CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof(size_t), error),
                            item_sizes[0]),
        .local_bytes = query_needed(id, CL_DEVICE_LOCAL_MEM_SIZE, sizeof(cl_ulong), error),
        .max_buffer_bytes = query_needed(id, CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof(cl_ulong), error),
        .memory_bytes = query_needed(id, CL_DEVICE_GLOBAL_MEM_SIZE, sizeof(cl_ulong), error),
        .vector_bytes = sizeof(cl_float) * query_uint(id, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT),
        .last_cache_bytes = query_ulong(id, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE),
    };
}

/* AMD's runtime emulates under the board's own name. */
static bool is_emulated(const pt_device *device)
{
    return device->limits.vendor == PT_OCLGRIND || strcasestr(device->name, "emulat") ||
           strcasestr(device->platform, "emulat") || strcasestr(device->name, "simulat") ||
           (strstr(device->platform, "Xilinx") && getenv("XCL_EMULATION_MODE"));
}

static void read_abilities(pt_device *device, const char *extensions, pt_error *error)
{
    char profile[PT_NAME_SIZE] = "";
    char *end = NULL;
    const unsigned long major = strtoul(device->version + strcspn(device->version, " "), &end, 10);
    const unsigned long minor = *end == '.' ? strtoul(end + 1, NULL, 10) : 0;
    query_name(device->id, CL_DEVICE_PROFILE, profile, error);
    device->limits.opencl_version = (unsigned)(100 * major + 10 * minor);
    device->limits.lacks_int64 = strcmp(profile, "EMBEDDED_PROFILE") == 0 &&
                                 !has_word(extensions, "cles_khr_int64") &&
                                 !has_word(extensions, "cl_khr_int64_base_atomics");
    device->has_compiler =
        query_needed(device->id, CL_DEVICE_COMPILER_AVAILABLE, sizeof(cl_bool), error);
    device->is_emulated = is_emulated(device);
}

bool pt_device_query(pt_device *device, cl_device_id id, pt_error *error)
{
    *device = (pt_device){.id = id};
    cl_platform_id platform = NULL;
    char platform_name[1024] = "";
    char *extensions = NULL;
    if (!pt_cl_ok(error, clGetDeviceInfo(id, CL_DEVICE_PLATFORM, sizeof(void *), &platform, NULL),
                  "clGetDeviceInfo") ||
        !pt_cl_ok(error,
                  clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof platform_name - 1,
                                    platform_name, NULL),
                  "clGetPlatformInfo") ||
        !query_name(id, CL_DEVICE_NAME, device->name, error) ||
        !query_name(id, CL_DRIVER_VERSION, device->driver, error) ||
        !query_name(id, CL_DEVICE_VERSION, device->version, error) ||
        !(extensions = query_text(id, CL_DEVICE_EXTENSIONS, error)))
        return false;
    set_name(device->platform, platform_name);
    device->limits = query_limits(id, error);
    if (strcmp(device->platform, "Oclgrind") == 0)
        device->limits.vendor = PT_OCLGRIND;
    device->limits.has_fp64 = has_word(extensions, "cl_khr_fp64");
    read_abilities(device, extensions, error);
    device->compute_units = device->limits.cores;
    device->shares_host_memory =
        device->limits.kind == PT_CPU || query_uint(id, CL_DEVICE_HOST_UNIFIED_MEMORY);
    device->has_timer = query_size(id, CL_DEVICE_PROFILING_TIMER_RESOLUTION) > 0;
    device->pci = find_pci(id, extensions);
    find_subgroups(device, extensions);
    free(extensions);
    return error->status == PT_OK;
}
