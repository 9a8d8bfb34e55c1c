#include "running.h"

#include <string.h>

bool cli_prints_result(const pt_case *c)
{
    return c->problem.application ? strcmp(pt_app_of(c)->out[0].shape, "1") == 0
                                  : pt_family(&c->problem) == PT_REDUCE;
}

/* A file is read straight into a mapped buffer, and written straight from one. */
void *cli_map(cli_running *r, unsigned which, size_t count, cl_map_flags how, pt_error *error)
{
    const size_t bytes = pt_max(count * pt_case_shape(&r->c, which).element_size, 1);
    cl_int code = CL_SUCCESS;
    if (error->status == PT_OK && r->buffer[which])
        r->mapped[which] = clEnqueueMapBuffer(r->station.queue, r->buffer[which], CL_TRUE, how, 0,
                                              bytes, 0, NULL, NULL, &code);
    pt_cl_ok(error, code, "clEnqueueMapBuffer");
    return r->mapped[which];
}

bool cli_unmap_all(cli_running *r, pt_error *error)
{
    for (unsigned i = 0; i < PT_ARRAYS; i++) {
        if (r->mapped[i])
            pt_cl_ok(error,
                     clEnqueueUnmapMemObject(r->station.queue, r->buffer[i], r->mapped[i], 0, NULL,
                                             NULL),
                     "clEnqueueUnmapMemObject");
        r->mapped[i] = NULL;
    }
    return pt_cl_ok(error, clFinish(r->station.queue), "clFinish") && error->status == PT_OK;
}

bool cli_load(cli_running *r, pt_error *error)
{
    for (unsigned i = 0; i < PT_ARRAYS && error->status == PT_OK; i++) {
        const pt_shape shape = pt_case_shape(&r->c, i);
        cl_mem input = i == PT_OUT          ? r->buffer[PT_IN]
                       : i == PT_VALUES_OUT ? r->buffer[PT_VALUES_IN]
                                            : NULL;
        cl_int code = CL_SUCCESS;
        if (input && r->c.problem.in_place)
            clRetainMemObject(r->buffer[i] = input);
        else if (shape.element_size)
            r->buffer[i] = clCreateBuffer(r->station.context, CL_MEM_READ_WRITE,
                                          pt_max(shape.count, 1) * shape.element_size, NULL, &code);
        if (pt_cl_ok(error, code, "clCreateBuffer") && i < PT_OUT)
            cli_map(r, i, shape.count, CL_MAP_WRITE, error);
    }
    if (error->status == PT_OK)
        pt_case_read_files(&r->c, r->mapped, error);
    return cli_unmap_all(r, error);
}
