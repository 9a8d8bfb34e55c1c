/* The library's answers to tuning.h. */
#include "manifest.h"
#include "topology.h"

#include <stdlib.h>

bool pt_host_tuning(pt_tuning *tuning, const char *path, const char *image_path, pt_error *error)
{
    path = path ? path : getenv("PRIMTUNE_PROFILE");
    return (!path || !*path || pt_tuning_adopt(tuning, pt_profile_read(path, error), error)) &&
           (!image_path || !*image_path || pt_manifest_read(tuning, image_path, error));
}

void pt_tuning_release(pt_tuning *tuning)
{
    free((void *)tuning->entries);
    free((void *)tuning->image.entries);
    free((void *)tuning->image.kernels);
    free((void *)tuning->image.path);
    json_decref(tuning->document);
    json_decref(tuning->manifest);
    *tuning = (pt_tuning){0};
}

bool pt_host_describe(pt_device *device, pt_error *error)
{
    pt_topology topology;
    if (pt_topology_load(&topology, false, error))
        pt_device_apply_topology(device, &topology);
    pt_topology_release(&topology);
    return error->status == PT_OK;
}
