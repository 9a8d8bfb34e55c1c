/* The table of options, and what is derived from it: parsing, help and axes. */
#include "cli.h"

#include "file.h"
#include "names.h"
#include "units.h"

#include <stdlib.h>
#include <string.h>

typedef struct option_info {
    const char *name;
    const char *value; /* NULL if it takes none */
    const char *help;
    const char
        *axis; /* the axis that it sets; such an option takes a list, unless its value is text */
} option_info;

static const option_info options[OPTIONS] = {
    [OPT_INPUT] =
        {"input", "FILE",
         "your own data: .npy, or raw elements with --type; an application may take several", NULL},
    [OPT_FLAGS] = {"flags", "FILE", "heads of segments, or what to keep: .npy, or raw bytes", NULL},
    [OPT_VALUES] = {"values", "FILE", "a value for each key: .npy, or raw with --value-type", NULL},
    [OPT_OFFSETS] = {"offsets", "FILE", "where segments start, and the last ends: .npy, or raw u64",
                     NULL},
    [OPT_OUTPUT] = {"output", "FILE", "where to write; also -o", NULL},
    [OPT_VALUES_OUTPUT] = {"values-output", "FILE", "where to write the values, totals or lengths",
                           NULL},
    [OPT_TYPE] = {"type", "TYPE", "the element type:", "type"},
    [OPT_VALUE_TYPE] = {"value-type", "TYPE", "the type of the values, lengths or indices",
                        "value_type"},
    [OPT_OP] = {"op", "OP", "the operator:", "op"},
    [OPT_VALUE_SIZE] = {"value-size", "BYTES", "a sort's values are this large, up to 16",
                        "value_size"},
    [OPT_IN_TYPE] = {"in-type", "TYPE", "the input's type, if it is not the output's", "in_type"},
    [OPT_OPERATOR] = {"operator", "FILE", "your own: OpenCL C that defines combine(a, b)",
                      "operator"},
    [OPT_OPERATOR_TEXT] = {"operator-text", "CODE", "the same, without a file", "operator"},
    [OPT_FIELDS] = {"fields", "N", "your operator defines element, as large as N of --type",
                    "fields"},
    [OPT_COMMUTES] = {"commutes", NULL, "your operator's operands may change places", "commutes"},
    [OPT_MAP] = {"map", "CODE", "an expression in x and its index i, taken in place of x", "map"},
    [OPT_PREDICATE] = {"predicate", "CODE", "an expression in x and i, in place of flags",
                       "predicate"},
    [OPT_REVERSE] = {"reverse", NULL, "scan from the last element to the first", "reverse"},
    [OPT_BITS] = {"bits", "FROM:TO", "sort by these bits only, TO not included", "bits"},
    [OPT_INITIAL] = {"initial", "VALUE",
                     "stands in front of the input or each segment; unpack fills with it", NULL},
    [OPT_EXCLUSIVE] = {"exclusive", NULL, "a scan leaves each element out of its own result",
                       "exclusive"},
    [OPT_DESCENDING] = {"descending", NULL, "sort from the greatest key down", "descending"},
    [OPT_IN_PLACE] = {"in-place", NULL, "the output is the input (the default for sort)",
                      "in_place"},
    [OPT_OUT_OF_PLACE] = {"out-of-place", NULL, "the output is another buffer", "in_place"},
    [OPT_SIZE] = {"size", "N", "elements: 1000, 1e6, 2^24, 2^24+1, or the range 2^10..2^24",
                  "size"},
    [OPT_MAX_SIZE] = {"max-size", "N", "the largest size to try (default 2^20+7)", NULL},
    [OPT_DATA] = {"data", "NAME", "the distribution:", "data"},
    [OPT_SEGMENT_LENGTH] = {"segment-length", "N",
                            "the mean length of a segment or run (default 32)", "segment_length"},
    [OPT_KEPT] = {"kept", "SHARE", "the share that pack keeps (default 0.5)", "kept"},
    [OPT_CACHE] = {"cache", "STATE",
                   "warm (the default), or cold: empty the data caches before each sample",
                   "cache"},
    [OPT_STEPS] = {"steps", "N", "of heat (default 10), or the most of jacobi (default 10000)",
                   "steps"},
    [OPT_TOLERANCE] = {"tolerance", "X", "jacobi's residual over b (default 1e-10)", "tolerance"},
    [OPT_DISTRIBUTED] = {"distributed", NULL, "one problem across the ranks of primtune-mpi",
                         "distributed"},
    [OPT_DEVICE] = {"device", "DEVICE", "a number, cpu, gpu, accelerator, or part of a name", NULL},
    [OPT_VARIANT] = {"variant", "GLOB", "variants by name, by primitive/name or by class",
                     "variant"},
    [OPT_CONFIG] = {"config", "TEXT", "exactly this, such as scan/chained:tile=8192", NULL},
    [OPT_SWEEP] = {"sweep", NULL, "also time each config with one parameter changed at a time",
                   NULL},
    [OPT_CONFIGS_FROM] = {"configs-from", "FILE",
                          "also time the best configs of these results; may be repeated", NULL},
    [OPT_PROFILE] = {"profile", "FILE",
                     "choose from this tuned profile (default $PRIMTUNE_PROFILE)", NULL},
    [OPT_IMAGE] = {"image", "FILE", "a prebuilt FPGA image; nothing is built from source", NULL},
    [OPT_PREFIX] = {"prefix", "NAME", "of the files, and in place of pt in every name", NULL},
    [OPT_ONLY_TUNED] = {"only-tuned", NULL, "hold only the tuned variants, and the portable ones",
                        NULL},
    [OPT_EXPORT_FORMAT] = {"format", "NAME", "c (the default) or fpga", NULL},
    [OPT_NO_INT64] = {"no-int64", NULL, "for a board without 64-bit integers", NULL},
    [OPT_SEED] = {"seed", "N", "decides all that is random (default 1)", NULL},
    [OPT_RANDOM] = {"random", "N", "instead, N random problems and configs for each variant", NULL},
    [OPT_PEERS] = {"peers", NULL, "also time the other libraries that were built", NULL},
    [OPT_NO_BASELINE] = {"no-baseline", NULL, "leave out the serial baseline", NULL},
    [OPT_TIME] = {"time", "TIME", "how long to sample each config (default 0.25s)", NULL},
    [OPT_PROCESSES] = {"processes", "N", "measure in N rounds, each in a fresh process", NULL},
    [OPT_SAMPLING_BUDGET] = {"budget", "TIME",
                             "measure in rounds, until the times are precise or this is spent",
                             NULL},
    [OPT_LABEL] = {"label", "TEXT", "names this run in comparisons and reports", NULL},
    [OPT_BUDGET] = {"budget", "LIMIT",
                    "a time in all, or a number of evaluations a search (default 60s)", NULL},
    [OPT_STRATEGY] = {"strategy", "NAME", "model (the default), random or exhaustive", NULL},
    [OPT_EXPLAIN] = {"explain", NULL, "say which fact gave which starting value, and stop", NULL},
    [OPT_NO_TOPOLOGY] = {"no-topology", NULL, "start without knowing the caches", NULL},
    [OPT_RECORD] = {"record", "FILE", "save every evaluation in the T4 format", NULL},
    [OPT_REPLAY] = {"replay", "FILE", "search a recorded T4 space, with no device", NULL},
    [OPT_RESTART] = {"restart", NULL, "discard the journal of an unfinished run", NULL},
    [OPT_TIMEOUT] = {"timeout", "TIME", "give up on a build or a run after this (default 60s)",
                     NULL},
    [OPT_NO_CACHE] = {"no-cache", NULL, "neither read nor write built programs on disk", NULL},
    [OPT_REUSE_BUILDS] = {"reuse-builds", NULL, "do not start from empty program caches", NULL},
    [OPT_THRESHOLD] = {"threshold", "SHARE", "the least slowdown that fails (default 5%)", NULL},
    [OPT_PAIRED] = {"paired", NULL, "BASE and NEW are bench commands, to be run in turns", NULL},
    [OPT_FORMAT] = {"format", "NAME", "table, json, markdown or junit (default: as -o's name ends)",
                    NULL},
    [OPT_TO] = {"to", "NAME", "csv, google-benchmark, github-action-benchmark or t4", NULL},
    [OPT_TITLE] = {"title", "TEXT", "the page's heading", NULL},
    [OPT_JSON] = {"json", NULL, "print JSON", NULL},
    [OPT_HELP] = {"help", NULL, "show this; also -h", NULL},
};

