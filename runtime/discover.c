#include "discover.h"

#include "launcher.h"
#include "text.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MOST_PLATFORMS = 64, MOST_DEVICES = 256 };

static bool add_platform(pt_device_list *list, cl_platform_id platform, pt_text *notes,
                         pt_error *error)
{
    char name[1024] = "without a name";
    clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof name - 1, name, NULL);
    cl_device_id ids[MOST_DEVICES];
    cl_uint count = 0;
    pt_error trouble = {0};
    const cl_int code = clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MOST_DEVICES, ids, &count);
    if (code == CL_DEVICE_NOT_FOUND || (code == CL_SUCCESS && count == 0))
        pt_fail(&trouble, PT_DEVICE_ERROR, "it has no device%s",
                strstr(name, "Portable Computing")
                    ? " (PoCL lists none if it cannot write its cache: set POCL_CACHE_DIR)"
                    : "");
    pt_cl_ok(&trouble, code, "clGetDeviceIDs");
    for (size_t i = 0; trouble.status == PT_OK && i < pt_min(count, MOST_DEVICES); i++) {
        pt_device *grown = realloc(list->devices, (list->count + 1) * sizeof *grown);
        if (!pt_allocated(error, grown))
            return false;
        list->devices = grown;
        list->count += pt_device_query(&grown[list->count], ids[i], &trouble);
    }
    if (trouble.status != PT_OK)
        pt_print(notes, "skipped platform %s: %s\n", name, pt_error_text(&trouble));
    pt_error_clear(&trouble);
    return true;
}

/* Containers often have NVIDIA's library without the file that registers it. */
static void hint_at_nvidia(const pt_device_list *list, pt_text *notes)
{
    for (size_t i = 0; i < list->count; i++)
        if (list->devices[i].limits.vendor == PT_NVIDIA)
            return;
    pt_text folders = {0};
    const char *library_path = getenv("LD_LIBRARY_PATH");
    pt_print(&folders, "%s:/usr/local/nvidia/lib64:/usr/lib/*-linux-gnu:/usr/lib64:/usr/lib",
             library_path ? library_path : "");
    char *all = pt_take(&folders);
    char *rest = NULL;
    bool found = false;
    for (char *folder = all ? strtok_r(all, ":", &rest) : NULL; folder && !found;
         folder = strtok_r(NULL, ":", &rest)) {
        char *pattern = pt_format("%s/libnvidia-opencl.so.1", folder);
        glob_t paths = {0};
        found = pattern && glob(pattern, 0, NULL, &paths) == 0;
        const char *vendors = getenv("OCL_ICD_VENDORS");
        if (found && !(vendors && strstr(vendors, "libnvidia-opencl")))
            pt_print(notes,
                     "NVIDIA's OpenCL library is present but gives no device. To register it:\n"
                     "  export OCL_ICD_VENDORS=%s\n",
                     paths.gl_pathv[0]);
        globfree(&paths);
        free(pattern);
    }
    free(all);
}

bool pt_discover(pt_device_list *list, pt_error *error)
{
    *list = (pt_device_list){0};
    pt_text notes = {0};
    cl_platform_id platforms[MOST_PLATFORMS];
    cl_uint count = 0;
    if (clGetPlatformIDs(MOST_PLATFORMS, platforms, &count) != CL_SUCCESS)
        count = 0;
    bool ok = true;
    for (size_t i = 0; ok && i < pt_min(count, MOST_PLATFORMS); i++)
        ok = add_platform(list, platforms[i], &notes, error);
    hint_at_nvidia(list, &notes);
    list->notes = pt_allocated(error, pt_take(&notes));
    return ok && list->notes;
}

void pt_device_list_release(pt_device_list *list)
{
    free(list->devices);
    free(list->notes);
    *list = (pt_device_list){0};
}

static bool contains(const char *text, const char *part)
{
    for (; *text; text++)
        if (strncasecmp(text, part, strlen(part)) == 0)
            return true;
    return false;
}

bool pt_device_matches(const pt_device_list *list, size_t index, const char *selector)
{
    const pt_device *device = &list->devices[index];
    char *end = NULL;
    const unsigned long number = strtoul(selector, &end, 10);
    if (*selector && !*end && strlen(selector) < 3) /* "4090" is part of a name */
        return number == index;
    for (unsigned kind = 0; kind < PT_LENGTH(pt_kind_names); kind++)
        if (strcasecmp(selector, pt_kind_names[kind]) == 0)
            return device->limits.kind == kind;
    return *selector && (contains(device->name, selector) || contains(device->platform, selector) ||
                         contains(device->version, selector));
}

char *pt_device_choices(const pt_device_list *list)
{
    pt_text text = {0};
    for (size_t i = 0; i < list->count; i++)
        pt_print(&text, "\n  %zu  %s  %s (%s)", i, pt_kind_names[list->devices[i].limits.kind],
                 list->devices[i].name, list->devices[i].platform);
    return pt_take(&text);
}
