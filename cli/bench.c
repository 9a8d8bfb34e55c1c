#include "cli.h"

#include "benchmark.h"
#include "machine.h"
#include "peers.h"
#include "results.h"

typedef struct bench {
    pt_suite suite;
    json_t *profile, *document;
    double seconds;
} bench;

static void measure(cli_state *cli, pt_worker *worker, void *context)
{
    const bench *b = context;
    const json_int_t device = cli_record_device(cli, worker, b->document);
    const pt_benchmark benchmark = {
        .worker = worker,
        .topology = &cli->topology,
        .chooser = {&worker->device, b->profile, .may_block = true},
        .configs = cli->configs,
        .with_peers = cli->option[OPT_PEERS],
        .with_baseline = !cli->option[OPT_NO_BASELINE],
        .seconds = b->seconds,
    };
    pt_print_table_head(stdout);
    for (size_t i = 0; i < b->suite.count; i++) {
        fflush(stdout);
        json_t *rows = pt_benchmark_item(&benchmark, &b->suite.items[i], &cli->error);
        if (!rows)
            return;
        for (size_t r = 0; r < json_array_size(rows); r++) {
            json_t *result = json_pack("{s:I}", "device", device);
            json_object_update(result, json_array_get(rows, r));
            json_array_append_new(json_object_get(b->document, "results"), result);
            pt_print_table_row(stdout, result);
            if (pt_verdict_of(result) == PT_DID_NOT_BUILD)
                fprintf(stderr, "%s\n", pt_reason_of(result));
        }
        json_decref(rows);
    }
}

static int run(cli_state *cli)
{
    bench b = {.seconds = 0.25};
    int status = EXIT_BAD_USE;
    const char *profile = cli_profile_path(cli);
    const bool plain = cli->operand_count > 0 || cli->option[OPT_CONFIG];
    if (cli->option[OPT_PEERS] && !pt_peers()[0])
        pt_fail(&cli->error, PT_INVALID,
                "no peer was built; install libboost-dev, libtbb-dev or libhwy-dev and rebuild");
    else if (cli_suite(cli, plain ? NULL : "quick", 1 << 24, &b.suite) &&
             cli_seconds(cli, OPT_TIME, &b.seconds) &&
             cli_check_output(cli, cli->option[OPT_OUTPUT]) &&
             (!profile || (b.profile = pt_profile_read(profile, &cli->error))) &&
             cli_find_devices(cli)) {
        b.document = pt_new_results(&cli->topology);
        status = cli_conclude(cli, b.document, cli_for_each_device(cli, true, measure, &b));
    }
    pt_suite_release(&b.suite);
    json_decref(b.profile);
    json_decref(b.document);
    return status;
}

const cli_command bench_command = {
    .name = "bench",
    .operands = "[SUITE | PRIMITIVE...]",
    .summary = "Verify and time kernels against serial code and the memory limit",
    .details =
        "A suite is quick (the default), ci, full, textbook or a JSON file. Axes take lists,\n"
        "and several --config are timed in turns.\n"
        "In the table, 'serial' is the speed-up over one core and 'limit' the share of the\n"
        "speed at which this device can move the same bytes.",
    .example = "scan sort --type u32,f32 --size 2^20,2^24 --peers -o results.json",
    .options =
        (const cli_option[]){OPT_OUTPUT, PROBLEM_OPTIONS, INPUT_OPTIONS, OPT_DEVICE, OPT_VARIANT,
                             OPT_CONFIG, OPT_PROFILE, OPT_PEERS, OPT_NO_BASELINE, OPT_TIME,
                             OPT_SEED, OPT_TIMEOUT, OPT_NO_CACHE, OPT_END},
    .takes_several_configs = true,
    .run = run,
};