const char *cli_option_name(cli_option option)
{
    return options[option].name;
}

const char *cli_option_value(cli_option option)
{
    return options[option].value;
}

const char *cli_option_axis(cli_option option)
{
    return options[option].axis;
}

static bool takes_list(cli_option option)
{
    const char *value = options[option].value;
    return options[option].axis &&
           (!value || (strcmp(value, "CODE") != 0 && option != OPT_OPERATOR));
}

static cli_option find_option(cli_state *cli, const cli_command *command, const char *word,
                              size_t length)
{
    if (strcmp(word, "-h") == 0 || strcmp(word, "--help") == 0)
        return OPT_HELP;
    pt_text choices = {0};
    cli_option found = OPT_END;
    for (const cli_option *o = command->options; *o; o++) {
        const char *name = options[*o].name;
        if ((word[1] == '-' && strlen(name) == length - 2 &&
             strncmp(name, word + 2, length - 2) == 0) ||
            (*o == OPT_OUTPUT && strcmp(word, "-o") == 0))
            found = *o;
        pt_print(&choices, "--%s, ", name);
    }
    if (!found)
        pt_fail(&cli->error, PT_INVALID, "%s has no option %.*s; the choices are: %s--help",
                command->name, (int)length, word, choices.data);
    free(choices.data);
    return found;
}

