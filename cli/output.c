/* Where a command's one document goes, and in what form. */
#include "cli.h"

#include "file.h"

#include <stdlib.h>
#include <string.h>

const pt_writer *cli_find_writer(cli_state *cli, pt_names writers, const char *name,
                                 cli_option naming)
{
    const pt_writer *rows = writers.rows;
    if (name) {
        const int index = pt_find_name(writers, name, &cli->error);
        return index < 0 ? NULL : &rows[index];
    }
    const char *suffix = cli->option[OPT_OUTPUT] ? strrchr(cli->option[OPT_OUTPUT], '.') : NULL;
    for (size_t i = 0; suffix && i < writers.count; i++)
        if (rows[i].suffix && strcasecmp(suffix, rows[i].suffix) == 0)
            return &rows[i];
    char *choices = pt_or_abort(pt_list_names(writers));
    pt_fail(&cli->error, PT_INVALID, "choose a format with --%s: %s", cli_option_name(naming),
            choices);
    free(choices);
    return NULL;
}

bool cli_emit(cli_state *cli, const char *path, char *text)
{
    const bool ok = path ? pt_write_file(path, &(pt_bytes){text, strlen(text)}, 1, &cli->error)
                         : fputs(text, stdout) >= 0 ||
                               pt_fail(&cli->error, PT_INVALID, "cannot write to standard output");
    free(text);
    return ok;
}
