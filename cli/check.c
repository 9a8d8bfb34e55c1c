#include "cli.h"

#include "check.h"
#include "machine.h"
#include "random.h"
#include "results.h"
#include "text.h"

#include <stdlib.h>
#include <string.h>

typedef struct checking {
    cli_state *cli;
    pt_suite suite;
    size_t max_size, random_count;
    bool whole_image;
    pt_tuning tuning;
    json_t *document;
    pt_worker *worker;
    json_int_t device;
    size_t tally[PT_CRASHED + 1];
} checking;

static void report(checking *k, const pt_case *c, const char *config, json_t *outcome)
{
    const pt_verdict verdict = pt_verdict_of(outcome);
    printf("%-12s %-42s %s\n", pt_verdict_names[verdict], pt_problem_describe(&c->problem).text,
           config);
    if (verdict != PT_PASSED)
        printf("%13s%s\n", "", pt_reason_of(outcome));
    if (verdict > PT_WAS_REFUSED) {
        char *command = pt_check_command(k->worker->device_number, outcome);
        printf("%13sto repeat: %s\n", "", command);
        free(command);
    }
    fflush(stdout);
    k->tally[verdict]++;
    json_object_set_new(outcome, "device", json_integer(k->device));
    cli_record_result(k->cli, k->document, outcome);
}

static bool check_config(checking *k, const pt_case *c, const pt_config *config)
{
    const pt_device *device = &k->worker->device;
    const pt_config_text text = pt_config_format(config);
    size_t sizes[PT_MOST_CHECK_SIZES] = {c->size};
    const size_t count = c->size == PT_ANY_SIZE ? pt_check_sizes(config, 0, k->max_size, sizes) : 1;
    pt_case largest = *c;
    largest.size = sizes[count - 1];
    pt_error refusal = {0};
    json_t *outcome = NULL;
    if (pt_config_accepts(config, &device->limits, &refusal) &&
        pt_case_fits(&largest, PT_WORKLOAD_COPIES, device, &k->cli->topology, &refusal)) {
        outcome = pt_check_config(k->worker, c, text.text, sizes, count, &k->cli->error);
    } else {
        outcome = pt_case_to_json(&largest);
        json_object_set_new(outcome, "config", json_string(text.text));
        json_object_update_new(outcome, pt_failed_outcome(PT_WAS_REFUSED, pt_error_text(&refusal)));
    }
    pt_error_clear(&refusal);
    if (outcome)
        report(k, c, text.text, outcome);
    return outcome;
}

static bool check_at_random(checking *k, const pt_case *base, const pt_variant *variant)
{
    pt_random random = {
        pt_hash(base->seed, variant->name, strlen(variant->name)) + variant->primitive, 0};
    bool going = true;
    for (size_t i = 0; going && i < k->random_count; i++) {
        pt_case c = *base;
        pt_config config;
        pt_draw_config(&random, variant, &k->worker->device.limits, &c, &config);
        going = check_config(k, &c, &config);
    }
    return going;
}

/* Each config that the image has for the item's problem. */
static bool check_held(checking *k, const pt_item *item)
{
    const pt_chooser chooser = {&k->worker->device, .tuning = {.image = k->tuning.image}};
    size_t count = 0;
    pt_choice *choices = pt_list_choices(&chooser, &item->c.problem, &count, &k->cli->error);
    bool going = choices;
    for (size_t i = 0; going && i < count; i++)
        going = !pt_item_admits(item, choices[i].config.stage[0].variant) ||
                check_config(k, &item->c, &choices[i].config);
    free(choices);
    return going;
}

/* With nothing named, that is all that the image holds. */
static bool check_image(checking *k)
{
    const pt_image *image = &k->tuning.image;
    bool going = true;
    for (const pt_image_entry *entry = image->entries;
         going && entry < image->entries + image->entry_count; entry++) {
        pt_case c = k->suite.items[0].c;
        pt_config config;
        c.problem = entry->problem;
        going = pt_config_parse(&config, entry->config, &k->worker->device.limits, &c.problem,
                                &k->cli->error) &&
                check_config(k, &c, &config);
    }
    return going;
}

static bool check_item(checking *k, const pt_item *item)
{
    const pt_device *device = &k->worker->device;
    const pt_case *c = &item->c;
    const char *named = k->cli->option[OPT_CONFIG];
    pt_config config;
    if (named && !pt_solves(pt_config_variant(named, &k->cli->error), &c->problem))
        return true;
    if (named)
        return pt_config_parse(&config, named, &device->limits, &c->problem, &k->cli->error) &&
               check_config(k, c, &config);

    if (k->tuning.image.path)
        return check_held(k, item);
    bool going = true;
    for (const pt_variant *const *variant = pt_variants; going && *variant; variant++) {
        if (!pt_item_admits(item, *variant) || (json_array_size(item->variants) == 0 &&
                                                (!pt_variant_is_safe(*variant, &device->limits) ||
                                                 ((*variant)->class == PT_CLASS_TEXTBOOK &&
                                                  c->problem.primitive != (*variant)->primitive))))
            continue;
        pt_config_suggest(&config, *variant, &device->limits, &c->problem);
        going = k->random_count && !c->problem.application ? check_at_random(k, c, *variant)
                                                           : check_config(k, c, &config);
    }

    return going;
}

