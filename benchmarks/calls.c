/* Times one call as an application makes it. It builds against the library or an export.
 * usage: calls reduce|scan|pack|sort COUNT RUNS, or with one word, only opens the device
 * Prints the median nanoseconds to completion, and the median that the host spent outside enqueues.
 */
#ifndef CALLS_HEADER
#define CALLS_HEADER <primtune.h>
#endif
#include CALLS_HEADER

#include "../docs/examples/device.h"

#include <dlfcn.h>
#include <stdint.h>
#include <string.h>
#include <time.h>

static double enqueueing_ns;

static double now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t *offset, const size_t *global, const size_t *local,
                              cl_uint waits, const cl_event *list, cl_event *event)
{
    static __typeof__(&clEnqueueNDRangeKernel) real;
    real = real ? real : (__typeof__(real))dlsym(RTLD_NEXT, "clEnqueueNDRangeKernel");
    enqueueing_ns -= now_ns();
    const cl_int code = real(queue, kernel, dimensions, offset, global, local, waits, list, event);
    enqueueing_ns += now_ns();
    return code;
}

static int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double *values, size_t count)
{
    qsort(values, count, sizeof *values, ascending);
    return values[count / 2];
}

/* Random words; as flags, half of their bytes are true. */
static cl_mem random_buffer(const device *d, size_t words, uint32_t mask)
{
    uint32_t *data = malloc(words * sizeof *data);
    uint64_t state = mask;
    for (size_t i = 0; i < words; i++) {
        state = state * 6364136223846793005U + 1442695040888963407U;
        data[i] = (uint32_t)(state >> 32) & mask;
    }
    cl_mem buffer = upload(d, data, words * sizeof *data);
    free(data);
    return buffer;
}

int main(int argc, char **argv)
{
    enum { MOST_RUNS = 10000 };
    static double whole[MOST_RUNS];
    static double outside[MOST_RUNS];
    const size_t count = argc == 4 ? strtoul(argv[2], NULL, 10) : 0;
    const size_t runs = argc == 4 ? strtoul(argv[3], NULL, 10) : 0;
    const device d = open_device();
    if (argc == 2)
        return 0;
    if (count == 0 || runs == 0 || runs > MOST_RUNS)
        return fputs("usage: calls reduce|scan|pack|sort COUNT RUNS\n", stderr) >= 0 ? 2 : 1;
    const char *name = argv[1];
    const pt_buffer in = {random_buffer(&d, count, UINT32_MAX), 0};
    const pt_buffer flags = {random_buffer(&d, count / 4 + 1, 0x10101010), 0};
    const pt_buffer out = {clCreateBuffer(d.context, 0, count * sizeof(cl_uint), NULL, NULL), 0};
    const pt_buffer kept = {clCreateBuffer(d.context, 0, sizeof(cl_ulong), NULL, NULL), 0};
    pt_engine *engine = NULL;
    pt_status status = pt_create(d.context, d.id, NULL, &engine);
    for (size_t run = 0; run <= runs && status == PT_OK; run++) { /* the first is overwritten */
        if (strcmp(name, "sort") == 0)
            clEnqueueCopyBuffer(d.queue, in.buffer, out.buffer, 0, 0, count * sizeof(cl_uint), 0,
                                NULL, NULL);
        clFinish(d.queue);
        enqueueing_ns = 0;
        const double start = now_ns();
        if (strcmp(name, "reduce") == 0)
            status = pt_reduce(engine, d.queue,
                               &(pt_reduce_args){PT_U32, .count = count, in, .out = out}, NULL);
        else if (strcmp(name, "scan") == 0)
            status = pt_scan(engine, d.queue,
                             &(pt_scan_args){PT_U32, .count = count, in, .out = out}, NULL);
        else if (strcmp(name, "pack") == 0)
            status = pt_pack(engine, d.queue,
                             &(pt_pack_args){PT_U32, count, in, flags, out, .kept = kept}, NULL);
        else
            status =
                pt_sort(engine, d.queue, &(pt_sort_args){PT_U32, count, out, .out = out}, NULL);
        outside[run % runs] = now_ns() - start - enqueueing_ns;
        clFinish(d.queue);
        whole[run % runs] = now_ns() - start;
    }
    if (status == PT_OK)
        printf("%.0f %.0f\n", median(whole, runs), median(outside, runs));
    else
        fprintf(stderr, "%s\n", pt_message(engine));
    pt_destroy(engine);
    return status != PT_OK;
}
