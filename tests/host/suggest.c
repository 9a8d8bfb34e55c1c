/* Untuned choices, on devices and machines that are not at hand. */
#include "testing.h"

#include "choice.h"
#include "goal.h"
#include "quota.h"

#define GPU .kind = PT_GPU, .has_fp64 = true

static const pt_limits gpus[] = {
    {GPU, .vendor = PT_NVIDIA, .cores = 132, .max_group = 1024, .local_bytes = 48 << 10,
     .backend = PT_BACKEND_PTX, .native_lanes = 32},
    {GPU, .vendor = PT_AMD, .cores = 104, .max_group = 256, .local_bytes = 64 << 10,
     .backend = PT_BACKEND_KHRONOS, .native_lanes = 64},
    {GPU, .vendor = PT_AMD, .cores = 30, .max_group = 256, .local_bytes = 64 << 10},
    {GPU, .vendor = PT_INTEL, .cores = 96, .max_group = 512, .local_bytes = 64 << 10,
     .backend = PT_BACKEND_KHRONOS, .native_lanes = 8 | 16 | 32},
    {GPU, .cores = 8, .max_group = 256, .local_bytes = 32 << 10},
    {GPU, .cores = 2, .max_group = 128, .local_bytes = 16 << 10},
};

static void assert_suggestion_fits(const pt_variant *variant, const pt_limits *limits,
                                   pt_problem problem)
{
    pt_error error = {0};
    pt_config config;
    pt_config_suggest(&config, variant, limits, &problem);
    if (!pt_config_accepts(&config, limits, &error))
        fail_msg("%s on GPU %td: %s", pt_problem_describe(&problem).text, limits - gpus,
                 pt_error_text(&error));
    assert_worked(
        pt_config_parse(&config, pt_config_format(&config).text, limits, &problem, &error), &error);
}

static void every_gpu_accepts_what_is_suggested_for_it(void **state)
{
    for (const pt_limits *limits = gpus; limits < gpus + PT_LENGTH(gpus); limits++) {
        for (const pt_variant *const *v = pt_variants; *v; v++) {
            for (pt_type type = PT_I8; (*v)->class != PT_CLASS_CPU && type <= PT_F64; type++) {
                assert_suggestion_fits(*v, limits, (pt_problem){(*v)->primitive, .type = type});
                if ((*v)->primitive == PT_SORT)
                    assert_suggestion_fits(*v, limits,
                                           (pt_problem){PT_SORT, type, .value_type = PT_U64});
            }
        }
    }
}

static void the_choices_step_down_to_one_work_item_and_never_block(void **state)
{
    const pt_device device = {.limits = gpus[0]};
    pt_error error = {0};
    size_t count = 0;
    pt_choice *choices = pt_list_choices(&(pt_chooser){.device = &device},
                                         &(pt_problem){PT_SORT, .type = PT_U32}, &count, &error);
    assert_worked(choices, &error);
    assert_contains(pt_config_format(&choices[0].config).text, "sort/radix-onesweep:");
    assert_contains(pt_config_format(&choices[count - 1].config).text,
                    "sort/radix-portable:group=1,");
    for (size_t i = 0; i < count; i++)
        assert_false(choices[i].config.stage[0].variant->blocks);
    free(choices);
}

static pt_topology load(const char *variable, const char *machine)
{
    pt_error error = {0};
    pt_topology topology;
    setenv(variable, machine, 1);
    assert_worked(pt_topology_load(&topology, true, &error), &error);
    unsetenv(variable);
    return topology;
}

static void two_sockets_add_their_last_caches_and_threads_share_the_others(void **state)
{
    pt_topology t =
        load("HWLOC_SYNTHETIC",
             "pack:2 numa:1 l3:1(size=33554432) l2:4(size=1048576) l1d:1(size=32768) core:1 pu:2");
    assert_true(t.packages == 2 && t.numa_nodes == 2 && t.cores == 8 && t.threads == 16);
    assert_true(t.l1_bytes == 16 << 10 && t.l2_bytes == 512 << 10 &&
                t.last_cache_bytes == 64 << 20);
    pt_device device = {.compute_units = 64};
    pt_device_apply_topology(&device, &t);
    assert_int_equal(device.limits.cores, 16);
    pt_topology_release(&t);
}

