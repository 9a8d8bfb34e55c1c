#include "probe.h"

#include "common/shape.h"
#include "launcher.h"

enum { MOST_GROUP = 128, ITERATIONS = 70000 };

static const pt_param params[] = {PT_GROUP_PARAM, PT_LANES_PARAM, {0}};

static const pt_variant probe = {
    .name = "probe", .class = PT_CLASS_GPU, .source = "common/probe.cl", .params = params};

/* Returns the program, or NULL after a failure. */
static cl_program run_probe(pt_programs *programs, const pt_limits *limits, unsigned group,
                            unsigned lanes, cl_uint *answers, pt_error *error)
{
    const pt_setting setting = {&probe, {.type = PT_U32}, {group, lanes}, {0}};
    pt_stage stage;
    if (!pt_build_stage(programs, &setting, limits, &stage, error))
        return NULL;
    cl_int code = CL_SUCCESS;
    pt_workspace workspace = {0};
    pt_launcher l = {programs->context, .in_order = true, limits,
                     &workspace,        .error = error,   .stage = &stage};
    l.queue = clCreateCommandQueue(programs->context, programs->device->id, 0, &code);
    if (!pt_cl_ok(error, code, "clCreateCommandQueue"))
        return NULL;
    const pt_span words = pt_scratch(&l, 3 * (size_t)group, sizeof(cl_uint));
    pt_launch(&l, "probe", 1, group, PT_ARGS(words.buffer, ITERATIONS));
    pt_read(&l, words.buffer, answers, group * sizeof(cl_uint));
    pt_launcher_release(&l);
    pt_workspace_release(&workspace);
    clReleaseCommandQueue(l.queue);
    return error->status == PT_OK ? stage.program : NULL;
}

bool pt_probe_limits(pt_device *device, pt_programs *programs, pt_error *error)
{
    pt_limits plain = device->limits;
    plain.backend = PT_BACKEND_LOCAL;
    cl_uint iterations = 0;
    cl_int code = CL_SUCCESS;
    cl_program program = run_probe(programs, &plain, 1, 1, &iterations, error);
    cl_kernel kernel = program ? clCreateKernel(program, "probe", &code) : NULL;
    if (!program || !pt_cl_ok(error, code, "clCreateKernel"))
        return pt_blame(error, "the first probe");
    device->limits.max_group = pt_kernel_group_limit(kernel, device);
    clReleaseKernel(kernel);
    device->limits.caps_loops = iterations != ITERATIONS;
    return true;
}

bool pt_probe_subgroups(pt_device *device, pt_programs *programs, pt_error *error)
{
    pt_limits native = device->limits;
    native.backend = device->advertised_backend;
    const unsigned group = pt_power_within(native.max_group, 1, MOST_GROUP);
    for (unsigned lanes = 1; lanes <= group; lanes *= 2) {
        if (!(device->advertised_lanes & lanes))
            continue;
        pt_error failure = {0};
        cl_uint answers[MOST_GROUP] = {0};
        run_probe(programs, &native, group, lanes, answers, &failure);
        for (unsigned i = 0; i < group; i++)
            if (answers[i] != 1)
                pt_fail(&failure, PT_BUILD_FAILED, "work-item %u saw a wrong answer", i);
        if (failure.status == PT_OK) {
            device->limits.backend = native.backend;
            device->limits.native_lanes |= lanes;
        } else {
            pt_fail(error, failure.status, "%s sub-groups of %u fail their probe: %s",
                    pt_backend_names[native.backend], lanes, pt_error_text(&failure));
        }
        pt_error_clear(&failure);
    }
    return error->status == PT_OK;
}
