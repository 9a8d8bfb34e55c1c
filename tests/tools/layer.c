/* An OpenCL layer for the tests: name it in $OPENCL_LAYERS. It counts, fails a call on request, and
 * heeds these variables:
 *
 *   LAYER_LAUNCH_US   every launch takes this much longer
 *   LAYER_FPGA        the device is an OpenCL 1.0 accelerator of the embedded profile, without a
 *                     compiler, that takes one image. If "narrow", it has no 64-bit numbers either
 */
#include "layer.h"

#include <CL/cl_layer.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

layer_counts layer_state;

static const cl_icd_dispatch *next;
static cl_icd_dispatch own;
static const char *fpga;

static bool fails(void)
{
    return ++layer_state.calls == layer_state.failing_call;
}

static void *refuse(cl_int *out, cl_int code)
{
    if (out)
        *out = code;
    return NULL;
}

static void *counted(void *handle, atomic_long *kind)
{
    layer_state.handles += handle != NULL;
    if (kind)
        ++*kind;
    return handle;
}

static cl_int with_event(cl_int code, const cl_event *event)
{
    layer_state.handles += code == CL_SUCCESS && event;
    return code;
}

#define UNLESS_FAILING(call) (fails() ? CL_OUT_OF_RESOURCES : (call))
#define CREATE(call, kind) (fails() ? refuse(code, CL_OUT_OF_RESOURCES) : counted(call, kind))
#define WAITS cl_uint waits, const cl_event *list, cl_event *event
#define ANSWER size_t size, void *value, size_t *size_out

/* ---- Queries ---- */

static cl_int answer(const void *given, size_t given_size, ANSWER)
{
    if (value && size < given_size)
        return CL_INVALID_VALUE;
    if (value)
        memcpy(value, given, given_size);
    if (size_out)
        *size_out = given_size;
    return CL_SUCCESS;
}

static cl_int device_info(cl_device_id device, cl_device_info what, ANSWER)
{
    const char *text = !fpga                          ? NULL
                       : what == CL_DEVICE_NAME       ? "Layered FPGA emulator"
                       : what == CL_DEVICE_PROFILE    ? "EMBEDDED_PROFILE"
                       : what == CL_DEVICE_VERSION    ? "OpenCL 1.0"
                       : what != CL_DEVICE_EXTENSIONS ? NULL
                       : strcmp(fpga, "narrow") == 0  ? ""
                                                      : "cles_khr_int64 cl_khr_fp64";
    if (text)
        return answer(text, strlen(text) + 1, size, value, size_out);
    if (fpga && what == CL_DEVICE_TYPE)
        return answer(&(cl_device_type){CL_DEVICE_TYPE_ACCELERATOR}, sizeof(cl_device_type), size,
                      value, size_out);
    if (fpga && what == CL_DEVICE_COMPILER_AVAILABLE)
        return answer(&(cl_bool){CL_FALSE}, sizeof(cl_bool), size, value, size_out);
    if (fpga && what >= CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF)
        return CL_INVALID_VALUE;
    return UNLESS_FAILING(next->clGetDeviceInfo(device, what, size, value, size_out));
}

static cl_int buffer_info(cl_mem buffer, cl_mem_info what, ANSWER)
{
    if (fpga && what >= CL_MEM_ASSOCIATED_MEMOBJECT)
        return CL_INVALID_VALUE;
    return UNLESS_FAILING(next->clGetMemObjectInfo(buffer, what, size, value, size_out));
}

#define QUERY(name, call, type, info)                                                              \
    static cl_int name(type object, info what, ANSWER)                                             \
    {                                                                                              \
        return UNLESS_FAILING(next->call(object, what, size, value, size_out));                    \
    }

// clang-format off
QUERY(platform_info, clGetPlatformInfo, cl_platform_id, cl_platform_info)
QUERY(queue_info, clGetCommandQueueInfo, cl_command_queue, cl_command_queue_info)
QUERY(program_info, clGetProgramInfo, cl_program, cl_program_info)
QUERY(event_info, clGetEventInfo, cl_event, cl_event_info)
// clang-format on

