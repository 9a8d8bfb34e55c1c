/* Runs one primitive on your files, by the path that the library's calls take. */
#include "crew.h"

#include "element.h"
#include "file.h"
#include "request.h"
#include "running.h"
#include "text.h"

#include <stdlib.h>
#include <string.h>

static bool check_files(cli_state *cli, const pt_case *c)
{
    static const cli_option options[PT_KEPT] = {OPT_INPUT,   OPT_FLAGS,  OPT_VALUES,
                                                OPT_OFFSETS, OPT_OUTPUT, OPT_VALUES_OUTPUT};
    char *const *given = cli->option;
    const pt_problem *problem = &c->problem;
    const char *name = pt_problem_title(problem);
    for (unsigned array = problem->application ? PT_OUT : 0; array < PT_KEPT; array++) {
        const bool exists = pt_case_shape(c, array).element_size > 0;
        const bool is_optional = array == PT_OUT
                                     ? cli_prints_result(c)
                                     : array == PT_VALUES_OUT && problem->primitive == PT_ARGSORT;
        if (exists && !is_optional && !(problem->application && array == PT_VALUES_OUT) &&
            !given[options[array]])
            return pt_fail(&cli->error, PT_INVALID, "%s needs %s%s", name,
                           array == PT_OUT ? "-o, for its " : "--",
                           cli_option_name(options[array]));
        if (given[options[array]] && (!exists || (is_optional && array != PT_OUT)))
            return pt_fail(&cli->error, PT_INVALID, "--%s does not apply to this %s",
                           cli_option_name(options[array]), name);
    }
    if (pt_is_same_file(given[OPT_VALUES_OUTPUT], given[OPT_OUTPUT]))
        return pt_fail(&cli->error, PT_INVALID, "-o and --values-output are the same file");
    return cli_check_output(cli, given[OPT_OUTPUT]) &&
           cli_check_output(cli, given[OPT_VALUES_OUTPUT]);
}

/* A struct is given as its fields, with commas between. */
static bool read_initial(char *text, cli_running *r, pt_error *error)
{
    const pt_problem *problem = &r->c.problem;
    const size_t fields = pt_max(problem->fields, 1);
    size_t count = 0;
    char *rest = NULL;
    for (char *word = strtok_r(text, ", ", &rest); word; word = strtok_r(NULL, ", ", &rest)) {
        uint64_t bits = 0;
        if (!pt_parse_element(problem->type, word, &bits, error))
            return pt_blame(error, "--initial");
        if (count++ < fields)
            pt_store_bits(&r->initial, pt_types[problem->type].size, count - 1, bits);
    }
    return count == fields ||
           pt_fail(error, PT_INVALID, "--initial has %zu numbers, and an element has %zu", count,
                   fields);
}

static bool check_request(cli_state *cli, cli_running *r, const pt_suite *suite)
{
    if (suite->count != 1)
        return pt_fail(&cli->error, PT_INVALID,
                       "run takes one primitive, one type and one operator");
    r->c = suite->items[0].c;
    const pt_problem *problem = &r->c.problem;
    if (cli->option[OPT_TIMEOUT] && !problem->ranks)
        return pt_fail(&cli->error, PT_INVALID, "--timeout applies only with --distributed");
    if (!check_files(cli, &r->c) || !cli_timeout(cli, &r->timeout_s))
        return false;
    r->c.rank = cli_rank(cli);
    if (problem->ranks && !problem->application) {
        r->c.whole = r->c.size;
        r->c.first = r->c.whole * r->c.rank / problem->ranks;
        r->c.size = r->c.whole * (r->c.rank + 1) / problem->ranks - r->c.first;
    }
    if (cli->option[OPT_INITIAL])
        return read_initial(cli->option[OPT_INITIAL], r, &cli->error);
    return !pt_needs_initial(problem, suite->items[0].c.size) ||
           pt_fail(&cli->error, PT_INVALID, "'%s' has no identity, so this needs --initial",
                   pt_ops[problem->op].name);
}

static bool open_device(cli_state *cli, cli_running *r, const pt_item *item)
{
    if (!cli_find_devices(cli) || !cli_one_device(cli))
        return false;
    const pt_device *device = &cli->devices.devices[cli->selected[0]];
    const pt_variant *named = NULL;
    for (const pt_variant *const *variant = pt_variants; cli->option[OPT_VARIANT] && *variant;
         variant++) {
        if (pt_item_admits(item, *variant) && named)
            return pt_fail(&cli->error, PT_INVALID,
                           "--variant matches both %s and %s; run takes one", named->name,
                           (*variant)->name);
        named = pt_item_admits(item, *variant) ? *variant : named;
    }
    char *config = named ? pt_format("%s/%s", pt_variant_title(named), named->name) : NULL;
    const pt_options options = {cli->option[OPT_PROFILE], config ? config : cli->option[OPT_CONFIG],
                                cli->cache_folder, .may_block = true, cli->option[OPT_IMAGE]};
    const bool ok = pt_case_fits(&r->c, 1, device, &cli->topology, &cli->error) &&
                    pt_station_open(&r->station, device->id, &cli->topology, &options, &cli->error);
    free(config);
    return ok;
}

static bool compute_primitive(const cli_running *r, const void *initial, pt_error *error)
{
    pt_request request = {r->c.problem, r->c.size, pt_case_segments(&r->c), .initial = initial};
    for (unsigned i = 0; i < PT_ARRAYS; i++)
        request.array[i].buffer = r->buffer[i];
    pt_company *company = r->station.company;
    return company ? company->submit(company, request, error)
                   : pt_submit(r->station.engine, r->station.queue, request, NULL, error);
}

