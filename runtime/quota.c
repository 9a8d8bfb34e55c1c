#include "quota.h"

#include "file.h"
#include "text.h"

#include <stdlib.h>
#include <string.h>

static char *read_small_file(const char *folder, const char *name)
{
    pt_error ignored = {0};
    size_t size = 0;
    char *path = pt_format("%s/%s", folder, name);
    char *text = path ? pt_read_file(path, 1 << 16, &size, &ignored) : NULL;
    pt_error_clear(&ignored);
    free(path);
    return text;
}

/* Number `index` in the file, or 0 for a missing file, "max" and -1. */
static size_t read_number(const char *folder, const char *name, int index)
{
    char *text = read_small_file(folder, name);
    char *next = text;
    long long number = 0;
    for (int i = 0; text && i <= index; i++)
        number = strtoll(next, &next, 10);
    free(text);
    return number > 0 ? (size_t)number : 0;
}

static size_t tighter(size_t a, size_t b)
{
    return a && (!b || a < b) ? a : b;
}

static size_t cores_of(size_t quota, size_t period)
{
    return period ? (quota + period - 1) / period : 0;
}

/* Every group above this process's own limits it too. */
static void read_groups(pt_quota *quota, const char *root, const char *controllers, char *group)
{
    for (char *cut = group + strlen(group); cut; cut = strrchr(group, '/')) {
        *cut = '\0';
        char *folder = pt_format("%s/sys/fs/cgroup/%s%s", root, controllers, group);
        if (!folder)
            return;
        const size_t cores =
            tighter(cores_of(read_number(folder, "cpu.max", 0), read_number(folder, "cpu.max", 1)),
                    cores_of(read_number(folder, "cpu.cfs_quota_us", 0),
                             read_number(folder, "cpu.cfs_period_us", 0)));
        const size_t memory = tighter(read_number(folder, "memory.max", 0),
                                      read_number(folder, "memory.limit_in_bytes", 0));
        quota->cores = (unsigned)tighter(quota->cores, cores);
        quota->memory_bytes = tighter(quota->memory_bytes, memory);
        free(folder);
    }
}

pt_quota pt_read_quota(const char *root)
{
    pt_quota quota = {0};
    char *lines = read_small_file(root, "proc/self/cgroup");
    char *rest = NULL;
    for (char *line = lines ? strtok_r(lines, "\n", &rest) : NULL; line;
         line = strtok_r(NULL, "\n", &rest)) {
        char *controllers = strchr(line, ':'); /* "number:controllers:group" */
        char *group = controllers ? strchr(++controllers, ':') : NULL;
        if (!group)
            continue;
        *group++ = '\0';
        if (!*controllers || strstr(controllers, "cpu") || strstr(controllers, "memory"))
            read_groups(&quota, root, controllers, group);
    }
    free(lines);
    return quota;
}