static cl_int kernel_info(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info what,
                          ANSWER)
{
    return UNLESS_FAILING(
        next->clGetKernelWorkGroupInfo(kernel, device, what, size, value, size_out));
}

/* ---- Objects ---- */

static cl_context new_context(const cl_context_properties *properties, cl_uint count,
                              const cl_device_id *devices,
                              void(CL_CALLBACK *notify)(const char *, const void *, size_t, void *),
                              void *data, cl_int *code)
{
    return CREATE(next->clCreateContext(properties, count, devices, notify, data, code), NULL);
}

static cl_command_queue new_queue(cl_context context, cl_device_id device,
                                  cl_command_queue_properties properties, cl_int *code)
{
    return CREATE(next->clCreateCommandQueue(context, device, properties, code), NULL);
}

static cl_mem new_buffer(cl_context context, cl_mem_flags flags, size_t size, void *host,
                         cl_int *code)
{
    return CREATE(next->clCreateBuffer(context, flags, size, host, code), &layer_state.buffers);
}

static cl_program from_source(cl_context context, cl_uint count, const char **texts,
                              const size_t *lengths, cl_int *code)
{
    return fpga ? refuse(code, CL_COMPILER_NOT_AVAILABLE)
                : CREATE(next->clCreateProgramWithSource(context, count, texts, lengths, code),
                         NULL);
}

static cl_program from_binary(cl_context context, cl_uint count, const cl_device_id *devices,
                              const size_t *sizes, const unsigned char **binaries, cl_int *statuses,
                              cl_int *code)
{
    static atomic_int images;
    if (fpga && images++ > 0)
        return refuse(code, CL_OUT_OF_RESOURCES);
    return CREATE(
        next->clCreateProgramWithBinary(context, count, devices, sizes, binaries, statuses, code),
        NULL);
}

static cl_int build(cl_program program, cl_uint count, const cl_device_id *devices,
                    const char *options, void(CL_CALLBACK *notify)(cl_program, void *), void *data)
{
    layer_state.builds++;
    return UNLESS_FAILING(next->clBuildProgram(program, count, devices, options, notify, data));
}

static cl_kernel new_kernel(cl_program program, const char *name, cl_int *code)
{
    return CREATE(next->clCreateKernel(program, name, code), &layer_state.kernels);
}

static cl_int new_kernels(cl_program program, cl_uint count, cl_kernel *kernels, cl_uint *count_out)
{
    const cl_int code =
        UNLESS_FAILING(next->clCreateKernelsInProgram(program, count, kernels, count_out));
    layer_state.handles += code == CL_SUCCESS && kernels ? count : 0;
    return code;
}

#define REFERENCES(name, type)                                                                     \
    static cl_int retain_##name(type object)                                                       \
    {                                                                                              \
        layer_state.handles++;                                                                     \
        return next->clRetain##name(object);                                                       \
    }                                                                                              \
    static cl_int release_##name(type object)                                                      \
    {                                                                                              \
        layer_state.handles--;                                                                     \
        return next->clRelease##name(object);                                                      \
    }

// clang-format off
REFERENCES(Context, cl_context)
REFERENCES(CommandQueue, cl_command_queue)
REFERENCES(MemObject, cl_mem)
REFERENCES(Program, cl_program)
REFERENCES(Kernel, cl_kernel)
REFERENCES(Event, cl_event)
// clang-format on

/* ---- Commands ---- */

static cl_int set_argument(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    return UNLESS_FAILING(next->clSetKernelArg(kernel, index, size, value));
}

