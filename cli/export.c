#include "cli.h"

#include "check.h"
#include "escape.h"
#include "export.h"
#include "fields.h"
#include "file.h"
#include "machine.h"
#include "source.h"
#include "units.h"

#include <stdlib.h>
#include <string.h>

enum { LARGEST_CHECKED = (1 << 19) + 7 };

typedef struct exporting {
    pt_suite suite;
    pt_problem *problems;
    size_t problem_count;
    json_t *entries; /* as a profile has them, the first to be tried first */
    pt_export export;
    pt_text provenance;
    char *header, *source;
    bool failed;
} exporting;

static bool can_export(cli_state *cli, const pt_suite *suite)
{
    for (const pt_item *item = suite->items; item < suite->items + suite->count; item++)
        if (item->c.problem.application || item->c.problem.ranks)
            return pt_fail(&cli->error, PT_INVALID,
                           "only primitives on one device are exported, and not %s",
                           pt_problem_describe(&item->c.problem).text);
    return true;
}

static void list_problems(exporting *x)
{
    x->problems = pt_or_abort(calloc(x->suite.count, sizeof *x->problems));
    for (const pt_item *item = x->suite.items; item < x->suite.items + x->suite.count; item++) {
        size_t i = 0;
        while (i < x->problem_count && !pt_problem_equal(&x->problems[i], &item->c.problem))
            i++;
        x->problems[i] = item->c.problem;
        x->problem_count += i == x->problem_count;
    }
}

static char *path_of(const cli_state *cli, const char *stem, const char *ending)
{
    return pt_or_abort(pt_format("%s/%s%s", cli->option[OPT_OUTPUT], stem, ending));
}

/* Writes the files, and frees their texts. None is written unless all can be. */
static void write_files(cli_state *cli, const char *stem, const char *const *endings, char **texts,
                        size_t count)
{
    if (cli->error.status == PT_OK)
        pt_make_folders(cli->option[OPT_OUTPUT], 0777);
    for (size_t step = 0; step < 2 * count; step++) {
        char *path = path_of(cli, stem, endings[step % count]);
        if (cli->error.status == PT_OK && step < count)
            cli_check_output(cli, path);
        else if (cli->error.status == PT_OK &&
                 pt_write_file(path, &(pt_bytes){texts[step % count], strlen(texts[step % count])},
                               1, &cli->error))
            fprintf(stderr, "wrote %s\n", path);
        free(path);
    }
    for (size_t i = 0; i < count; i++)
        free(texts[i]);
}

/* ---- For an FPGA ---- */

static void add_image_entry(pt_image *image, json_t *texts, const pt_problem *problem,
                            const char *config)
{
    json_array_append_new(texts, json_string(config));
    pt_image_entry *entries =
        pt_or_abort(realloc((void *)image->entries, (image->entry_count + 1) * sizeof *entries));
    entries[image->entry_count] =
        (pt_image_entry){*problem, json_string_value(json_array_get(texts, image->entry_count))};
    image->entry_count++;
    image->entries = entries;
}

/* Each problem gets the configs that are named, or else one pipeline for each --variant, or else
 * the default. */
static void export_image(cli_state *cli, const exporting *x, const char *stem)
{
    pt_image image = {.lacks_int64 = cli->option[OPT_NO_INT64]};
    const pt_limits limits = pt_image_limits(image.lacks_int64);
    json_t *texts = json_array();
    for (const pt_problem *problem = x->problems; problem < x->problems + x->problem_count;
         problem++) {
        const size_t before = image.entry_count;
        for (size_t i = 0; i < json_array_size(cli->all[OPT_CONFIG]); i++) {
            const char *config = json_string_value(json_array_get(cli->all[OPT_CONFIG], i));
            if (pt_config_variant(config, &cli->error)->primitive == pt_family(problem))
                add_image_entry(&image, texts, problem, config);
        }
        const bool is_named = image.entry_count > before;
        const pt_variant *variant = NULL;
        for (unsigned i = 0; !is_named && (variant = pt_default_variant(&limits, problem, i)) &&
                             variant->class == PT_CLASS_FPGA;
             i++) {
            pt_config config;
            pt_config_suggest(&config, variant, &limits, problem);
            if (cli->option[OPT_VARIANT] ? cli_suite_admits(&x->suite, variant) : i == 0)
                add_image_entry(&image, texts, problem, pt_config_format(&config).text);
        }
        if (image.entry_count == before)
            pt_fail(&cli->error, PT_INVALID, "no pipeline of %s matches --variant",
                    pt_problem_describe(problem).text);
    }
    pt_image_files files;
    pt_export_image(&image, stem, &files, &cli->error);
    write_files(cli, stem, (const char *[]){".cl", ".manifest.json", ".commands.txt"},
                (char *[]){files.source, pt_write_json(files.manifest), files.commands}, 3);
    json_decref(files.manifest);
    json_decref(texts);
    free((void *)image.entries);
}

