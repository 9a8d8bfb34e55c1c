/* An open device for a group of tests: a CPU if there is one. */
#ifndef PT_FIXTURE_H
#define PT_FIXTURE_H

#include "testing.h"

#include "discover.h"
#include "station.h"

static pt_topology topology;
static pt_station station;

static inline int open_station(void **state)
{
    pt_error error = {0};
    pt_device_list list;
    assert_worked(pt_discover(&list, &error) && list.count > 0, &error);
    size_t chosen = 0;
    for (size_t i = list.count; i-- > 0;)
        chosen = list.devices[i].limits.kind == PT_CPU ? i : chosen;
    assert_worked(pt_topology_load(&topology, false, &error) &&
                      pt_station_open(&station, list.devices[chosen].id, &topology,
                                      &(pt_options){.profile = ""}, &error),
                  &error);
    pt_device_list_release(&list);
    return 0;
}

static inline int close_station(void **state)
{
    pt_station_close(&station);
    pt_topology_release(&topology);
    return 0;
}

/* `data` may be NULL. */
static inline cl_mem new_buffer(const void *data, size_t bytes)
{
    cl_mem buffer =
        clCreateBuffer(station.context, data ? CL_MEM_COPY_HOST_PTR : 0, bytes, (void *)data, NULL);
    assert_non_null(buffer);
    return buffer;
}

static inline void read_buffer(cl_mem buffer, size_t first_byte, void *to, size_t bytes)
{
    assert_int_equal(
        clEnqueueReadBuffer(station.queue, buffer, CL_TRUE, first_byte, bytes, to, 0, NULL, NULL),
        CL_SUCCESS);
}

/* A buffer of `count` elements that are all the same. */
static inline cl_mem filled_buffer(const void *element, size_t size, size_t count)
{
    cl_mem buffer = new_buffer(NULL, size * count);
    assert_int_equal(
        clEnqueueFillBuffer(station.queue, buffer, element, size, 0, size * count, 0, NULL, NULL),
        CL_SUCCESS);
    assert_int_equal(clFinish(station.queue), CL_SUCCESS);
    return buffer;
}

static inline void assert_ok(pt_engine *engine, pt_status status)
{
    if (status != PT_OK)
        fail_msg("%s", pt_message(engine));
}

#endif
