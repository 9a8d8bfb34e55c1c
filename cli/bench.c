#include "cli.h"

#include "machine.h"
#include "peers.h"
#include "results.h"
#include "rounds.h"
#include "study.h"

#include <stdlib.h>
#include <unistd.h>

typedef struct bench {
    pt_suite suite;
    pt_tuning tuning;
    json_t *document, *borrowed;
    double seconds;
    pt_sampling rounds;
} bench;

static bool is_in_rounds(const bench *b)
{
    return b->rounds.processes > 0 || b->rounds.budget_s > 0;
}

static void show_round(size_t done)
{
    if (isatty(STDERR_FILENO))
        fprintf(stderr, "round %zu\r", done);
}

static void record(cli_state *cli, const bench *b, json_int_t device, json_t *rows)
{
    for (size_t r = 0; r < json_array_size(rows); r++) {
        json_t *result = json_pack("{s:I}", "device", device);
        json_object_update(result, json_array_get(rows, r));
        cli_record_result(cli, b->document, result);
        pt_print_table_row(stdout, result);
        if (pt_verdict_of(result) == PT_DID_NOT_BUILD && !cli->crew)
            fprintf(stderr, "%s\n", pt_reason_of(result));
    }
    fflush(stdout);
    json_decref(rows);
}

static void measure(cli_state *cli, pt_worker *worker, void *context)
{
    const bench *b = context;
    const json_int_t device = cli_record_device(cli, worker, b->document);
    const pt_benchmark benchmark = {
        .worker = worker,
        .topology = &cli->topology,
        .chooser = {&worker->device, b->tuning, .may_block = true},
        .configs = cli->all[OPT_CONFIG],
        .borrowed = b->borrowed,
        .sweeps = cli->option[OPT_SWEEP],
        .with_peers = cli->option[OPT_PEERS],
        .with_baseline = !cli->option[OPT_NO_BASELINE],
        .with_limit = true,
        .in_rounds = is_in_rounds(b),
        .seconds = b->seconds,
    };
    pt_print_table_head(stdout);
    fflush(stdout);
    if (is_in_rounds(b)) {
        json_t *json = json_array_get(json_object_get(b->document, "devices"), (size_t)device);
        record(cli, b, device,
               pt_benchmark_in_rounds(&benchmark, &b->suite, &b->rounds, json, &cli->error));
        pt_print_table_foot(stdout, json);
        return;
    }
    for (size_t i = 0; i < b->suite.count && !pt_interrupted && cli->error.status == PT_OK; i++)
        record(cli, b, device,
               pt_benchmark_item(&benchmark, &b->suite.items[i], NULL, &cli->error));
}

/* Under `compare --paired`, a suite that names no budget gets one. */
static bool plan_sampling(cli_state *cli, bench *b)
{
    enum { PAIRED_BUDGET_S = 60 };
    pt_sampling *rounds = &b->rounds;
    rounds->budget_s =
        b->suite.budget_s > 0 || rounds->baton->socket < 0 ? b->suite.budget_s : PAIRED_BUDGET_S;
    if (!cli_not_both(cli, OPT_PROCESSES, OPT_SAMPLING_BUDGET) ||
        !cli_size(cli, OPT_PROCESSES, &rounds->processes) ||
        !cli_seconds(cli, OPT_SAMPLING_BUDGET, &rounds->budget_s))
        return false;
    if (cli->option[OPT_PROCESSES] && rounds->processes == 0)
        return pt_fail(&cli->error, PT_INVALID, "--processes must be 1 or more");
    if (cli->is_distributed && is_in_rounds(b))
        return pt_fail(&cli->error, PT_INVALID,
                       "a distributed case runs in the ranks themselves, so it has no fresh "
                       "processes for rounds");
    b->seconds = is_in_rounds(b) ? 0.008 : 0.25;
    return cli_seconds(cli, OPT_TIME, &b->seconds);
}

