/* From operands and options to a suite. */
#include "crew.h"

#include "axis.h"

#include <string.h>

/* Operands are primitives, and at most one suite. A config names its primitive too. */
static bool sort_operands(cli_state *cli, json_t *axes, const char **suite_name)
{
    json_t *primitives = json_array();
    for (int i = 0; i < cli->operand_count; i++) {
        pt_error not_one = {0};
        const char *word = cli->operands[i];
        if (pt_find_name(PT_NAMES("", pt_primitives), word, &not_one) >= 0 ||
            (pt_app_in(word) && !strchr(word, '/')))
            json_array_append_new(primitives, json_string(word));
        else if (*suite_name)
            pt_fail(&cli->error, PT_INVALID,
                    "neither '%s' nor '%s' is a primitive, and only one suite is run", *suite_name,
                    word);
        else
            *suite_name = word;
        pt_error_clear(&not_one);
    }
    const bool takes_configs_own = json_array_size(primitives) == 0 && !*suite_name;
    for (size_t i = 0; i < json_array_size(cli->all[OPT_CONFIG]); i++) {
        const pt_variant *variant = pt_config_variant(
            json_string_value(json_array_get(cli->all[OPT_CONFIG], i)), &cli->error);
        if (variant && takes_configs_own)
            json_array_append_new(primitives, json_string(pt_variant_title(variant)));
        if (variant && variant->distributed)
            json_object_set_new(axes, "distributed", json_true());
    }
    if (json_array_size(primitives))
        json_object_set(axes, "primitive", primitives);
    json_decref(primitives);
    return cli->error.status == PT_OK;
}

static bool applies(cli_option which, const pt_case *c, pt_error *error)
{
    const pt_primitive primitive = c->problem.primitive;
    const char *axis = cli_option_axis(which);
    if (which >= OPT_INPUT && which <= OPT_OFFSETS)
        return c->files.path[which - OPT_INPUT] && (which == OPT_INPUT || !c->problem.application);
    if (which == OPT_INITIAL)
        return pt_primitives[primitive].maps || primitive == PT_UNPACK;
    if (which == OPT_COMMUTES)
        return c->problem.own;
    return !axis || which == OPT_VARIANT || which == OPT_OUT_OF_PLACE ||
           pt_axis_applies((unsigned)pt_find_name(PT_NAMES("axis", pt_axis_names), axis, error),
                           &c->problem);
}

/* An option that no case has a use for is a mistake, and ignoring it would hide that. */
static bool check_options_apply(cli_state *cli, const pt_suite *suite)
{
    for (cli_option which = OPT_INPUT; which < OPTIONS; which++) {
        bool used = !cli->option[which];
        for (size_t i = 0; !used && i < suite->count; i++)
            used = applies(which, &suite->items[i].c, &cli->error);
        if (!used)
            return pt_fail(&cli->error, PT_INVALID, "--%s does not apply to %s",
                           cli_option_name(which),
                           pt_problem_describe(&suite->items[0].c.problem).text);
    }
    return true;
}

/* A typo in a config is bad usage, whatever the device. */
static bool check_configs(cli_state *cli, const pt_suite *suite)
{
    const pt_limits any = {.cores = 1, .max_group = 1};
    for (size_t i = 0; i < json_array_size(cli->all[OPT_CONFIG]); i++) {
        const char *text = json_string_value(json_array_get(cli->all[OPT_CONFIG], i));
        const pt_variant *variant = pt_config_variant(text, &cli->error);
        const pt_item *item = suite->items;
        while (item < suite->items + suite->count && !pt_solves(variant, &item->c.problem))
            item++;
        if (item == suite->items + suite->count)
            return pt_fail(&cli->error, PT_INVALID, "--config is for %s, not %s",
                           pt_variant_title(variant),
                           pt_problem_describe(&suite->items->c.problem).text);
        if (!pt_config_parse(&(pt_config){0}, text, &any, &item->c.problem, &cli->error))
            return false;
    }
    return true;
}

/* File names go into JSON, which is UTF-8. */
static bool check_file_names(cli_state *cli)
{
    for (cli_option which = OPT_INPUT; which <= OPT_OFFSETS; which++) {
        json_t *name = json_string(cli->option[which] ? cli->option[which] : "");
        if (!name)
            return pt_fail(&cli->error, PT_INVALID, "the name after --%s is not UTF-8",
                           cli_option_name(which));
        json_decref(name);
        const bool stands_alone = which == OPT_FLAGS && cli->operand_count == 1 &&
                                  strcmp(cli->operands[0], pt_primitives[PT_ENUMERATE].name) == 0;
        if (cli->option[which] && !cli->option[OPT_INPUT] && !stands_alone)
            return pt_fail(&cli->error, PT_INVALID, "--%s needs --input", cli_option_name(which));
    }
    return true;
}