/* ---- As C ---- */

static bool bears_on(const exporting *x, pt_problem problem)
{
    for (size_t i = 0; i < x->problem_count; i++) {
        problem.in_place = x->problems[i].in_place;
        if (pt_are_alike(&x->problems[i], &problem))
            return true;
    }
    return false;
}

/* Where two profiles cover the same ground, the later one wins. */
static bool gather_entries(cli_state *cli, exporting *x)
{
    const char *inherited = getenv("PRIMTUNE_PROFILE");
    json_t *paths = cli->all[OPT_PROFILE];
    if (json_array_size(paths) == 0 && inherited && *inherited)
        json_array_append_new(paths, pt_json_text(inherited));
    for (size_t p = json_array_size(paths); p-- > 0 && cli->error.status == PT_OK;) {
        pt_tuning tuning;
        pt_tuning_adopt(&tuning,
                        pt_profile_read(json_string_value(json_array_get(paths, p)), &cli->error),
                        &cli->error);
        for (size_t i = 0; i < tuning.count; i++)
            if (bears_on(x, tuning.entries[i].problem))
                json_array_append(x->entries,
                                  json_array_get(json_object_get(tuning.document, "entries"), i));
        pt_tuning_release(&tuning);
    }
    if (json_array_size(x->entries) == 0 && !cli->option[OPT_CONFIG] &&
        (cli->option[OPT_ONLY_TUNED] || cli->option[OPT_PROFILE]))
        pt_fail(&cli->error, PT_INVALID,
                "no profile has an entry for %s; run 'primtune tune' first",
                pt_problem_describe(x->problems).text);
    return cli->error.status == PT_OK;
}

static void add_named_config(exporting *x, const char *config, const pt_device *device,
                             pt_error *error)
{
    for (const pt_problem *problem = x->problems; problem < x->problems + x->problem_count;
         problem++) {
        pt_config parsed;
        if (pt_config_variant(config, error)->primitive != pt_family(problem) ||
            !pt_config_parse(&parsed, config, &device->limits, problem, error) ||
            !pt_config_accepts(&parsed, &device->limits, error))
            continue;
        json_t *entry = pt_problem_to_json(problem);
        json_object_update_new(
            entry, json_pack("{s:o, s:s, s:s, s:s}", "device", pt_model_to_json(device), "config",
                             pt_config_format(&parsed).text, "driver", device->driver,
                             "source_hash", pt_source_hash_text(&parsed).text));
        json_array_insert_new(x->entries, 0, entry);
    }
}

static void note(exporting *x, char *line)
{
    pt_print(&x->provenance, " *%s", *(char *)pt_or_abort(line) ? " " : "");
    pt_append_c_comment(&x->provenance, line);
    pt_print(&x->provenance, "\n");
    free(line);
}

