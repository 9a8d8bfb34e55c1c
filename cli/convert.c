#include "cli.h"

#include "convert.h"
#include "fields.h"

static int run(cli_state *cli)
{
    if (cli->operand_count != 1)
        return pt_fail(&cli->error, PT_INVALID, "convert takes one result file");
    const char *path = cli->option[OPT_OUTPUT];
    const pt_writer *writer =
        cli_find_writer(cli, PT_NAMES("format", pt_converters), cli->option[OPT_TO], OPT_TO);
    json_t *results = writer && cli_check_output(cli, path)
                          ? pt_read_results(cli->operands[0], &cli->error)
                          : NULL;
    if (results)
        cli_emit(cli, path, writer->write(results));
    json_decref(results);
    return EXIT_FINE;
}

const cli_command convert_command = {
    .name = "convert",
    .operands = "RESULTS",
    .summary = "Write results in another tool's format",
    .details = "Without -o they go to standard output. A name that ends in .csv needs no --to.",
    .example = "results.json --to google-benchmark -o benchmark.json",
    .options = (const cli_option[]){OPT_OUTPUT, OPT_TO, OPT_END},
    .run = run,
};