/* A list may be given in several parts. */
static void store(cli_state *cli, const cli_command *command, cli_option which, const char *value)
{
    char *earlier = cli->option[which];
    json_array_append_new(cli->all[which], pt_json_text(value));
    for (const cli_option *o = command->repeatable; earlier && o && *o; o++)
        if (*o == which)
            return;
    if (earlier && options[which].value && !takes_list(which))
        pt_fail(&cli->error, PT_INVALID, "--%s is given twice", options[which].name);
    cli->option[which] =
        pt_or_abort(earlier && *value ? pt_format("%s,%s", earlier, value) : strdup(value));
    free(earlier);
}

bool cli_parse(cli_state *cli, const cli_command *command, int argc, char **argv)
{
    cli->operands = argv;
    for (cli_option which = 0; which < OPTIONS; which++)
        cli->all[which] = json_array();
    cli->words = json_pack("[s]", command->name);
    for (int i = 0; i < argc; i++)
        json_array_append_new(cli->words, pt_json_text(argv[i]));
    for (int i = 0; i < argc && cli->error.status == PT_OK; i++) {
        const char *word = argv[i];
        if (word[0] != '-') {
            argv[cli->operand_count++] = argv[i];
            continue;
        }
        const size_t length = strcspn(word, "=");
        const cli_option which = find_option(cli, command, word, length);
        const bool takes_value = options[which].value;
        const char *value = word[length]                  ? word + length + 1
                            : takes_value && i + 1 < argc ? argv[++i]
                                                          : "";
        if (which && (takes_value ? !*value || strncmp(value, "--", 2) == 0 : word[length]))
            pt_fail(&cli->error, PT_INVALID, "--%s %s", options[which].name,
                    takes_value ? "needs a value" : "takes no value");
        else if (which)
            store(cli, command, which, value);
    }
    return cli->error.status == PT_OK;
}

