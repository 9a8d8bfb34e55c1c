/* What the commands share. Each command parses, calls and prints. */
#ifndef PT_CLI_H
#define PT_CLI_H

#include "discover.h"
#include "names.h"
#include "results.h"
#include "suite.h"
#include "worker.h"

enum { EXIT_FINE, EXIT_FAULTY_RESULT, EXIT_BAD_USE, EXIT_NO_DEVICE };

typedef enum cli_option {
    OPT_END,
    OPT_INPUT,
    OPT_FLAGS,
    OPT_VALUES,
    OPT_OFFSETS,
    OPT_OUTPUT,
    OPT_VALUES_OUTPUT,
    OPT_TYPE,
    OPT_VALUE_TYPE,
    OPT_VALUE_SIZE,
    OPT_IN_TYPE,
    OPT_OP,
    OPT_OPERATOR,
    OPT_OPERATOR_TEXT,
    OPT_FIELDS,
    OPT_COMMUTES,
    OPT_MAP,
    OPT_PREDICATE,
    OPT_REVERSE,
    OPT_BITS,
    OPT_INITIAL,
    OPT_EXCLUSIVE,
    OPT_DESCENDING,
    OPT_IN_PLACE,
    OPT_OUT_OF_PLACE,
    OPT_SIZE,
    OPT_MAX_SIZE,
    OPT_DATA,
    OPT_SEGMENT_LENGTH,
    OPT_KEPT,
    OPT_CACHE,
    OPT_STEPS,
    OPT_TOLERANCE,
    OPT_DISTRIBUTED,
    OPT_DEVICE,
    OPT_VARIANT,
    OPT_CONFIG,
    OPT_SWEEP,
    OPT_CONFIGS_FROM,
    OPT_PROFILE,
    OPT_IMAGE,
    OPT_PREFIX,
    OPT_ONLY_TUNED,
    OPT_EXPORT_FORMAT,
    OPT_NO_INT64,
    OPT_SEED,
    OPT_RANDOM,
    OPT_PEERS,
    OPT_NO_BASELINE,
    OPT_TIME,
    OPT_PROCESSES,
    OPT_SAMPLING_BUDGET,
    OPT_LABEL,
    OPT_BUDGET,
    OPT_STRATEGY,
    OPT_EXPLAIN,
    OPT_NO_TOPOLOGY,
    OPT_RECORD,
    OPT_REPLAY,
    OPT_RESTART,
    OPT_TIMEOUT,
    OPT_NO_CACHE,
    OPT_REUSE_BUILDS,
    OPT_THRESHOLD,
    OPT_PAIRED,
    OPT_FORMAT,
    OPT_TO,
    OPT_TITLE,
    OPT_JSON,
    OPT_HELP,
    OPTIONS,
} cli_option;

#define WHAT_OPTIONS                                                                               \
    OPT_TYPE, OPT_VALUE_TYPE, OPT_VALUE_SIZE, OPT_IN_TYPE, OPT_OP, OPT_OPERATOR,                   \
        OPT_OPERATOR_TEXT, OPT_FIELDS, OPT_COMMUTES, OPT_MAP, OPT_PREDICATE, OPT_EXCLUSIVE,        \
        OPT_REVERSE, OPT_DESCENDING, OPT_BITS
#define PROBLEM_OPTIONS WHAT_OPTIONS, OPT_IN_PLACE, OPT_OUT_OF_PLACE
#define FILE_OPTIONS OPT_INPUT, OPT_FLAGS, OPT_VALUES, OPT_OFFSETS
#define APP_OPTIONS OPT_STEPS, OPT_TOLERANCE, OPT_DISTRIBUTED
#define INPUT_OPTIONS OPT_SIZE, OPT_DATA, OPT_SEGMENT_LENGTH, OPT_KEPT, FILE_OPTIONS, APP_OPTIONS

typedef struct cli_state {
    char *option[OPTIONS]; /* NULL if it was not given; "" for one that takes no value */
    json_t *all[OPTIONS];  /* every value of one that may be repeated; `option` has the first */
    json_t *words;         /* the command line, from the command's name on */
    char **operands;
    int operand_count;
    pt_error error;

    const struct cli_crew *crew; /* NULL but in primtune-mpi */
    bool is_distributed;         /* set by cli_suite */
    bool is_helper; /* this rank worked for another, and has nothing of its own to show */

    /* Set by cli_find_devices. */
    pt_topology topology;
    pt_device_list devices;
    size_t *selected;
    size_t selected_count;
    char *cache_folder; /* or NULL */
    char *empty_caches; /* a folder that goes when the command ends, or NULL */
} cli_state;

