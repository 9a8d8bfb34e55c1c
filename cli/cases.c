/* From operands and options to a suite. */
#include "cli.h"

#include "axis.h"

#include <string.h>

/* Operands are primitives, and at most one suite. A config names its primitive too. */
static bool sort_operands(cli_state *cli, json_t *axes, const char **suite_name)
{
    json_t *primitives = json_array();
    for (int i = 0; i < cli->operand_count; i++) {
        pt_error not_one = {0};
        const char *word = cli->operands[i];
        if (pt_find_name(PT_NAMES("", pt_primitives), word, &not_one) >= 0)
            json_array_append_new(primitives, json_string(word));
        else if (*suite_name)
            pt_fail(&cli->error, PT_INVALID,
                    "neither '%s' nor '%s' is a primitive, and only one suite is run", *suite_name,
                    word);
        else
            *suite_name = word;
        pt_error_clear(&not_one);
    }
    const char *config = cli->option[OPT_CONFIG];
    const pt_variant *variant = config ? pt_config_variant(config, &cli->error) : NULL;
    const char *own = variant ? pt_primitives[variant->primitive].name : NULL;
    for (size_t i = 0; own && i < json_array_size(primitives); i++) {
        const char *name = json_string_value(json_array_get(primitives, i));
        if (pt_primitives[pt_find_name(PT_NAMES("", pt_primitives), name, &cli->error)].family !=
            variant->primitive)
            pt_fail(&cli->error, PT_INVALID, "--config is for %s, not %s", own, name);
    }
    if (own && json_array_size(primitives) == 0 && !*suite_name)
        json_array_append_new(primitives, json_string(own));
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
        return c->files.path[which - OPT_INPUT];
    if (which == OPT_INITIAL)
        return pt_primitives[primitive].maps || primitive == PT_UNPACK;
    if (which == OPT_COMMUTES)
        return c->problem.own;
    return !axis || which == OPT_VARIANT || which == OPT_OUT_OF_PLACE ||
           pt_axis_applies((unsigned)pt_find_name(PT_NAMES("axis", pt_axis_names), axis, error),
                           primitive);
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

/* A config is for one family, so of a suite only that family's cases remain. */
static bool keep_family(cli_state *cli, pt_suite *suite)
{
    const pt_variant *variant =
        cli->option[OPT_CONFIG] ? pt_config_variant(cli->option[OPT_CONFIG], &cli->error) : NULL;
    size_t kept = 0;
    for (size_t i = 0; i < suite->count; i++) {
        if (!variant || pt_family(&suite->items[i].c.problem) == variant->primitive) {
            suite->items[kept++] = suite->items[i];
        } else {
            json_decref(suite->items[i].variants);
            json_decref(suite->items[i].algorithms);
        }
    }
    suite->count = kept;
    return kept > 0 ||
           pt_fail(&cli->error, PT_INVALID, "the suite has no case that --config is for");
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
        .files = {{given[OPT_INPUT], given[OPT_FLAGS], given[OPT_VALUES], given[OPT_OFFSETS]}},
    };
    *suite = (pt_suite){0};
    bool ok = document &&
              pt_suite_expand(suite, name ? name : "", document, axes, &base, &cli->error) &&
              keep_family(cli, suite) && check_options_apply(cli, suite);
    json_decref(document);
    json_decref(axes);
    /* A typo in a config is bad usage, whatever the device. */
    pt_config config;
    const pt_limits any = {.cores = 1, .max_group = 1};
    for (size_t i = 0; ok && i < json_array_size(cli->configs); i++)
        ok = pt_config_parse(&config, json_string_value(json_array_get(cli->configs, i)), &any,
                             &suite->items[0].c.problem, &cli->error);
    return ok;
}
