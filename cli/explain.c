#include "cli.h"

#include "picture.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Harris's steps, by what they are known for. The caller frees the config. */
static char *config_of(const char *asked)
{
    static const char *const names[][2] = {{"reduce/interleaved", "reduce/harris-1"},
                                           {"reduce/sequential", "reduce/harris-3"},
                                           {"reduce/first-add", "reduce/harris-4"}};
    const size_t length = strcspn(asked, ":");
    for (size_t i = 0; i < PT_LENGTH(names); i++)
        if (strlen(names[i][0]) == length && strncmp(names[i][0], asked, length) == 0)
            return pt_or_abort(pt_format("%s%s", names[i][1], asked + length));
    return pt_or_abort(strdup(asked));
}

/* A CPU's core runs one work-item at a time, and a GPU's compute unit a sub-group at least. */
static size_t processors_of(const pt_limits *limits)
{
    return (size_t)limits->cores *
           (limits->kind == PT_GPU ? pt_power_within(limits->native_lanes, 1, 64) : 1);
}

static int show(cli_state *cli, const pt_trace *trace, const pt_device *device)
{
    const char *path = cli->option[OPT_OUTPUT];
    const char *ending = path && strrchr(path, '.') ? strrchr(path, '.') : "";
    uint64_t result[PT_MOST_TRACED];
    pt_system system = pt_system_of(trace);
    const pt_explanation e = {&system, result, device->name, processors_of(&device->limits)};
    const bool agrees = !pt_system_execute(&system, result, &cli->error) ||
                        memcmp(result, trace->result, trace->output_count * sizeof *result) == 0;
    if (!agrees)
        fputs("primtune: the P system's result is not the kernel's\n", stderr);
    else if (cli->error.status == PT_OK)
        cli_emit(cli, path,
                 cli->option[OPT_JSON] || strcasecmp(ending, ".json") == 0 ? pt_explain_as_json(&e)
                 : strcasecmp(ending, ".svg") == 0                         ? pt_explain_as_svg(&e)
                                                   : pt_explain_as_text(&e));
    pt_system_release(&system);
    return agrees ? EXIT_FINE : EXIT_FAULTY_RESULT;
}

static int run(cli_state *cli)
{
    size_t size = 16;
    if (cli->operand_count != 1)
        return pt_fail(&cli->error, PT_INVALID,
                       "explain takes one variant, such as reduce/sequential or scan/blelloch");
    if (cli_size(cli, OPT_SIZE, &size) && (size < 2 || size > PT_MOST_TRACED))
        return pt_fail(&cli->error, PT_INVALID, "--size must be from 2 to %d", PT_MOST_TRACED);
    char *config = config_of(cli->operands[0]);
    pt_station station = {0};
    pt_trace trace = {0};
    int status = EXIT_BAD_USE;
    if (cli->error.status == PT_OK && pt_config_variant(config, &cli->error) &&
        cli_check_output(cli, cli->option[OPT_OUTPUT]) && cli_find_devices(cli) &&
        pt_station_open(&station, cli->devices.devices[cli->selected[0]].id, &cli->topology,
                        &(pt_options){.profile = ""}, &cli->error) &&
        pt_trace_run(&trace, &station, config, size, &cli->error))
        status = show(cli, &trace, &station.engine->device);
    pt_trace_release(&trace);
    pt_station_close(&station);
    free(config);
    return status;
}

const cli_command explain_command = {
    .name = "explain",
    .operands = "VARIANT",
    .summary = "Show who sends to whom in a textbook reduce or scan",
    .details =
        "The picture is a trace of the real kernel, on the first device that --device matches.\n"
        "reduce/interleaved, reduce/sequential and reduce/first-add are Harris's steps 1, 3 and "
        "4.\n"
        "Add :group=4 for several work-groups. -o takes a name that ends in .svg or .json.",
    .example = "reduce/sequential --size 16",
    .options = (const cli_option[]){OPT_SIZE, OPT_OUTPUT, OPT_JSON, OPT_DEVICE, OPT_END},
    .run = run,
};
