/* An export's answers to tuning.h, from libc alone. */
#include "quota.h"
#include "tuning.h"

#include <sched.h>
#include <unistd.h>

extern const pt_tuning pt_exported_tuning;

bool pt_host_tuning(pt_tuning *tuning, const char *path, const char *image_path, pt_error *error)
{
    *tuning = pt_exported_tuning;
    return ((!path || !*path) && (!image_path || !*image_path)) ||
           pt_fail(error, PT_INVALID, "an export reads no profile and no image");
}

void pt_tuning_release(pt_tuning *tuning)
{
}

bool pt_host_describe(pt_device *device, pt_error *error)
{
    pt_limits *limits = &device->limits;
    const unsigned quota = pt_read_quota("").cores;
    limits->cores = quota ? (unsigned)pt_min(limits->cores, quota) : limits->cores;
#ifdef __GLIBC__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        limits->cores = (unsigned)pt_min(limits->cores, (size_t)CPU_COUNT(&allowed));
    const long l1 = sysconf(_SC_LEVEL1_DCACHE_SIZE);
    const long l2 = sysconf(_SC_LEVEL2_CACHE_SIZE);
    limits->l1_bytes = l1 > 0 ? (size_t)l1 : 0;
    limits->l2_bytes = l2 > 0 ? (size_t)l2 : 0;
#endif
    return true;
}
