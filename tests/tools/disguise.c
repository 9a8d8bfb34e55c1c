/* Preloaded by tests, it makes the device at hand seem another. $DISGUISE_AS is one of:
 *
 *   gpu     it says that it is a GPU
 *   nvidia  it claims inline PTX, which it does not have
 *   dying   after one process has opened it, no other can
 */
#include <CL/cl.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define REAL(function) ((__typeof__(&(function)))dlsym(RTLD_NEXT, #function))

static bool is(const char *disguise)
{
    const char *worn = getenv("DISGUISE_AS");
    return worn && strcmp(worn, disguise) == 0;
}

static cl_int answer(const void *answer, size_t size, void *value, size_t *size_out)
{
    if (value)
        memcpy(value, answer, size);
    if (size_out)
        *size_out = size;
    return CL_SUCCESS;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info what, size_t size, void *value,
                       size_t *size_out)
{
    static const char claim[] = "cl_nv_compiler_options";
    if (what == CL_DEVICE_TYPE && is("gpu"))
        return answer(&(cl_device_type){CL_DEVICE_TYPE_GPU}, sizeof(cl_device_type), value,
                      size_out);
    if (what == CL_DEVICE_EXTENSIONS && is("nvidia"))
        return answer(claim, sizeof claim, value, size_out);
    return REAL(clGetDeviceInfo)(device, what, size, value, size_out);
}

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device,
                                      cl_command_queue_properties properties, cl_int *code)
{
    static bool has_opened;
    if (is("dying") && !has_opened && close(open("opened", O_CREAT | O_EXCL, 0600)) != 0) {
        *code = CL_DEVICE_NOT_AVAILABLE;
        return NULL;
    }
    has_opened = true;
    return REAL(clCreateCommandQueue)(context, device, properties, code);
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