static void note_entries(exporting *x)
{
    const pt_tuning *tuning = &x->export.tuning;
    note(x, pt_format("%s", tuning->count ? "Tuned:" : "Nothing in it is tuned."));
    for (size_t i = 0; i < tuning->count; i++) {
        const pt_profile_entry *entry = &tuning->entries[i];
        const json_t *measured = json_object_get(json_array_get(x->entries, i), "measured");
        note(x, pt_format("  %s from size %s on %s (%s, driver %s, %zu cores)",
                          pt_problem_describe(&entry->problem).text,
                          pt_size_words(entry->min_size).text, entry->model.name,
                          entry->model.platform, entry->driver, entry->model.cores));
        note(x, measured ? pt_format("    %s: %s at size %s", entry->config,
                                     pt_time_words(pt_number_of(measured, "time_ns")).text,
                                     pt_size_words((size_t)pt_number_of(measured, "size")).text)
                         : pt_format("    %s: not measured", entry->config));
    }
    note(x, pt_format("Otherwise it runs %s.", tuning->only_tuned
                                                   ? "the portable variant"
                                                   : "what the device's limits suggest"));
}

/* Each tuned config that the device could choose, its first suggestion, and the last resort. */
static void verify(cli_state *cli, exporting *x, pt_worker *worker, const pt_problem *problem)
{
    size_t count = 0;
    pt_choice *choices = pt_list_choices(
        &(pt_chooser){&worker->device, x->export.tuning, NULL, true}, problem, &count, &cli->error);
    bool has_suggested = false;
    for (size_t i = 0; choices && i < count && !x->failed; i++) {
        const pt_variant *variant = choices[i].config.stage[0].variant;
        const bool is_suggested = choices[i].chosen_by == PT_BY_SUGGESTION;
        if (is_suggested &&
            (variant->blocks || (has_suggested && variant->class != PT_CLASS_PORTABLE)))
            continue;
        const pt_config_text text = pt_config_format(&choices[i].config);
        const pt_case c = {*problem, .segment_length = PT_DEFAULT_SEGMENT_LENGTH,
                           .kept = PT_DEFAULT_KEPT, .seed = 1};
        size_t sizes[PT_MOST_CHECK_SIZES];
        json_t *outcome = pt_check_config(
            worker, &c, text.text, sizes,
            pt_check_sizes(&choices[i].config, 0, LARGEST_CHECKED, sizes), &cli->error);
        const pt_verdict verdict = pt_verdict_of(outcome);
        x->failed = verdict > PT_WAS_REFUSED;
        if (outcome)
            printf("%-12s %-42s %s%s%s\n", pt_verdict_names[verdict],
                   pt_problem_describe(problem).text, text.text, verdict ? "\n" : "",
                   pt_reason_of(outcome));
        if (verdict == PT_PASSED)
            note(x, pt_format("  %s: %s", pt_problem_describe(problem).text, text.text));
        json_decref(outcome);
        has_suggested |= is_suggested;
        if (is_suggested && variant->class == PT_CLASS_PORTABLE && verdict == PT_PASSED)
            break;
    }
    free(choices);
}

static void verify_and_join(cli_state *cli, pt_worker *worker, void *context)
{
    exporting *x = context;
    const pt_device *device = &worker->device;
    cli_announce_device(worker);
    for (size_t i = 0; i < json_array_size(cli->all[OPT_CONFIG]); i++)
        add_named_config(x, json_string_value(json_array_get(cli->all[OPT_CONFIG], i)), device,
                         &cli->error);
    pt_tuning_adopt(&x->export.tuning, json_pack("{s:O}", "entries", x->entries), &cli->error);
    x->export.tuning.only_tuned = cli->option[OPT_ONLY_TUNED];
    note_entries(x);
    note(x, pt_format("%s", ""));
    note(x, pt_format("primtune %s verified these on %s (%s, driver %s):", pt_version, device->name,
                      device->platform, device->driver));
    for (size_t i = 0; i < x->problem_count && cli->error.status == PT_OK; i++) {
        pt_problem problem = x->problems[i];
        verify(cli, x, worker, &problem);
        problem.in_place = !problem.in_place;
        if (pt_primitives[problem.primitive].works_in_place && !problem.in_type)
            verify(cli, x, worker, &problem);
    }
    note(x, pt_format("Other problems are refused."));
    x->export.device = device;
    x->export.provenance = pt_or_abort(x->provenance.data);
    if (!x->failed && cli->error.status == PT_OK)
        pt_export_c(&x->export, &x->header, &x->source);
}

