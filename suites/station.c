#include "station.h"

bool pt_station_open(pt_station *station, cl_device_id device, const pt_topology *topology,
                     const pt_options *options, pt_error *error)
{
    cl_int code = CL_SUCCESS;
    *station = (pt_station){.topology = topology};
    station->context = clCreateContext(NULL, 1, &device, NULL, NULL, &code);
    if (!pt_cl_ok(error, code, "clCreateContext"))
        return false;
    station->queue = clCreateCommandQueue(station->context, device, 0, &code);
    if (!pt_cl_ok(error, code, "clCreateCommandQueue"))
        return false;
    const pt_status status = pt_create(station->context, device, options, &station->engine);
    if (status != PT_OK)
        return pt_fail(error, status, "%s", pt_message(station->engine));
    if (station->engine->device.has_timer)
        station->timed_queue =
            clCreateCommandQueue(station->context, device, CL_QUEUE_PROFILING_ENABLE, NULL);
    return true;
}

void pt_station_close(pt_station *station)
{
    pt_destroy(station->engine);
    if (station->timed_queue)
        clReleaseCommandQueue(station->timed_queue);
    if (station->queue)
        clReleaseCommandQueue(station->queue);
    if (station->context)
        clReleaseContext(station->context);
    *station = (pt_station){0};
}

pt_launcher pt_station_launcher(const pt_station *station, const pt_stage *stage,
                                pt_workspace *workspace, pt_error *error)
{
    return (pt_launcher){
        station->context, station->queue, true,          &station->engine->device.limits,
        workspace,        .error = error, .stage = stage};
}
