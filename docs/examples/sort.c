/* Sorts five numbers on the first OpenCL device. */
#include <primtune.h>

#include <stdio.h>

int main(void)
{
    cl_platform_id platforms[16];
    cl_uint platform_count = 0;
    cl_device_id device = NULL;
    clGetPlatformIDs(16, platforms, &platform_count);
    for (cl_uint i = 0; i < platform_count && i < 16 && !device; i++)
        clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    float keys[] = {2.5F, -1, 8, 0, 3};
    const pt_buffer data = {clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof keys, keys, NULL),
                            0};

    pt_engine *pt = NULL;
    pt_status status = pt_create(context, device, NULL, &pt);
    if (status == PT_OK)
        status = pt_sort(
            pt, queue, &(pt_sort_args){.type = PT_F32, .count = 5, .in = data, .out = data}, NULL);
    if (status == PT_OK) {
        clEnqueueReadBuffer(queue, data.buffer, CL_TRUE, 0, sizeof keys, keys, 0, NULL, NULL);
        printf("%g %g %g %g %g\n", keys[0], keys[1], keys[2], keys[3], keys[4]);
    } else {
        fprintf(stderr, "%s\n", pt_message(pt));
    }

    pt_destroy(pt);
    clReleaseMemObject(data.buffer);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
    return status != PT_OK;
}