char *cli_option_choices(cli_option option)
{
    return option == OPT_TYPE || option == OPT_VALUE_TYPE || option == OPT_IN_TYPE
               ? pt_list_names(PT_NAMES("", pt_types))
           : option == OPT_OP   ? pt_list_names((pt_names){"", pt_ops, PT_OPS, sizeof *pt_ops})
           : option == OPT_DATA ? pt_list_names(PT_NAMES("", pt_data_names))
                                : NULL;
}

/* A help text that ends with a colon goes on with the choices. */
char *cli_option_help(cli_option option)
{
    const char *help = options[option].help;
    char *choices = help[strlen(help) - 1] == ':' ? cli_option_choices(option) : NULL;
    char *whole =
        pt_or_abort(pt_format("%s%s%s", help, choices ? " " : "", choices ? choices : ""));
    free(choices);
    return whole;
}

static void print_option(cli_option which)
{
    const option_info *o = &options[which];
    char *help = cli_option_help(which);
    const int width = printf("  --%s %s", o->name, o->value ? o->value : "");
    printf("%*s%s\n", 24 - width, "", help);
    free(help);
}

void cli_print_help(const cli_command *command)
{
    printf("usage: primtune %s %s%s[OPTION...]\n\n%s.\n%s\n\n", command->name, command->operands,
           *command->operands ? " " : "", command->summary, command->details);
    for (const cli_option *o = command->options; *o; o++)
        print_option(*o);
    print_option(OPT_HELP);
    printf("\nexample: primtune %s %s\n", command->name, command->example);
}

bool cli_size(cli_state *cli, cli_option option, size_t *value)
{
    return !cli->option[option] || pt_parse_size(cli->option[option], value, &cli->error) ||
           pt_blame(&cli->error, "--%s", options[option].name);
}

bool cli_seconds(cli_state *cli, cli_option option, double *value)
{
    return !cli->option[option] || pt_parse_seconds(cli->option[option], value, &cli->error) ||
           pt_blame(&cli->error, "--%s", options[option].name);
}

bool cli_not_both(cli_state *cli, cli_option a, cli_option b)
{
    return !cli->option[a] || !cli->option[b] ||
           pt_fail(&cli->error, PT_INVALID, "--%s and --%s do not go together", options[a].name,
                   options[b].name);
}

/* Code goes into JSON, which is UTF-8, and to compilers, which do not all skip a byte-order mark.
 */
static json_t *code_of(cli_state *cli, cli_option which)
{
    enum { LARGEST_CODE = 1 << 20 };
    const char *given = cli->option[which];
    size_t size = strlen(given);
    char *text = which == OPT_OPERATOR ? pt_read_file(given, LARGEST_CODE, &size, &cli->error)
                                       : pt_or_abort(strdup(given));
    json_t *code =
        text && strlen(text) == size ? json_string(text + pt_byte_order_mark(text, size)) : NULL;
    if (!code)
        pt_fail(&cli->error, PT_INVALID, "--%s: %s is not text in UTF-8", options[which].name,
                which == OPT_OPERATOR ? given : "it");
    free(text);
    return code;
}

json_t *cli_axes(cli_state *cli)
{
    json_t *axes = json_object();
    for (cli_option which = 1; which < OPTIONS; which++) {
        const option_info *o = &options[which];
        if (!o->axis || !cli->option[which])
            continue;
        if (!json_object_get(axes, o->axis))
            json_object_set_new(axes, o->axis, json_array());
        json_t *values = json_object_get(axes, o->axis);
        if (!takes_list(which)) {
            json_array_append_new(values, code_of(cli, which));
            continue;
        }
        if (!o->value)
            json_array_append_new(values, json_boolean(which != OPT_OUT_OF_PLACE));
        char *list = pt_or_abort(strdup(cli->option[which]));
        char *rest = NULL;
        for (char *word = strtok_r(list, ", ", &rest); word; word = strtok_r(NULL, ", ", &rest))
            json_array_append_new(values, pt_json_text(word));
        free(list);
    }
    return axes;
}