/* For each case, the best config of each device in the files of --configs-from. */
static bool borrow_configs(cli_state *cli, json_t *borrowed)
{
    json_t *runs = json_array();
    for (size_t i = 0; i < json_array_size(cli->all[OPT_CONFIGS_FROM]); i++)
        json_array_append_new(
            runs, pt_read_results(json_string_value(json_array_get(cli->all[OPT_CONFIGS_FROM], i)),
                                  &cli->error));
    pt_study study = pt_study_open(runs);
    PT_EACH_GROUP (input, study.latest, PT_KEY_INPUT) {
        PT_EACH_GROUP (size, input, PT_KEY_SIZE) {
            char *name = pt_result_name(size.begin->result, PT_NAME_CASE);
            json_t *configs = json_array();
            PT_EACH_GROUP (device, size, PT_KEY_DEVICE)
                json_array_append_new(configs,
                                      json_string(pt_text_of(pt_fastest(device).result, "config")));
            json_object_set_new(borrowed, name, configs);
            free(name);
        }
    }
    pt_study_close(&study);
    json_decref(runs);
    return cli->error.status == PT_OK;
}

/* After the drivers: Intel's needs its own oneTBB, and would get the peer's. */
static bool find_peers(cli_state *cli)
{
    return !cli->option[OPT_PEERS] || pt_peers()[0] ||
           pt_fail(&cli->error, PT_INVALID,
                   "no peer was built; install libboost-dev, libtbb-dev or libhwy-dev and rebuild");
}

static int run(cli_state *cli)
{
    pt_baton baton = pt_baton_find();
    bench b = {.borrowed = json_object(), .rounds = {.baton = &baton, .on_round = show_round}};
    int status = EXIT_BAD_USE;

    const bool plain = cli->operand_count > 0 || cli->option[OPT_CONFIG];
    if (cli_suite(cli, plain ? NULL : "quick", 1 << 24, &b.suite) && plan_sampling(cli, &b) &&
        borrow_configs(cli, b.borrowed) && cli_check_output(cli, cli->option[OPT_OUTPUT]) &&
        pt_host_tuning(&b.tuning, cli->option[OPT_PROFILE], cli->option[OPT_IMAGE], &cli->error) &&
        cli_find_devices(cli) && find_peers(cli) && (!is_in_rounds(&b) || cli_empty_caches(cli))) {
        b.document = pt_new_results(&cli->topology);
        cli_record_command(cli, b.document);
        const bool completed = cli_for_each_device(cli, CLI_USES_CACHE, measure, &b);
        pt_baton_finish(&baton, b.document);
        status = cli_conclude(cli, b.document, completed);
    }
    pt_suite_release(&b.suite);
    pt_tuning_release(&b.tuning);
    json_decref(b.borrowed);
    json_decref(b.document);
    return status;
}

const cli_command bench_command = {
    .name = "bench",
    .operands = "[SUITE | PRIMITIVE...]",
    .summary = "Verify and time kernels against serial code and the memory limit",
    .details =
        "A suite is quick (the default), ci, full, relatives, textbook, apps or a JSON file.\n"
        "Axes take lists, and several --config are timed in turns. ci is measured in rounds,\n"
        "for compare. In the table, 'serial' is the speed-up over one core, and 'limit'\n"
        "the share of the speed at which this device can move the same bytes.",
    .example = "scan sort --type u32,f32 --size 2^20,2^24 --peers -o results.json",
    .options =
        (const cli_option[]){OPT_OUTPUT,       PROBLEM_OPTIONS, INPUT_OPTIONS, OPT_DEVICE,
                             OPT_VARIANT,      OPT_CONFIG,      OPT_SWEEP,     OPT_CONFIGS_FROM,
                             OPT_PROFILE,      OPT_IMAGE,       OPT_PEERS,     OPT_NO_BASELINE,
                             OPT_CACHE,        OPT_TIME,        OPT_PROCESSES, OPT_SAMPLING_BUDGET,
                             OPT_LABEL,        OPT_SEED,        OPT_TIMEOUT,   OPT_NO_CACHE,
                             OPT_REUSE_BUILDS, OPT_END},
    .repeatable = (const cli_option[]){OPT_INPUT, OPT_CONFIG, OPT_CONFIGS_FROM, OPT_END},
    .run = run,
};
