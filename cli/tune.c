#include "crew.h"

#include "clock.h"
#include "file.h"
#include "names.h"
#include "results.h"
#include "store.h"
#include "t4.h"
#include "tuner.h"
#include "units.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct tuning {
    pt_tuner tuner; /* first, so that a callback can get from it to the rest */
    pt_suite suite;
    double start_ns, end_ns;
    size_t devices_left;
    size_t stored, refused, unsolved;
} tuning;

/* ---- What the user sees ---- */

static void clear_progress(void)
{
    if (isatty(STDERR_FILENO))
        fputs("\r\033[K", stderr);
}

static void show_progress(const pt_tuner *tuner, size_t evaluations, double best_ns)
{
    enum { WIDTH = 20 };
    const tuning *t = (const tuning *)tuner;
    const pt_case *c = &tuner->goal->input[0];
    if (!isatty(STDERR_FILENO))
        return;
    const double now = pt_now_ns();
    const double done = t->end_ns > 0        ? (now - t->start_ns) / (t->end_ns - t->start_ns)
                        : tuner->evaluations ? (double)evaluations / (double)tuner->evaluations
                                             : 0;
    clear_progress();
    fprintf(stderr, "[%-*.*s] %s %s: %zu tried, best %s", WIDTH, (int)(WIDTH * done),
            "####################", pt_problem_title(&c->problem), pt_size_words(c->size).text,
            evaluations, pt_time_words(best_ns).text);
    if (t->end_ns > 0)
        fprintf(stderr, ", %.0f s left", fmax(t->end_ns - now, 0) / 1e9);
}

static void show_failure(const char *config, const json_t *outcome)
{
    const char *reason = pt_reason_of(outcome);
    clear_progress();
    fprintf(stderr, "%s: %s: %s\n", pt_verdict_names[pt_verdict_of(outcome)], config,
            strncmp(reason, config, strlen(config)) == 0 ? reason + strlen(config) + 2 : reason);
}

static void print_verdict(const pt_finding *finding)
{
    const pt_margin *margin = &finding->margin;
    printf("%s after %zu evaluations", pt_finding_names[finding->kind], finding->evaluations);
    if (margin->processes)
        printf(": %s %.2fx as fast (%.2f to %.2f, %u processes)",
               finding->kind == PT_IMPROVED ? "it is" : "the best challenger is", margin->ratio,
               margin->low, margin->high, margin->processes);
}

static void show_finding(pt_tuner *tuner, const pt_finding *finding)
{
    tuning *t = (tuning *)tuner;
    const pt_goal *goal = tuner->goal;
    clear_progress();
    printf("%s, sizes %s to %s, at %s: ", pt_problem_describe(&goal->input[0].problem).text,
           pt_size_words(goal->min_size).text,
           goal->max_size == PT_ANY_SIZE ? "any" : pt_size_words(goal->max_size + 1).text,
           pt_size_words(goal->input[0].size).text);
    if (finding->kind == PT_NOTHING_FOUND) {
        printf("not tuned: %s\n", finding->reason);
        *(finding->refused ? &t->refused : &t->unsolved) += 1;
    } else if (finding->kind == PT_DONE_BEFORE) {
        puts("tuned before the last run ended");
    } else {
        print_verdict(finding);
        printf("\n  %9s  %s\n", pt_time_words(finding->time_ns).text, finding->config.text);
    }
    t->stored += finding->kind != PT_NOTHING_FOUND;
    fflush(stdout);
}

/* ---- Tuning ---- */

static void explain(const tuning *t, const pt_goal *goals, size_t count, const pt_limits *limits)
{
    const pt_limits known = pt_known_limits(limits, t->tuner.ignores_topology);
    for (size_t i = 0; i < count; i++)
        if (i == 0 || !pt_problem_equal(&goals[i].input[0].problem, &goals[i - 1].input[0].problem))
            pt_explain_goal(stdout, &goals[i], limits, &known);
}

