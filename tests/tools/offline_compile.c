/* Stands in for aoc and v++: builds a .cl file for a CPU device, and saves the binary.
 * usage: offline-compile SOURCE IMAGE */
#include "discover.h"
#include "file.h"
#include "launcher.h"

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    pt_error error = {0};
    pt_device_list list;
    size_t size = 0;
    char *source = argc == 3 ? pt_read_file(argv[1], SIZE_MAX / 2, &size, &error) : NULL;
    if (!source || !pt_discover(&list, &error) || list.count == 0) {
        fprintf(stderr, "usage: offline-compile SOURCE IMAGE\n%s\n", pt_error_text(&error));
        return 2;
    }
    size_t chosen = 0;
    for (size_t i = list.count; i-- > 0;)
        chosen = list.devices[i].limits.kind == PT_CPU ? i : chosen;
    cl_device_id id = list.devices[chosen].id;
    cl_context context = clCreateContext(NULL, 1, &id, NULL, NULL, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &(const char *){source}, NULL, NULL);
    if (clBuildProgram(program, 1, &id, "-w", NULL, NULL) != CL_SUCCESS) {
        static char log[1 << 16];
        clGetProgramBuildInfo(program, id, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
        fputs(log, stderr);
        return 1;
    }
    clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL);
    void *binary = pt_or_abort(malloc(size));
    const bool ok = clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL) ==
                        CL_SUCCESS &&
                    pt_write_file(argv[2], &(pt_bytes){binary, size}, 1, &error);
    free(binary);
    free(source);
    return ok ? 0 : 1;
}