/* An application takes all its files from --input, in its own order. */
static pt_files files_of(cli_state *cli, const json_t *axes)
{
    const json_t *inputs = cli->all[OPT_INPUT];
    const json_t *primitives = json_object_get(axes, "primitive");
    const bool is_application = json_array_size(primitives) == 1 &&
                                pt_app_in(json_string_value(json_array_get(primitives, 0)));
    pt_files files = {{cli->option[OPT_INPUT], cli->option[OPT_FLAGS], cli->option[OPT_VALUES],
                       cli->option[OPT_OFFSETS]}};
    if (json_array_size(inputs) > (is_application ? PT_APP_INPUTS : 1))
        pt_fail(&cli->error, PT_INVALID, "--input is given %s",
                is_application ? "too often" : "twice");
    for (unsigned i = 1; i < PT_APP_INPUTS && i < json_array_size(inputs); i++)
        files.path[i] = json_string_value(json_array_get(inputs, i));
    return files;
}

static bool fail_without_ranks(cli_state *cli)
{
    return pt_fail(&cli->error, PT_INVALID,
                   "what is distributed needs primtune-mpi; see docs/cluster.md");
}

/* A case that is distributed takes all the ranks that there are. */
static bool spread_cases(cli_state *cli, pt_suite *suite)
{
    const bool spread = suite->items[0].c.problem.ranks;
    if (spread && !cli->crew)
        return fail_without_ranks(cli);
    for (pt_item *item = suite->items; item < suite->items + suite->count; item++) {
        if ((item->c.problem.ranks > 0) != spread)
            return pt_fail(&cli->error, PT_INVALID,
                           "cases that are distributed need a run of their own");
        item->c.problem.ranks = spread ? cli->crew->ranks : 0;
    }
    cli->is_distributed = spread;
    return true;
}

bool cli_suite(cli_state *cli, const char *unnamed_suite, size_t default_size, pt_suite *suite)
{
    char *const *given = cli->option;
    size_t seed = 1;
    const char *name = NULL;
    json_t *axes = cli_axes(cli);
    json_t *document = NULL;
    if (cli->error.status == PT_OK && cli_size(cli, OPT_SEED, &seed) &&
        cli_not_both(cli, OPT_OPERATOR, OPT_OPERATOR_TEXT) &&
        cli_not_both(cli, OPT_OPERATOR, OPT_OP) && cli_not_both(cli, OPT_OPERATOR_TEXT, OPT_OP) &&
        cli_not_both(cli, OPT_VALUE_TYPE, OPT_VALUE_SIZE) &&
        cli_not_both(cli, OPT_CONFIG, OPT_VARIANT) && cli_not_both(cli, OPT_INPUT, OPT_SIZE) &&
        cli_not_both(cli, OPT_INPUT, OPT_DATA) && cli_not_both(cli, OPT_FLAGS, OPT_KEPT) &&
        cli_not_both(cli, OPT_FLAGS, OPT_SEGMENT_LENGTH) && check_file_names(cli) &&
        sort_operands(cli, axes, &name)) {
        name = name ? name : unnamed_suite;
        document = name ? pt_suite_load(name, &cli->error) : json_object();
    }
    const pt_case base = {
        .problem = {.type = given[OPT_INPUT] ? PT_NO_TYPE : PT_U32},
        .size = default_size,
        .segment_length = PT_DEFAULT_SEGMENT_LENGTH,
        .kept = PT_DEFAULT_KEPT,
        .seed = seed,
        .files = files_of(cli, axes),
    };
    *suite = (pt_suite){0};
    /* Asked first, because the plain program does not know such a suite's collectives. */
    const bool asks_for_ranks =
        json_is_true(json_object_get(document, "distributed")) || given[OPT_DISTRIBUTED];
    const bool ok = document && (!asks_for_ranks || cli->crew || fail_without_ranks(cli)) &&
                    cli->error.status == PT_OK &&
                    pt_suite_expand(suite, name ? name : "", document, axes, &base, &cli->error) &&
                    spread_cases(cli, suite) && check_configs(cli, suite) &&
                    check_options_apply(cli, suite);
    json_decref(document);
    json_decref(axes);
    return ok;
}

bool cli_suite_admits(const pt_suite *suite, const pt_variant *variant)
{
    bool admits = false;
    for (size_t i = 0; i < suite->count; i++)
        admits |= pt_item_admits(&suite->items[i], variant);
    return admits;
}