static void tune_device(cli_state *cli, pt_worker *worker, void *context)
{
    tuning *t = context;
    const pt_limits *limits = &worker->device.limits;
    const bool data_given =
        cli->option[OPT_DATA] || cli->option[OPT_KEPT] || cli->option[OPT_SEGMENT_LENGTH];
    size_t count = 0;
    pt_goal *goals = pt_list_goals(&t->suite, limits, !data_given, &count);
    cli_announce_device(worker);
    if (cli->option[OPT_EXPLAIN]) {
        explain(t, goals, count, limits);
    } else {
        const double now = pt_now_ns();
        t->tuner.worker = worker;
        t->tuner.end_ns =
            t->end_ns > 0 ? now + fmax(t->end_ns - now, 1) / (double)t->devices_left-- : 0;
        if (limits->kind != PT_CPU)
            pt_hire_builders(worker, pt_topology_usable(&cli->topology) / 2);
        pt_tune(&t->tuner, goals, count);
    }
    free(goals);
}

/* One journal for each request, so that tuners that share a profile do not share a journal. */
static char *journal_path(const cli_state *cli, const char *profile)
{
    uint64_t hash = PT_HASH_SEED;
    for (int i = 0; i < cli->operand_count; i++)
        hash = pt_hash(hash, cli->operands[i], strlen(cli->operands[i]) + 1);
    for (cli_option which = 0; which < OPTIONS; which++) {
        const char *value = cli->option[which];
        const bool matters = which != OPT_BUDGET && which != OPT_RESTART && which != OPT_OUTPUT;
        if (value && matters)
            hash = pt_hash(pt_hash(hash, &which, sizeof which), value, strlen(value));
    }
    const unsigned rank = cli_rank(cli);
    hash = rank ? pt_hash(hash, &rank, sizeof rank) : hash;
    return pt_or_abort(pt_format("%s.%08x.journal", profile, (unsigned)(hash >> 32)));
}

static int tune(cli_state *cli, tuning *t, const char *profile)
{
    pt_journal journal;
    bool completed = false;
    t->tuner.journal = &journal;
    if (pt_journal_open(&journal, journal_path(cli, profile), cli->option[OPT_RESTART],
                        &cli->error)) {
        if (json_object_size(journal.entries) > 0)
            fprintf(stderr, "resuming from %s\n", journal.path);
        completed = cli_for_each_device(cli, CLI_BUILDS_AFRESH, tune_device, t);
    }
    clear_progress();
    pt_error unsaved = {0};
    if (t->tuner.t4 && cli_rank(cli) == 0 &&
        !pt_write_document(cli->option[OPT_RECORD], t->tuner.t4, &unsaved))
        completed = pt_fail(&cli->error, unsaved.status, "%s", pt_error_text(&unsaved));
    pt_error_clear(&unsaved);
    if (t->stored && cli_rank(cli) == 0)
        fprintf(stderr, "the profile is in %s\n", profile);
    if (json_object_size(journal.entries) > 0 && (!completed || t->unsolved))
        fputs("the same command goes on from here\n", stderr);
    pt_journal_close(&journal, completed && !t->unsolved);
    t->tuner.journal = NULL;
    if (completed && t->stored == 0 && !cli->is_helper)
        pt_fail(&cli->error, PT_REFUSED, "nothing was tuned");
    return completed ? EXIT_FINE : EXIT_NO_DEVICE;
}

static int replay(cli_state *cli, const pt_tuner *tuner)
{
    size_t seed = 1;
    pt_replay result;
    if (cli->operand_count > 0 || tuner->evaluations == 0)
        return pt_fail(&cli->error, PT_INVALID,
                       "--replay takes no suite, and a --budget in evaluations");
    if (!cli_size(cli, OPT_SEED, &seed) ||
        !pt_t4_replay(cli->option[OPT_REPLAY], tuner->strategy, tuner->evaluations, seed, &result,
                      &cli->error))
        return EXIT_BAD_USE;
    json_t *json =
        json_pack("{s:o, s:f, s:I}", "best", result.best > 0 ? json_real(result.best) : json_null(),
                  "optimum", result.optimum, "evaluations", (json_int_t)result.evaluations);
    if (cli->option[OPT_JSON] && json_dumpf(json, stdout, 0) == 0)
        putchar('\n');
    else if (result.best > 0)
        printf("best %g after %zu evaluations: %.3f of the optimum, %g\n", result.best,
               result.evaluations, result.optimum / result.best, result.optimum);
    else
        printf("all %zu evaluations failed; the optimum is %g\n", result.evaluations,
               result.optimum);
    json_decref(json);
    return EXIT_FINE;
}

