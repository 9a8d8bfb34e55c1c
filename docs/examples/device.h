/* What the examples share: the first OpenCL device, with a context and a queue. */
#ifndef EXAMPLE_DEVICE_H
#define EXAMPLE_DEVICE_H

#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct device {
    cl_device_id id;
    cl_context context;
    cl_command_queue queue;
} device;

static inline device open_device(void)
{
    cl_platform_id platforms[16];
    cl_uint count = 0;
    device d = {NULL, NULL, NULL};
    clGetPlatformIDs(16, platforms, &count);
    for (cl_uint i = 0; i < count && i < 16 && !d.id; i++)
        clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, 1, &d.id, NULL);
    if (!d.id) {
        fputs("there is no OpenCL device\n", stderr);
        exit(1);
    }
    d.context = clCreateContext(NULL, 1, &d.id, NULL, NULL, NULL);
    d.queue = clCreateCommandQueue(d.context, d.id, 0, NULL);
    return d;
}

static inline cl_mem upload(const device *d, void *data, size_t bytes)
{
    return clCreateBuffer(d->context, CL_MEM_COPY_HOST_PTR, bytes, data, NULL);
}

static inline void download(const device *d, cl_mem buffer, void *data, size_t bytes)
{
    clEnqueueReadBuffer(d->queue, buffer, CL_TRUE, 0, bytes, data, 0, NULL, NULL);
}

#endif