/* An entry whose variant is gone is passed over, as it is when a config is chosen. */
static bool check_entry(checking *k, const pt_profile_entry *entry)
{
    const pt_device *device = &k->worker->device;
    const pt_model model = pt_model_of(device);
    pt_error passed_over = {0};
    pt_config config;
    const bool applies =
        pt_model_fits(&entry->model, &model) &&
        pt_config_parse(&config, entry->config, &device->limits, &entry->problem, &passed_over);
    pt_error_clear(&passed_over);
    for (const pt_item *item = k->suite.items; applies && item < k->suite.items + k->suite.count;
         item++) {
        if (pt_item_admits(item, config.stage[0].variant) && !pt_case_is_from_files(&item->c)) {
            pt_case c = item->c;
            c.problem = entry->problem;
            return check_config(k, &c, &config);
        }
    }
    return true;
}

static void check_device(cli_state *cli, pt_worker *worker, void *context)
{
    checking *k = context;
    k->worker = worker;
    k->device = cli_record_device(cli, worker, k->document);
    k->tally[PT_WRONG] += worker->failed_probe != NULL;
    bool going = !k->whole_image || check_image(k);
    for (size_t i = 0; going && !k->whole_image && i < k->suite.count; i++)
        going = check_item(k, &k->suite.items[i]);
    for (size_t i = 0; going && !cli->option[OPT_CONFIG] && i < k->tuning.count; i++)
        going = check_entry(k, &k->tuning.entries[i]);
}

static bool names_a_problem(const cli_state *cli)
{
    static const cli_option axes[] = {PROBLEM_OPTIONS, FILE_OPTIONS, OPT_RANDOM, OPT_DISTRIBUTED};
    bool named = false;
    for (size_t i = 0; i < PT_LENGTH(axes); i++)
        named |= cli->option[axes[i]] != NULL;

    for (size_t i = 0; i < json_array_size(cli->all[OPT_CONFIG]); i++)
        named |= pt_app_in(json_string_value(json_array_get(cli->all[OPT_CONFIG], i))) != NULL;
    for (int i = 0; i < cli->operand_count; i++)
        named |= pt_app_in(cli->operands[i]) != NULL;
    for (int i = 0; i < cli->operand_count; i++)
        for (unsigned relative = PT_FAMILIES; relative < PT_PRIMITIVES; relative++)
            named |= strcmp(cli->operands[i], pt_primitives[relative].name) == 0;
    return named;
}

static int run(cli_state *cli)
{
    checking k = {cli, .max_size = (1 << 20) + 7};
    int status = EXIT_BAD_USE;

    k.whole_image = cli->option[OPT_IMAGE] && !names_a_problem(cli) && cli->operand_count == 0 &&
                    !cli->option[OPT_VARIANT] && !cli->option[OPT_CONFIG];
    if (cli_not_both(cli, OPT_RANDOM, OPT_IMAGE) &&
        cli_suite(cli, names_a_problem(cli) || cli->option[OPT_IMAGE] ? NULL : "check", PT_ANY_SIZE,
                  &k.suite) &&
        cli_size(cli, OPT_MAX_SIZE, &k.max_size) && cli_size(cli, OPT_RANDOM, &k.random_count) &&
        cli_not_both(cli, OPT_RANDOM, OPT_CONFIG) && cli_not_both(cli, OPT_RANDOM, OPT_INPUT) &&
        cli_check_output(cli, cli->option[OPT_OUTPUT]) &&
        pt_host_tuning(&k.tuning, cli->option[OPT_PROFILE], cli->option[OPT_IMAGE], &cli->error) &&
        cli_find_devices(cli) && cli_empty_caches(cli)) {
        k.document = pt_new_results(&cli->topology);
        cli_record_command(cli, k.document);
        const bool completed = cli_for_each_device(cli, CLI_BUILDS_AFRESH, check_device, &k);
        const size_t failed = k.tally[PT_DID_NOT_BUILD] + k.tally[PT_WRONG] +
                              k.tally[PT_TIMED_OUT] + k.tally[PT_CRASHED];
        if (!cli->is_helper && k.worker)
            printf("\n%zu ok, %zu refused, %zu failed\n", k.tally[PT_PASSED],
                   k.tally[PT_WAS_REFUSED], failed);
        status = cli_conclude(cli, k.document, completed);
        status = failed ? EXIT_FAULTY_RESULT : status;
    }
    pt_suite_release(&k.suite);
    pt_tuning_release(&k.tuning);
    json_decref(k.document);
    return status;
}

const cli_command check_command = {
    .name = "check",
    .operands = "[SUITE | PRIMITIVE...]",
    .summary = "Verify every variant on your devices",
    .details =
        "Each runs at awkward sizes and offsets, and is compared with an oracle. So is each entry\n"
        "of a profile. A failure prints the command that repeats it.",
    .example = "scan --type f32,f64 --op add,min",
    .options = (const cli_option[]){OPT_OUTPUT, PROBLEM_OPTIONS, OPT_SIZE, OPT_MAX_SIZE,
                                    FILE_OPTIONS, APP_OPTIONS, OPT_DEVICE, OPT_VARIANT, OPT_CONFIG,
                                    OPT_PROFILE, OPT_IMAGE, OPT_RANDOM, OPT_SEED, OPT_TIMEOUT,
                                    OPT_REUSE_BUILDS, OPT_END},
    .repeatable = (const cli_option[]){OPT_INPUT, OPT_END},
    .run = run,
};
