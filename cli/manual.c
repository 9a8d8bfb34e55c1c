/* The man page and the bash completion, from the tables of commands and options. */
#include "cli.h"

#include "axis.h"

#include "machine.h"

#include <stdlib.h>
#include <string.h>

static void print_roff(const char *before, const char *text, const char *after)
{
    fputs(before, stdout);
    for (const char *c = text; *c; c++) {
        if ((c == text || c[-1] == '\n') && strchr(".'", *c))
            fputs("\\&", stdout);
        if (strchr("-\\", *c))
            putchar('\\');
        putchar(*c);
    }
    fputs(after, stdout);
}

void cli_print_manual(const cli_command *const *commands)
{
    printf(".TH PRIMTUNE 1 \"\" \"primtune %s\"\n.SH NAME\nprimtune \\- " CLI_PURPOSE "\n"
           ".SH SYNOPSIS\n.B primtune\n.I COMMAND\n[OPTION...]\n.SH COMMANDS\n",
           pt_version);
    for (; *commands; commands++) {
        const cli_command *command = *commands;
        printf(".SS \"%s %s\"\n", command->name, command->operands);
        print_roff("", command->summary, ".\n");
        print_roff("", command->details, "\n");
        for (const cli_option *o = command->options; *o; o++) {
            char *help = cli_option_help(*o);
            print_roff(".TP\n\\fB\\-\\-", cli_option_name(*o), "\\fR");
            print_roff(" ", cli_option_value(*o) ? cli_option_value(*o) : "", "\n");
            print_roff("", help, "\n");
            free(help);
        }
        printf(".PP\nExample: primtune %s ", command->name);
        print_roff("", command->example, "\n");
    }
    puts(".SH \"EXIT STATUS\"\n.TP\n0\nFine.\n.TP\n1\nA regression, or a result that was wrong, "
         "failed to build, hung or crashed.\n"
         ".TP\n2\nBad usage or input, everything was refused, or two runs cannot be "
         "judged.\n.TP\n3\nNo usable device, or a device failed.\n"
         ".SH ENVIRONMENT\n.TP\n.B PRIMTUNE_PROFILE\nThe profile to use without \\-\\-profile.\n"
         ".TP\n.B PRIMTUNE_CACHE_DIR\nWhere built programs are kept.");
}

static void print_words(char *list)
{
    for (const char *c = pt_or_abort(list); *c; c++)
        if (*c != ',')
            putchar(*c);
    putchar(' ');
    free(list);
}

/* Where it offers no word, bash falls back on file names. */
void cli_print_completion(const cli_command *const *commands)
{
    printf("# bash completion for primtune\n_primtune() {\n    local words=\"\" "
           "word=${COMP_WORDS[COMP_CWORD]}\n"
           "    case $COMP_CWORD:${COMP_WORDS[1]}:${COMP_WORDS[COMP_CWORD - 1]}:$word in\n    1:*) "
           "words=\"");
    for (const cli_command *const *command = commands; *command; command++)
        printf("%s ", (*command)->name);
    puts("--help --version\" ;;");
    for (const cli_command *const *command = commands; *command; command++) {
        printf("    *:%s:*:-*) words=\"", (*command)->name);
        for (const cli_option *o = (*command)->options; *o; o++)
            printf("--%s ", cli_option_name(*o));
        puts("--help\" ;;");
    }
    for (cli_option which = 1; which < OPTIONS; which++) {
        char *choices = cli_option_choices(which);
        if (choices) {
            printf("    *:*:--%s:*) words=\"", cli_option_name(which));
            print_words(choices);
            puts("\" ;;");
        }
    }
    printf("    *:*:-*:*) ;;\n    *:list:* | *:check:* | *:run:* | *:bench:* | *:tune:* | "
           "*:export:*) words=\"");
    print_words(pt_list_titles());
    for (const pt_source *suite = pt_builtin_suites; suite->name; suite++)
        printf("%.*s ", (int)strcspn(suite->name, "."), suite->name);
    puts("\" ;;\n    esac\n    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- "
         "\"$word\")\n}\ncomplete -o default -F _primtune primtune");
}
