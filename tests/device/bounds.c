/* The stated bounds, at the sizes where they bite: rounding, scratch and 64-bit counts. */
#include "fixture.h"

#include <math.h>

static size_t run_variant(const pt_variant *variant, pt_problem problem, pt_job job)
{
    pt_error error = {0};
    pt_config config;
    pt_plan plan;
    pt_run_report report = {0};
    pt_config_suggest(&config, variant, &station.engine->device.limits, &problem);
    assert_worked(pt_plan_build(&plan, station.engine, &config, &error) &&
                      pt_plan_run(&plan, station.queue, &job, NULL, &report, &error),
                  &error);
    assert_int_equal(clFinish(station.queue), CL_SUCCESS);
    return report.scratch_bytes;
}

static bool is_bound(const pt_variant *variant)
{
    return variant->class != PT_CLASS_TEXTBOOK && !variant->application &&
           (variant->class != PT_CLASS_CPU || station.engine->device.limits.kind == PT_CPU);
}

static size_t scratch_allowance(size_t input_bytes)
{
    return input_bytes / 100 + ((size_t)station.engine->device.limits.cores << 20);
}

static void a_long_sum_of_tenths_stays_close_within_little_scratch(void **state)
{
    enum { COUNT = 1 << 26 };
    const pt_job job = {.count = COUNT,
                        .in = {filled_buffer(&(float){0.1F}, sizeof(float), COUNT), 0},
                        .out = {new_buffer(NULL, COUNT * sizeof(float)), 0},
                        .flags = {filled_buffer(&(cl_uint){0}, sizeof(cl_uint), COUNT / 4), 0},
                        .kept = {new_buffer(NULL, sizeof(cl_ulong)), 0}};
    for (const pt_variant *const *v = pt_variants; *v; v++) {
        const pt_primitive primitive = (*v)->primitive;
        if (primitive == PT_SORT || !is_bound(*v))
            continue;
        const size_t scratch = run_variant(*v, (pt_problem){primitive, .type = PT_F32}, job);
        assert_in_range(scratch, 0, scratch_allowance(COUNT * sizeof(float)));
        for (size_t terms = COUNT; primitive != PT_PACK && terms > 0;
             terms = primitive == PT_REDUCE ? 0 : terms * 7 / 8) {
            float sum = 0;
            read_buffer(job.out.buffer, primitive == PT_REDUCE ? 0 : (terms - 1) * sizeof sum, &sum,
                        sizeof sum);
            if (!(fabs(sum / ((double)terms * 0.1F) - 1) <= (primitive == PT_REDUCE ? 1e-5 : 1e-3)))
                fail_msg("%s makes %.9g of %zu tenths", (*v)->source, sum, terms);
        }
    }
    clReleaseMemObject(job.in.buffer);
    clReleaseMemObject(job.out.buffer);
    clReleaseMemObject(job.flags.buffer);
    clReleaseMemObject(job.kept.buffer);
}

static void a_sort_takes_one_copy_of_the_data_and_little_more(void **state)
{
    enum { COUNT = 1 << 22 };
    const pt_span keys = {filled_buffer(&(cl_uint){7}, sizeof(cl_uint), COUNT), 0};
    for (const pt_variant *const *v = pt_variants; *v; v++) {
        if ((*v)->primitive != PT_SORT || !is_bound(*v))
            continue;
        const size_t scratch = run_variant(*v, (pt_problem){PT_SORT, PT_U32, .in_place = true},
                                           (pt_job){.count = COUNT, .in = keys, .out = keys});
        assert_in_range(scratch, COUNT * sizeof(cl_uint),
                        COUNT * sizeof(cl_uint) + scratch_allowance(COUNT * sizeof(cl_uint)));
    }
    clReleaseMemObject(keys.buffer);
}

static void more_than_2_to_the_31_bytes_are_packed(void **state)
{
    const size_t count = ((size_t)1 << 31) + 1;
    if (station.engine->device.limits.max_buffer_bytes < count + 127 ||
        topology.memory_bytes < 4 * count)
        skip();
    const pt_buffer in = {filled_buffer((cl_uint[]){0x01010101, 0x01010101}, 8, count / 8 + 1), 0};
    const pt_buffer out = {new_buffer(NULL, count), 0};
    const pt_buffer kept = {new_buffer(NULL, sizeof(cl_ulong)), 0};
    clEnqueueWriteBuffer(station.queue, in.buffer, CL_TRUE, count - 1, 1, "*", 0, NULL, NULL);
    assert_ok(station.engine, pt_pack(station.engine, station.queue,
                                      &(pt_pack_args){PT_U8, count, in, in, out, kept}, NULL));
    cl_ulong total = 0;
    char last = 0;
    read_buffer(kept.buffer, 0, &total, sizeof total);
    read_buffer(out.buffer, count - 1, &last, 1);
    assert_true(total == count && last == '*');
    clReleaseMemObject(in.buffer);
    clReleaseMemObject(out.buffer);
    clReleaseMemObject(kept.buffer);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_long_sum_of_tenths_stays_close_within_little_scratch),
        TEST(a_sort_takes_one_copy_of_the_data_and_little_more),
        TEST(more_than_2_to_the_31_bytes_are_packed),
    };
    return cmocka_run_group_tests(tests, open_station, close_station);
}