static bool compute(cli_state *cli, cli_running *r)
{
    const cli_crew *crew = r->c.problem.ranks ? cli->crew : NULL;
    if (crew && !crew->join(cli, &r->station))
        return false;
    if (crew)
        crew->watch(r->timeout_s, pt_max(r->c.size, r->c.whole));
    const bool ok =
        r->c.problem.application
            ? cli_compute_application(r, &cli->error)
            : compute_primitive(r, cli->option[OPT_INITIAL] ? &r->initial : NULL, &cli->error);
    if (crew)
        crew->rest();
    return ok;
}

static void print_result(const pt_problem *problem, const void *out, const cl_ulong *index)
{
    if (index)
        printf("%lld ", (long long)*index);
    for (size_t i = 0, fields = pt_max(problem->fields, 1); i < fields; i++)
        printf("%s%c",
               pt_element_words(problem->type, pt_load_bits(out, pt_types[problem->type].size, i))
                   .text,
               i + 1 < fields ? ' ' : '\n');
}

typedef struct output {
    pt_type type;
    const void *elements;
    size_t count, columns;
} output;

/* The ranks' parts of an array that is spread go to rank 0, which writes them. Returns how many
 * elements that wrote. */
static size_t write_array(const cli_running *r, bool is_spread, const char *path, output a,
                          pt_error *error)
{
    pt_company *company = is_spread ? r->station.company : NULL;
    const size_t size = pt_types[a.type].size * pt_max(a.columns, 1);
    size_t bytes = a.count * size;
    void *whole = company ? company->gather(company, a.elements, &bytes) : NULL;
    if (r->c.rank == 0 && error->status == PT_OK)
        pt_array_write(path, a.type, whole ? whole : a.elements, bytes / size, a.columns, error);
    free(whole);
    return bytes / size;
}

/* Argsort's output is its indices. */
static void save(cli_state *cli, cli_running *r)
{
    pt_error *error = &cli->error;
    const pt_problem *problem = &r->c.problem;
    const bool gives_order = problem->primitive == PT_ARGSORT;
    const char *path = gives_order ? NULL : cli->option[OPT_OUTPUT];
    const char *values_path = cli->option[gives_order ? OPT_OUTPUT : OPT_VALUES_OUTPUT];
    const cl_ulong *kept = cli_map(r, PT_KEPT, 1, CL_MAP_READ, error);
    const size_t count = kept && pt_primitives[problem->primitive].shrinks
                             ? *kept
                             : pt_case_shape(&r->c, PT_OUT).count;
    const void *out = cli_map(r, PT_OUT, count, CL_MAP_READ, error);
    const void *values = cli_map(r, PT_VALUES_OUT, count, CL_MAP_READ, error);
    const bool reduces = pt_family(problem) == PT_REDUCE;
    const bool ok = pt_agree(&r->station, error, NULL);
    size_t written = count;
    if (ok && path && (!reduces || r->c.rank == 0))
        written = write_array(r, !reduces, path,
                              (output){problem->type, out, count, problem->fields}, error);
    if (ok && values)
        write_array(r, true, values_path,
                    (output){problem->value_type, values, count, problem->value_fields}, error);
    if (error->status == PT_OK && r->c.rank == 0 && reduces)
        print_result(problem, out, kept);
    else if (error->status == PT_OK && r->c.rank == 0 && kept)
        fprintf(stderr, "kept %llu of %zu\n", (unsigned long long)(r->c.whole ? written : *kept),
                pt_max(r->c.size, r->c.whole));
    cli_unmap_all(r, error);
}

static int run(cli_state *cli)
{
    if (!cli->option[OPT_INPUT] && !cli->option[OPT_FLAGS])
        return pt_fail(&cli->error, PT_INVALID, "run needs --input");
    pt_suite suite;
    cli_running r = {0};
    if (cli_suite(cli, NULL, 0, &suite) && check_request(cli, &r, &suite) &&
        open_device(cli, &r, &suite.items[0]) && cli_load(&r, &cli->error) && compute(cli, &r))
        (r.c.problem.application ? cli_save_application : save)(cli, &r);
    for (unsigned i = 0; i < PT_ARRAYS; i++)
        if (r.buffer[i])
            clReleaseMemObject(r.buffer[i]);
    pt_station_close(&r.station);
    pt_suite_release(&suite);
    return EXIT_FINE;
}

const cli_command run_command = {
    .name = "run",
    .operands = "PRIMITIVE",
    .summary = "Run one primitive or application on your own data",
    .details =
        "'primtune list' names the primitives. An array of any shape is read flat, in C order.\n"
        "An output is .npy if its name ends so, and raw otherwise. Reduce prints its result,\n"
        "and argmin the index and the element.",
    .example = "scan --input x.npy --op max -o y.npy",
    .options = (const cli_option[]){OPT_INPUT, OPT_FLAGS, OPT_VALUES, OPT_OFFSETS, OPT_OUTPUT,
                                    OPT_VALUES_OUTPUT, WHAT_OPTIONS, APP_OPTIONS, OPT_INITIAL,
                                    OPT_DEVICE, OPT_VARIANT, OPT_CONFIG, OPT_PROFILE, OPT_IMAGE,
                                    OPT_NO_CACHE, OPT_TIMEOUT, OPT_END},
    .repeatable = (const cli_option[]){OPT_INPUT, OPT_END},
    .run = run,
};