/* A bare number is evaluations. Without a budget, an exhaustive search runs to its end. */
static bool read_budget(cli_state *cli, tuning *t)
{
    const char *strategy = cli->option[OPT_STRATEGY];
    const char *budget = cli->option[OPT_BUDGET];
    const int index =
        strategy ? pt_find_name(PT_NAMES("strategy", pt_strategy_names), strategy, &cli->error) : 0;
    t->tuner.strategy = (pt_strategy)index;
    double seconds = index == PT_EXHAUSTIVELY ? 0 : 60;
    if (budget && strspn(budget, "0123456789") == strlen(budget)) {
        seconds = 0;
        if (cli_size(cli, OPT_BUDGET, &t->tuner.evaluations) && t->tuner.evaluations == 0)
            pt_fail(&cli->error, PT_INVALID, "--budget must be more than 0");
    } else {
        cli_seconds(cli, OPT_BUDGET, &seconds);
    }
    t->end_ns = seconds > 0 ? t->start_ns + 1e9 * seconds : 0;
    return cli->error.status == PT_OK;
}

static bool check_files(cli_state *cli, const char *profile)
{
    const char *record = cli->option[OPT_RECORD];
    if (cli->option[OPT_JSON])
        return pt_fail(&cli->error, PT_INVALID,
                       "--json goes with --replay; the profile is the JSON of a tuning");
    if (pt_is_same_file(profile, record))
        return pt_fail(&cli->error, PT_INVALID, "--record and the profile are the same file");
    json_decref(pt_profile_read_or_new(profile, &cli->error));
    return cli->error.status == PT_OK && cli_check_output(cli, profile) &&
           cli_check_output(cli, record);
}

static int run(cli_state *cli)
{
    const char *profile = cli_profile_path(cli);
    tuning t = {
        .tuner = {.topology = &cli->topology,
                  .profile_path = profile,
                  .ignores_topology = cli->option[OPT_NO_TOPOLOGY],
                  .on_progress = show_progress,
                  .on_failure = show_failure,
                  .on_finding = show_finding,
                  .error = &cli->error},
        .start_ns = pt_now_ns(),
    };
    if (!read_budget(cli, &t))
        return EXIT_BAD_USE;
    if (cli->option[OPT_REPLAY])
        return replay(cli, &t.tuner);
    int status = EXIT_BAD_USE;
    const bool explains = cli->option[OPT_EXPLAIN];
    pt_tuning held = {0};
    if (pt_host_tuning(&held, "", cli->option[OPT_IMAGE], &cli->error) &&
        cli_suite(cli, NULL, PT_ANY_SIZE, &t.suite) && (explains || check_files(cli, profile)) &&
        cli_find_devices(cli)) {
        t.tuner.image = held.image;
        t.tuner.seed = t.suite.items[0].c.seed;
        t.tuner.t4 = cli->option[OPT_RECORD] ? pt_t4_new() : NULL;
        t.devices_left = cli->selected_count;
        if (explains)
            status = cli_for_each_device(cli, CLI_BUILDS_AFRESH, tune_device, &t) ? EXIT_FINE
                                                                                  : EXIT_NO_DEVICE;
        else
            status = tune(cli, &t, profile);
    }
    pt_tuning_release(&held);
    json_decref(t.tuner.t4);
    pt_suite_release(&t.suite);
    return status;
}

const cli_command tune_command = {
    .name = "tune",
    .operands = "[SUITE | PRIMITIVE...]",
    .summary = "Find the fastest right config, and save it in a profile",
    .details =
        "Without sizes, it tunes each range of sizes that the caches mark out. The profile is "
        "merged\n"
        "into -o (default primtune-profile.json). After any interruption the same command resumes.",
    .example = "sort --type u32,f32 --budget 2m -o profile.json",
    .options = (const cli_option[]){OPT_OUTPUT, OPT_BUDGET, PROBLEM_OPTIONS, INPUT_OPTIONS,
                                    OPT_DEVICE, OPT_VARIANT, OPT_IMAGE, OPT_STRATEGY, OPT_SEED,
                                    OPT_EXPLAIN, OPT_NO_TOPOLOGY, OPT_RECORD, OPT_REPLAY, OPT_JSON,
                                    OPT_RESTART, OPT_TIMEOUT, OPT_END},
    .repeatable = (const cli_option[]){OPT_INPUT, OPT_END},
    .run = run,
};
