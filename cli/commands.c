#include "crew.h"

#include "machine.h"
#include "text.h"

#include <stdlib.h>
#include <string.h>

static const cli_command *const commands[] = {&devices_command, &list_command,    &check_command,
                                              &run_command,     &bench_command,   &tune_command,
                                              &compare_command, &report_command,  &convert_command,
                                              &export_command,  &explain_command, NULL};

static void print_usage(FILE *out)
{
    fputs("usage: primtune COMMAND [OPTION...]\n\n"
          "primtune: " CLI_PURPOSE ".\n\n",
          out);
    for (size_t i = 0; commands[i]; i++)
        fprintf(out, "  %-8s %s\n", commands[i]->name, commands[i]->summary);
    fputs("\n'primtune COMMAND --help' has the options and an example.\n", out);
}

/* With this, no JSON call in the program returns NULL for want of memory. */
static void *allocate_json(size_t size)
{
    return pt_or_abort(malloc(size));
}

int cli_status_of(const pt_error *error)
{
    return error->status == PT_DEVICE_ERROR || error->status == PT_BUILD_FAILED ? EXIT_NO_DEVICE
                                                                                : EXIT_BAD_USE;
}

static int run(const cli_command *command, int argc, char **argv, const cli_crew *crew)
{
    cli_state cli = {.crew = crew};
    int status = EXIT_FINE;
    if (cli_parse(&cli, command, argc, argv) && (!crew || crew->begin(&cli, command))) {
        if (cli.option[OPT_HELP])
            cli_print_help(command);
        else
            status = command->run(&cli);
    }
    if (fflush(stdout) != 0)
        pt_fail(&cli.error, PT_INVALID, "cannot write to standard output");
    if (crew) {
        status = crew->finish(&cli, status);
    } else if (cli.error.status != PT_OK) {
        fprintf(stderr, "primtune: %s\n", pt_error_text(&cli.error));
        status = cli_status_of(&cli.error);
    }
    cli_release(&cli);
    if (pt_interrupted) /* the handler is gone, so the shell sees how the program ended */
        raise(pt_interrupted);
    return status;
}

int cli_main(int argc, char **argv, const cli_crew *crew)
{
    json_set_alloc_funcs(allocate_json, free);
    signal(SIGXFSZ, SIG_IGN); /* a limit on file size is an error to report, like a full disk */
    const char *name = argc > 1 ? argv[1] : "";
    if (strcmp(name, PT_WORKER_COMMAND) == 0)
        return pt_worker_main();
    for (size_t i = 0; commands[i]; i++)
        if (strcmp(name, commands[i]->name) == 0)
            return run(commands[i], argc - 2, argv + 2, crew);
    if (crew && crew->rank > 0)
        return EXIT_FINE;
    if (strcmp(name, "--man") == 0 || strcmp(name, "--completion") == 0) {
        (name[2] == 'm' ? cli_print_manual : cli_print_completion)(commands);
        return fflush(stdout) == 0 ? EXIT_FINE : EXIT_BAD_USE;
    }
    if (strcmp(name, "--version") == 0)
        return printf("primtune %s\n", pt_version) < 0 ? EXIT_BAD_USE : EXIT_FINE;
    const bool asked =
        strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0 || strcmp(name, "help") == 0;
    if (!asked && *name)
        fprintf(stderr, "primtune: unknown command '%s'\n\n", name);
    print_usage(asked ? stdout : stderr);
    return asked ? EXIT_FINE : EXIT_BAD_USE;
}