static int export_c(cli_state *cli, exporting *x, const char *prefix)
{
    x->export = (pt_export){prefix, x->problems, .problem_count = x->problem_count};
    if (!gather_entries(cli, x) || !cli_find_devices(cli) || !cli_one_device(cli))
        return EXIT_BAD_USE;
    const bool completed = cli_for_each_device(cli, CLI_BUILDS_AFRESH, verify_and_join, x);
    if (x->header)
        write_files(cli, prefix, (const char *[]){".h", ".c"}, (char *[]){x->header, x->source}, 2);
    else if (x->failed)
        fputs("primtune: a config failed, so nothing was written\n", stderr);
    return x->failed ? EXIT_FAULTY_RESULT : completed ? EXIT_FINE : EXIT_NO_DEVICE;
}

static bool check_options(cli_state *cli, const char *prefix, bool for_fpga)
{
    static const cli_option of_c[] = {OPT_PROFILE, OPT_ONLY_TUNED, OPT_DEVICE};
    static const cli_option of_fpga[] = {OPT_NO_INT64, OPT_VARIANT};
    for (size_t i = 0; i < (for_fpga ? PT_LENGTH(of_c) : PT_LENGTH(of_fpga)); i++) {
        const cli_option other = for_fpga ? of_c[i] : of_fpga[i];
        if (cli->option[other])
            return pt_fail(&cli->error, PT_INVALID, "--%s goes with --format %s",
                           cli_option_name(other), for_fpga ? "c" : "fpga");
    }
    if (!cli->option[OPT_OUTPUT])
        return pt_fail(&cli->error, PT_INVALID, "export needs -o, for a folder");
    return (*prefix >= 'a' && *prefix <= 'z' &&
            !prefix[strspn(prefix, "abcdefghijklmnopqrstuvwxyz0123456789_")] &&
            strlen(prefix) <= 32) ||
           pt_fail(
               &cli->error, PT_INVALID,
               "--prefix must be a name of up to 32 lower-case letters, digits and underscores");
}

static int run(cli_state *cli)
{
    static const char *const formats[] = {"c", "fpga"};
    const int format =
        cli->option[OPT_EXPORT_FORMAT]
            ? pt_find_name(PT_NAMES("format", formats), cli->option[OPT_EXPORT_FORMAT], &cli->error)
            : 0;
    const char *prefix = cli->option[OPT_PREFIX] ? cli->option[OPT_PREFIX]
                         : format == 1           ? "primtune"
                                                 : "pt";
    exporting x = {.entries = json_array()};
    int status = EXIT_FINE;
    if (format >= 0 && check_options(cli, prefix, format == 1) &&
        cli_suite(cli, NULL, 1, &x.suite) && can_export(cli, &x.suite)) {
        list_problems(&x);
        if (format == 1)
            export_image(cli, &x, prefix);
        else
            status = export_c(cli, &x, prefix);
    }
    pt_tuning_release(&x.export.tuning);
    pt_suite_release(&x.suite);
    json_decref(x.entries);
    free(x.problems);
    free(x.provenance.data);
    return status;
}

const cli_command export_command = {
    .name = "export",
    .operands = "[SUITE | PRIMITIVE...]",
    .summary = "Write kernels as two files for your own program, or for an FPGA",
    .details =
        "The .h and .c need only libc and OpenCL, and have the library's interface. They hold the\n"
        "configs of each --profile, and are verified on the device first.\n"
        "--format fpga needs no device, and writes a .cl file to compile offline.",
    .example = "sort --type u32,f32 --profile profile.json --prefix fast -o third_party/fast",
    .options = (const cli_option[]){OPT_OUTPUT, PROBLEM_OPTIONS, OPT_PROFILE, OPT_CONFIG,
                                    OPT_ONLY_TUNED, OPT_PREFIX, OPT_DEVICE, OPT_EXPORT_FORMAT,
                                    OPT_VARIANT, OPT_NO_INT64, OPT_TIMEOUT, OPT_END},
    .repeatable = (const cli_option[]){OPT_PROFILE, OPT_CONFIG, OPT_END},
    .run = run,
};