typedef struct cli_command {
    const char *name, *operands, *summary, *details, *example;
    const cli_option *options;    /* ends with OPT_END */
    const cli_option *repeatable; /* the same, or NULL */

    /* Returns the exit status. An error that it leaves is printed, and then decides that. */
    int (*run)(cli_state *cli);
} cli_command;

extern const cli_command devices_command, list_command, check_command, run_command, bench_command,
    tune_command, compare_command, report_command, convert_command, export_command, explain_command;

#define CLI_PURPOSE "find the fastest correct reduce, scan, pack and sort on any OpenCL device"

/* ---- commands.c ---- */

/* `crew` is NULL but in primtune-mpi. */
int cli_main(int argc, char **argv, const struct cli_crew *crew);

/* The exit status that an error calls for. */
int cli_status_of(const pt_error *error);

/* What `tune` writes. */
static inline const char *cli_profile_path(const cli_state *cli)
{
    return cli->option[OPT_OUTPUT] ? cli->option[OPT_OUTPUT] : "primtune-profile.json";
}

/* ---- manual.c: each takes the commands, ending with NULL ---- */

void cli_print_manual(const cli_command *const *commands);
void cli_print_completion(const cli_command *const *commands);

/* ---- options.c ---- */

bool cli_parse(cli_state *cli, const cli_command *command, int argc, char **argv);
void cli_print_help(const cli_command *command);
const char *cli_option_name(cli_option option);
const char *cli_option_value(cli_option option); /* "FILE", or NULL if it takes none */

/* The caller frees these. There are no choices, and so NULL, for most. */
char *cli_option_choices(cli_option option);
char *cli_option_help(cli_option option);

/* Each leaves `value` alone if the option was not given. */
bool cli_size(cli_state *cli, cli_option option, size_t *value);
bool cli_seconds(cli_state *cli, cli_option option, double *value);
bool cli_timeout(cli_state *cli, double *seconds);

/* Fails if both were given. */
bool cli_not_both(cli_state *cli, cli_option a, cli_option b);

/* The axes that the options give. */
json_t *cli_axes(cli_state *cli);

/* The axis that an option sets, or NULL. */
const char *cli_option_axis(cli_option option);

/* ---- cases.c ---- */

/* The cases that the operands and options name. Without a suite among the operands, `unnamed_suite`
 * serves if it is not NULL. */
bool cli_suite(cli_state *cli, const char *unnamed_suite, size_t default_size, pt_suite *suite);

/* Whether any of its cases does. */
bool cli_suite_admits(const pt_suite *suite, const pt_variant *variant);

/* ---- output.c ---- */

/* The writer with that name or, if it is NULL, the one that -o's name asks for. */
const pt_writer *cli_find_writer(cli_state *cli, pt_names writers, const char *name,
                                 cli_option naming);

/* Writes the text to the file, or without one to standard output, and frees it. */
bool cli_emit(cli_state *cli, const char *path, char *text);

/* ---- setup.c ---- */

/* Loads the topology, and selects the devices that --device matches, or all. */
bool cli_find_devices(cli_state *cli);

/* Fails, with the choices, if several are selected. */
bool cli_one_device(cli_state *cli);

/* Gives the workers empty program caches, primtune's and the drivers' own, unless --reuse-builds.
 * Development drivers share a version string, so a cache cannot tell them apart. */
bool cli_empty_caches(cli_state *cli);

/* Checks that an output option's file can be written, and is none of the files that are read. */
bool cli_check_output(cli_state *cli, const char *path);

/* Calls `work` with a started worker for each selected device. A device that fails is reported and
 * the others still run. Returns false after such a failure, an error or an interruption. */
typedef void device_work(cli_state *cli, pt_worker *worker, void *context);
typedef enum cli_use { CLI_BUILDS_AFRESH, CLI_USES_CACHE, CLI_ONLY_DESCRIBES } cli_use;
bool cli_for_each_device(cli_state *cli, cli_use use, device_work *work, void *context);

void cli_announce_device(const pt_worker *worker);

/* Announces the worker's device, appends it to a result file, and returns its index there. */
json_int_t cli_record_device(const cli_state *cli, const pt_worker *worker, json_t *document);

/* Notes the command line and the label in a result file. */
void cli_record_command(const cli_state *cli, json_t *document);

/* Appends a result to a result file, and takes it. */
void cli_record_result(cli_state *cli, json_t *document, json_t *result);

/* Writes the results to -o, if it was given, and returns the exit status that they call for. */
int cli_conclude(cli_state *cli, json_t *document, bool completed);

void cli_release(cli_state *cli);

#endif
