#include "evict.h"

#include <stdlib.h>
#include <string.h>

/* No cache replaces lines in strict order, so it takes several times its size to clear one. */
enum { TIMES_OVER = 4, LINE_BYTES = 64, UNKNOWN_CACHE_BYTES = 64 << 20 };

static void sweep(void *context, unsigned member, unsigned members)
{
    const pt_evictor *evictor = context;
    const size_t end = pt_team_share(evictor->host_bytes, member + 1, members);
    for (size_t i = pt_team_share(evictor->host_bytes, member, members); i < end; i += LINE_BYTES)
        (void)((volatile const char *)evictor->host)[i];
}

static size_t sweep_bytes(size_t cache_bytes)
{
    return TIMES_OVER * (cache_bytes ? cache_bytes : UNKNOWN_CACHE_BYTES);
}

static bool set_up(pt_evictor *evictor, const pt_station *station, pt_error *error)
{
    const pt_topology *topology = station->topology;
    const pt_limits *limits = &station->engine->device.limits;
    evictor->host_bytes =
        sweep_bytes(topology->last_cache_bytes + topology->l2_bytes * topology->threads);
    if (!(evictor->host = pt_allocated(error, malloc(evictor->host_bytes))))
        return false;
    memset(evictor->host, 1, evictor->host_bytes); /* pages never written would all be one page */
    evictor->team = pt_team_start(topology);
    if (limits->kind == PT_CPU)
        return true;
    /* Drivers report a GPU's first-level caches, or one slice of its last. */
    evictor->device_bytes =
        pt_min(sweep_bytes(pt_max(limits->last_cache_bytes, UNKNOWN_CACHE_BYTES)),
               limits->max_buffer_bytes);
    cl_int code = CL_SUCCESS;
    evictor->device =
        clCreateBuffer(station->context, CL_MEM_READ_WRITE, evictor->device_bytes, NULL, &code);
    return pt_cl_ok(error, code, "clCreateBuffer");
}

bool pt_evict(pt_evictor *evictor, const pt_station *station, pt_error *error)
{
    if (!evictor->team && !set_up(evictor, station, error))
        return false;
    pt_team_run(evictor->team, sweep, evictor);
    const size_t half = evictor->device_bytes / 2;
    return !half || (pt_cl_ok(error,
                              clEnqueueCopyBuffer(station->queue, evictor->device, evictor->device,
                                                  0, half, half, 0, NULL, NULL),
                              "clEnqueueCopyBuffer") &&
                     pt_cl_ok(error, clFinish(station->queue), "clFinish"));
}

void pt_evictor_release(pt_evictor *evictor)
{
    pt_team_stop(evictor->team);
    free(evictor->host);
    if (evictor->device)
        clReleaseMemObject(evictor->device);
}