static void without_cache_sizes_the_suggestions_and_ranges_are_still_sound(void **state)
{
    pt_topology t = load("HWLOC_SYNTHETIC", "core:1 pu:1");
    pt_device device = {.compute_units = 8, .limits = {.max_group = 1}};
    const pt_problem problem = {PT_SCAN, .type = PT_U32};
    pt_device_apply_topology(&device, &t);
    assert_true(device.limits.cores == 1 && device.limits.l2_bytes == 0);
    pt_error error = {0};
    pt_choice choice;
    assert_worked(pt_choose(&(pt_chooser){.device = &device}, &problem, 1, &choice, &error),
                  &error);
    assert_contains(pt_config_format(&choice.config).text, "scan/chained:tile=16384,");
    size_t edges[2];
    pt_range_edges(&device.limits, &problem, edges);
    assert_true(edges[0] == 1 << 15 && edges[1] == 1 << 20);
    pt_topology_release(&t);
}

static void on_hybrid_cores_tiles_fit_the_smallest_share(void **state)
{
    pt_topology t = load("HWLOC_XMLFILE", TESTS_FOLDER "/hybrid.xml");
    assert_true(t.core_kinds == 2 && t.cores == 3 && t.threads == 3);
    assert_int_equal(t.l2_bytes, 512 << 10);
    pt_topology_release(&t);
}

static void a_pci_device_is_near_the_cores_of_its_socket(void **state)
{
    pt_topology t = load("HWLOC_XMLFILE", TESTS_FOLDER "/hybrid.xml");
    hwloc_obj_t near = pt_topology_near(&t, (pt_pci_address){true, .bus = 0x81});
    assert_int_equal(near ? hwloc_bitmap_to_ulong(near->cpuset) : 0, 6);
    assert_null(pt_topology_near(&t, (pt_pci_address){true, .bus = 0x82}));
    pt_topology_release(&t);
}

static void the_tightest_control_group_above_the_process_counts(void **folder)
{
    pt_make_folders("proc/self", 0700);
    pt_make_folders("sys/fs/cgroup/pod/box", 0700);
    write_text("proc/self/cgroup", "0::/pod/box\n");
    write_text("sys/fs/cgroup/pod/cpu.max", "250000 100000\n");
    write_text("sys/fs/cgroup/pod/box/cpu.max", "max 100000\n");
    write_text("sys/fs/cgroup/pod/memory.max", "max\n");
    write_text("sys/fs/cgroup/pod/box/memory.max", "1073741824\n");
    const pt_quota quota = pt_read_quota(".");
    assert_true(quota.cores == 3 && quota.memory_bytes == 1 << 30);
}

static void the_older_control_groups_are_read_too(void **folder)
{
    pt_make_folders("proc/self", 0700);
    pt_make_folders("sys/fs/cgroup/cpu,cpuacct", 0700);
    write_text("proc/self/cgroup", "4:memory:/\n2:cpu,cpuacct:/docker/not-mounted\n");
    write_text("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "50000\n");
    write_text("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
    const pt_quota quota = pt_read_quota(".");
    assert_true(quota.cores == 1 && quota.memory_bytes == 0);
}

static void a_refusal_for_size_names_the_container_and_the_largest_that_fits(void **state)
{
    const pt_topology host = {.quota = {.memory_bytes = 1 << 30}, .memory_bytes = 1 << 30};
    const pt_device device = {.shares_host_memory = true,
                              .limits = {.max_buffer_bytes = SIZE_MAX, .memory_bytes = SIZE_MAX}};
    pt_case c = {{PT_SORT, .type = PT_U32}, .size = 1 << 26};
    pt_error error = {0};
    assert_false(pt_case_fits(&c, 4, &device, &host, &error));
    c.size = strtoul(strrchr(pt_error_text(&error), ' '), NULL, 10);
    assert_failed(false, &error, PT_REFUSED, "container");
    assert_worked(pt_case_fits(&c, 4, &device, &host, &error), &error);
    c.size++;
    assert_failed(pt_case_fits(&c, 4, &device, &host, &error), &error, PT_REFUSED, "largest size");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(every_gpu_accepts_what_is_suggested_for_it),
        TEST(the_choices_step_down_to_one_work_item_and_never_block),
        TEST(two_sockets_add_their_last_caches_and_threads_share_the_others),
        TEST(without_cache_sizes_the_suggestions_and_ranges_are_still_sound),
        TEST(on_hybrid_cores_tiles_fit_the_smallest_share),
        TEST(a_pci_device_is_near_the_cores_of_its_socket),
        TEST_IN_FOLDER(the_tightest_control_group_above_the_process_counts),
        TEST_IN_FOLDER(the_older_control_groups_are_read_too),
        TEST(a_refusal_for_size_names_the_container_and_the_largest_that_fits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
