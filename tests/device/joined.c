/* Variants stand together in one OpenCL program and in one C file, as an export needs. */
#include "fixture.h"

#include "join.h"
#include "source.h"
#include "workload.h"

#include <glob.h>
#include <spawn.h>
#include <sys/wait.h>

enum { MOST_STAGES = 256 };

typedef struct joined {
    pt_text source;
    pt_stage stage[MOST_STAGES];
    char prefix[MOST_STAGES][8];
    unsigned count;
} joined;

static void append_prefixed(pt_text *text, char *unit, const char *prefix)
{
    pt_error error = {0};
    char *renamed = unit ? pt_prefix_names(unit, prefix, &error) : NULL;
    assert_non_null(renamed);
    pt_print(text, "%s\n", renamed);
    free(renamed);
    free(unit);
}

static const pt_stage *add_variant(joined *j, const pt_variant *variant, pt_type type)
{
    const pt_limits *limits = &station.engine->device.limits;
    const unsigned first = j->count;
    pt_error error = {0};
    pt_config config;
    pt_config_suggest(&config, variant, limits, &(pt_problem){variant->primitive, .type = type});
    for (const pt_setting *setting = config.stage; setting < config.stage + config.count;
         setting++) {
        pt_stage *stage = &j->stage[j->count];
        snprintf(j->prefix[j->count], sizeof j->prefix[0], "s%u_", j->count % MOST_STAGES);
        *stage = (pt_stage){
            setting->variant,
            .problem = setting->problem,
            .prefix = j->prefix[j->count++],
            {&j->stage[first + setting->child[0]], &j->stage[first + setting->child[1]]}};
        memcpy(stage->value, setting->value, sizeof stage->value);
        append_prefixed(&j->source, pt_stage_source(setting, limits, &error), stage->prefix);
    }
    return &j->stage[first];
}

static void assert_runs_right(const pt_stage *stage)
{
    const pt_case c = {stage->problem, 70001, .segment_length = 9, .kept = 0.5};
    pt_error error = {0};
    pt_workload w;
    assert_worked(pt_workload_create(&w, &c, false, station.context, station.queue, &error) &&
                      pt_workload_solve(&w, &error) && pt_workload_poison(&w, true, &error),
                  &error);
    pt_workspace workspace = {0};
    pt_launcher l = {station.context, station.queue,  true, &station.engine->device.limits,
                     &workspace,      .error = &error};
    assert_worked(pt_enqueue(&l, stage, pt_workload_job(&w, 0)) && pt_workload_download(&w, &error),
                  &error);
    const char *fault = pt_workload_judge(&w, PT_EXACT);
    if (fault)
        fail_msg("%s: %s", stage->variant->source, fault);
    pt_launcher_release(&l);
    pt_workspace_release(&workspace);
    pt_workload_release(&w);
}

/* Every variant is in the program. The ones that run are a few of the hardest. */
static void all_variants_at_two_types_make_one_program_that_runs(void **state)
{
    static joined j;
    const pt_stage *roots[MOST_STAGES];
    size_t root_count = 0;
    for (const pt_variant *const *v = pt_variants; *v; v++) {
        const bool runs =
            pt_variant_matches(*v, "quick-groups") || pt_variant_matches(*v, "segscan/portable");
        if (strncmp((*v)->name, "fake", 4) == 0)
            continue;
        roots[root_count] = add_variant(&j, *v, PT_I16);
        root_count += runs;
        roots[root_count] = add_variant(&j, *v, PT_F32);
        root_count += runs;
    }
    pt_error error = {0};
    cl_program program = pt_get_program(&station.engine->programs, j.source.data, &error);
    assert_worked(program, &error);
    for (unsigned i = 0; i < j.count; i++)
        j.stage[i].program = program;
    assert_int_equal(root_count, 4);
    for (size_t i = 0; i < root_count; i++)
        assert_runs_right(roots[i]);
    free(j.source.data);
}

static void all_host_code_makes_one_c_file_that_needs_only_opencl(void **folder)
{
    glob_t files;
    assert_int_equal(glob(TESTS_FOLDER "/../kernels/*/*.c", 0, NULL, &files), 0);
    pt_text text = {0};
    pt_print(&text, "#include \"error.c\"\n#include \"text.c\"\n#include \"problem.c\"\n#include "
                    "\"launcher.c\"\n");
    for (size_t i = 0; i < files.gl_pathc; i++) {
        pt_error error = {0};
        char *prefix = pt_format("u%zu_", i);
        append_prefixed(&text, pt_read_file(files.gl_pathv[i], 1 << 20, &(size_t){0}, &error),
                        prefix);
        free(prefix);
    }
    pt_print(&text,
             "int main(void) { return pt_scan_chained.run == pt_sort_quick_vectors.run; }\n");
    write_text("all.c", text.data);
    char *command[] = {C_COMPILER,
                       "-std=c11",
                       "-Wall",
                       "-Wextra",
                       "-Werror",
                       "-Wno-unused-parameter",
                       "-DCL_TARGET_OPENCL_VERSION=120",
                       "-I" TESTS_FOLDER "/../kernels",
                       "-I" TESTS_FOLDER "/../base",
                       "-I" OPENCL_INCLUDE,
                       "all.c",
                       OPENCL_LIBRARY,
                       NULL};
    pid_t compiler = 0;
    int status = -1;
    assert_true(posix_spawn(&compiler, command[0], NULL, NULL, command, environ) == 0 &&
                waitpid(compiler, &status, 0) > 0);
    assert_int_equal(status, 0);
    free(text.data);
    globfree(&files);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(all_variants_at_two_types_make_one_program_that_runs),
        TEST_IN_FOLDER(all_host_code_makes_one_c_file_that_needs_only_opencl),
    };
    return cmocka_run_group_tests(tests, open_station, close_station);
}