static double now_us(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                     const size_t *offset, const size_t *global, const size_t *local, WAITS)
{
    const char *delay = getenv("LAYER_LAUNCH_US");
    for (const double end = delay ? now_us() + strtod(delay, NULL) : 0; delay && now_us() < end;)
        continue;
    if (fpga && *global != 1)
        return CL_INVALID_GLOBAL_WORK_SIZE;
    return with_event(UNLESS_FAILING(next->clEnqueueNDRangeKernel(
                          queue, kernel, dimensions, offset, global, local, waits, list, event)),
                      event);
}

/* A board moves a large block by DMA only if both ends are aligned. */
static bool is_misaligned(size_t offset, size_t size, const void *host)
{
    return fpga && size > (1 << 20) && (offset % 1024 || (uintptr_t)host % 64);
}

static cl_int read_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset,
                          size_t size, void *host, WAITS)
{
    layer_state.waits += blocks;
    if (is_misaligned(offset, size, host))
        return CL_INVALID_VALUE;
    return with_event(UNLESS_FAILING(next->clEnqueueReadBuffer(queue, buffer, blocks, offset, size,
                                                               host, waits, list, event)),
                      event);
}

static cl_int write_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset,
                           size_t size, const void *host, WAITS)
{
    if (is_misaligned(offset, size, host))
        return CL_INVALID_VALUE;
    return with_event(
        next->clEnqueueWriteBuffer(queue, buffer, blocks, offset, size, host, waits, list, event),
        event);
}

static cl_int marker(cl_command_queue queue, WAITS)
{
    return fpga ? CL_INVALID_OPERATION
                : with_event(
                      UNLESS_FAILING(next->clEnqueueMarkerWithWaitList(queue, waits, list, event)),
                      event);
}

static cl_int fill(cl_command_queue queue, cl_mem buffer, const void *pattern, size_t pattern_size,
                   size_t offset, size_t size, WAITS)
{
    return fpga ? CL_INVALID_OPERATION
                : with_event(next->clEnqueueFillBuffer(queue, buffer, pattern, pattern_size, offset,
                                                       size, waits, list, event),
                             event);
}

static cl_int finish(cl_command_queue queue)
{
    layer_state.waits++;
    return next->clFinish(queue);
}

/* ---- The layer ---- */

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

cl_int clGetLayerInfo(cl_layer_info what, ANSWER)
{
    const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
    return what == CL_LAYER_API_VERSION ? answer(&version, sizeof version, size, value, size_out)
                                        : CL_INVALID_VALUE;
}

cl_int clInitLayer(cl_uint count, const cl_icd_dispatch *target, cl_uint *count_out,
                   const cl_icd_dispatch **layer)
{
    next = target;
    fpga = getenv("LAYER_FPGA");
#define BOTH(name) .clRetain##name = retain_##name, .clRelease##name = release_##name
    own = (cl_icd_dispatch){
        .clGetPlatformInfo = platform_info,
        .clGetDeviceInfo = device_info,
        .clGetMemObjectInfo = buffer_info,
        .clGetCommandQueueInfo = queue_info,
        .clGetProgramInfo = program_info,
        .clGetEventInfo = event_info,
        .clGetKernelWorkGroupInfo = kernel_info,
        .clCreateContext = new_context,
        .clCreateCommandQueue = new_queue,
        .clCreateBuffer = new_buffer,
        .clCreateProgramWithSource = from_source,
        .clCreateProgramWithBinary = from_binary,
        .clBuildProgram = build,
        .clCreateKernel = new_kernel,
        .clCreateKernelsInProgram = new_kernels,
        .clSetKernelArg = set_argument,
        .clEnqueueNDRangeKernel = launch,
        .clEnqueueReadBuffer = read_buffer,
        .clEnqueueWriteBuffer = write_buffer,
        .clEnqueueMarkerWithWaitList = marker,
        .clEnqueueFillBuffer = fill,
        .clFinish = finish,
        BOTH(Context),
        BOTH(CommandQueue),
        BOTH(MemObject),
        BOTH(Program),
        BOTH(Kernel),
        BOTH(Event),
    };
    *count_out = sizeof own / sizeof(void *);
    *layer = &own;
    return CL_SUCCESS;
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
