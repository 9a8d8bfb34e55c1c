#include "cli.h"

#include "baton.h"
#include "compare.h"
#include "fields.h"
#include "units.h"

#include <stdlib.h>
#include <string.h>

/* "5" could mean 5% or 500%. */
static bool read_threshold(cli_state *cli, double *threshold)
{
    const char *text = cli->option[OPT_THRESHOLD];
    return !text || pt_parse_share(text, threshold, &cli->error) ||
           pt_blame(&cli->error, "--threshold");
}

static bool get_runs(cli_state *cli, json_t *runs[2])
{
    if (!cli->option[OPT_PAIRED])
        return (runs[0] = pt_read_results(cli->operands[0], &cli->error)) &&
               (runs[1] = pt_read_results(cli->operands[1], &cli->error));
    if (!pt_run_paired(cli->operands, runs, &cli->error))
        return false;
    for (unsigned i = 0; i < 2; i++)
        if (!pt_check_results(runs[i], &cli->error))
            return pt_blame(&cli->error, "the results of '%s'", cli->operands[i]);
    return true;
}

static int run(cli_state *cli)
{
    if (cli->operand_count != 2)
        return pt_fail(&cli->error, PT_INVALID, "compare takes two %s: the base, and the new one",
                       cli->option[OPT_PAIRED] ? "commands, each in quotes" : "result files");
    const char *path = cli->option[OPT_OUTPUT];
    const char *format = cli->option[OPT_JSON] ? "json" : cli->option[OPT_FORMAT];
    const pt_writer *table = &pt_comparison_writers[0];
    const pt_writer *writer =
        format || path
            ? cli_find_writer(cli, PT_NAMES("format", pt_comparison_writers), format, OPT_FORMAT)
            : table;
    double threshold = 0.05;
    json_t *runs[2] = {NULL, NULL};
    int status = EXIT_BAD_USE;
    if (writer && cli_not_both(cli, OPT_JSON, OPT_FORMAT) && read_threshold(cli, &threshold) &&
        cli_check_output(cli, path) && get_runs(cli, runs)) {
        json_t *comparison = pt_compare(runs[0], runs[1], threshold);
        const char *outcome = pt_text_of(comparison, "outcome");
        if (path)
            cli_emit(cli, NULL, table->write(comparison));
        cli_emit(cli, path, writer->write(comparison));
        if (strcmp(outcome, "undecided") == 0)
            pt_fail(&cli->error, PT_REFUSED, "cannot judge: %s", pt_text_of(comparison, "reason"));
        status = strcmp(outcome, "passed") == 0 ? EXIT_FINE : EXIT_FAULTY_RESULT;
        json_decref(comparison);
    }
    json_decref(runs[0]);
    json_decref(runs[1]);
    return status;
}

const cli_command compare_command = {
    .name = "compare",
    .operands = "BASE NEW",
    .summary = "Fail if anything got slower, wrong or lost",
    .details =
        "BASE and NEW are results of 'bench ci'. The status is 1 for a regression, and 2 if the\n"
        "runs cannot be judged. On a shared machine use --paired, which is sharper.",
    .example = "--paired 'old/primtune bench ci' 'new/primtune bench ci' -o comment.md",
    .options =
        (const cli_option[]){OPT_OUTPUT, OPT_FORMAT, OPT_JSON, OPT_THRESHOLD, OPT_PAIRED, OPT_END},
    .run = run,
};
