#include "cli.h"

#include "fields.h"
#include "report.h"

static int run(cli_state *cli)
{
    const char *path = cli->option[OPT_OUTPUT] ? cli->option[OPT_OUTPUT] : "primtune-report.html";
    if (cli->operand_count == 0)
        return pt_fail(&cli->error, PT_INVALID, "report takes one or more result files");
    json_t *runs = json_array();
    json_t *title =
        pt_json_text(cli->option[OPT_TITLE] ? cli->option[OPT_TITLE] : "primtune report");
    bool ok = cli_check_output(cli, path);
    for (int i = 0; ok && i < cli->operand_count; i++) {
        json_t *results = pt_read_results(cli->operands[i], &cli->error);
        ok = results && json_array_append_new(runs, results) == 0;
        if (ok)
            json_object_set_new(results, "file", pt_json_text(cli->operands[i]));
    }
    if (ok && cli_emit(cli, path, pt_write_report(runs, json_string_value(title))))
        fprintf(stderr, "the report is in %s\n", path);
    json_decref(title);
    json_decref(runs);
    return EXIT_FINE;
}

const cli_command report_command = {
    .name = "report",
    .operands = "RESULTS...",
    .summary = "Make one HTML page from result files",
    .details =
        "The page needs no network and no server. It goes to -o (default primtune-report.html).",
    .example = "cpu.json gpu.json -o report.html",
    .options = (const cli_option[]){OPT_OUTPUT, OPT_TITLE, OPT_END},
    .run = run,
};
