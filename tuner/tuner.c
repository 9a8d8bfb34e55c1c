#include "stages.h"

#include "check.h"
#include "clock.h"
#include "results.h"
#include "source.h"
#include "store.h"
#include "text.h"

#include <stdlib.h>
#include <string.h>

enum { CHALLENGERS = 3, FINALISTS = CHALLENGERS + 2 };

/* A goal's time goes to the search, then the race, then the verification. */
#define SEARCH_ENDS 0.45
#define RACE_ENDS 0.85

/* An interrupted search has had no race, so only a wide lead replaces the present choice. */
#define PROVISIONAL_LEAD 1.1

pt_limits pt_known_limits(const pt_limits *limits, bool ignores_topology)
{
    pt_limits known = *limits;
    if (ignores_topology)
        known.l1_bytes = known.l2_bytes = known.last_cache_bytes = 0;
    return known;
}

/* ---- Verifying ---- */

/* Partial tiles show at small sizes, so those are checked whatever the range. */
static json_t *run_verification(pt_tuner *tuner, const void *text)
{
    const pt_goal *goal = tuner->goal;
    pt_case c = goal->input[0];
    c.files = (pt_files){{0}};
    pt_config config;
    size_t sizes[PT_MOST_CHECK_SIZES];
    const size_t most =
        pt_min(goal->max_size, goal->max_size == PT_ANY_SIZE ? c.size + 7 : 4 * c.size + 7);
    if (!pt_config_parse(&config, text, &tuner->worker->device.limits, &c.problem, tuner->error))
        return NULL;
    const size_t count = pt_check_sizes(&config, goal->min_size, most, sizes);
    json_t *outcome = pt_check_config(tuner->worker, &c, text, sizes, count, tuner->error);
    if (outcome && pt_verdict_of(outcome) != PT_PASSED)
        tuner->on_failure(text, outcome);
    return outcome;
}

static bool is_verified(pt_tuner *tuner, pt_contender *contender)
{
    const char *text = contender->config.text;
    const json_t *outcome =
        contender->failed ? NULL
                          : pt_journalled(tuner, "verify", text, true, run_verification, text);
    contender->failed |= outcome && pt_verdict_of(outcome) != PT_PASSED;
    return outcome && !contender->failed;
}

/* ---- Deciding ---- */

typedef struct final {
    pt_contender list[FINALISTS]; /* the first is the one to beat */
    size_t count;
} final;

static void add_finalist(final *f, pt_contender contender)
{
    for (size_t i = 0; i < f->count; i++)
        if (strcmp(f->list[i].config.text, contender.config.text) == 0)
            return;
    if (contender.time_ns > 0 && f->count < FINALISTS)
        f->list[f->count++] = contender;
}

static void add_standing_choice(pt_tuner *tuner, final *f, const pt_config *config)
{
    pt_contender contender = {.config = pt_config_format(config)};
    const json_t *outcome = NULL;
    contender.time_ns = pt_evaluate(tuner, contender.config.text, 0, true, &outcome);
    add_finalist(f, contender);
}

/* The profile's present choice, if it is among the variants asked for, and the untuned default. */
static void add_standing_choices(pt_tuner *tuner, final *f, const pt_candidates *candidates)
{
    const pt_case *c = &tuner->goal->input[0];
    pt_tuning tuning;
    pt_tuning_adopt(&tuning, pt_profile_read_or_new(tuner->profile_path, tuner->error),
                    tuner->error);
    pt_error none = {0};
    pt_choice choice;
    if (pt_choose(&(pt_chooser){&tuner->worker->device, tuning, NULL, true}, &c->problem, c->size,
                  &choice, &none) &&
        choice.chosen_by != PT_BY_SUGGESTION &&
        pt_item_admits(tuner->goal->item, choice.config.stage[0].variant))
        add_standing_choice(tuner, f, &choice.config);
    if (tuner->image.path)
        choice.config = pt_candidate_config(candidates, 0);
    else
        pt_config_suggest(&choice.config,
                          candidates->list[0].parent ? candidates->list[0].parent
                                                     : candidates->list[0].variant,
                          candidates->limits, &c->problem);
    add_standing_choice(tuner, f, &choice.config);
    pt_error_clear(&none);
    pt_tuning_release(&tuning);
}

/* The challenger that did best in the race, or NULL. */
static pt_contender *best_challenger(final *f, double least_low)
{
    pt_contender *best = NULL;
    for (pt_contender *c = f->list + 1; c < f->list + f->count; c++)
        if (!c->failed && c->margin.low > least_low &&
            (!best || c->margin.ratio > best->margin.ratio))
            best = c;
    return best;
}

static pt_finding found(pt_finding_kind kind, const pt_contender *contender, pt_margin margin)
{
    return (pt_finding){kind, contender->config, contender->time_ns, .margin = margin};
}

/* Whatever is returned has been verified. */
static pt_finding decide(pt_tuner *tuner, final *f, pt_field field, bool interrupted)
{
    pt_contender *holder = &f->list[0];
    for (pt_contender *winner = NULL;
         !holder->failed && (winner = best_challenger(f, PT_LEAST_GAIN));) {
        if (is_verified(tuner, winner))
            return found(PT_IMPROVED, winner, winner->margin);
        if (!winner->failed)
            break;
    }
    if (interrupted && field.count > 0 &&
        field.list[0].time_ns * PROVISIONAL_LEAD < holder->time_ns &&
        is_verified(tuner, &field.list[0]))
        return found(PT_PROVISIONAL, &field.list[0], (pt_margin){0});
    const pt_contender *rival = best_challenger(f, 0);
    if (f->count > 0 && is_verified(tuner, holder))
        return found(interrupted                        ? PT_PROVISIONAL
                     : rival && rival->margin.high >= 1 ? PT_TIED
                                                        : PT_HELD,
                     holder, rival ? rival->margin : (pt_margin){0});

    /* The present choice is faulty, so the fastest config that is not takes its place. */
    for (size_t i = 0; i < field.count && pt_may_go_on(tuner, tuner->end_ns); i++) {
        for (size_t j = 0; j < f->count; j++)
            field.list[i].failed |=
                f->list[j].failed && strcmp(f->list[j].config.text, field.list[i].config.text) == 0;
        if (is_verified(tuner, &field.list[i]))
            return found(PT_IMPROVED, &field.list[i], (pt_margin){0});
    }
    const bool all_failed = pt_may_go_on(tuner, tuner->end_ns) && !interrupted;
    const char *reason =
        all_failed ? "no config gave right results" : "there was no time left for it";
    return (pt_finding){.reason = pt_or_abort(strdup(reason)), .refused = all_failed};
}

/* ---- One goal ---- */

static void store(pt_tuner *tuner, const pt_finding *finding)
{
    const pt_goal *goal = tuner->goal;
    const pt_device *device = &tuner->worker->device;
    const pt_case *c = &goal->input[0];
    const pt_margin *margin = &finding->margin;
    pt_config config;
    if (!pt_config_parse(&config, finding->config.text, &device->limits, &c->problem, tuner->error))
        return;
    json_t *measured =
        json_pack("{s:I, s:I, s:I, s:s}", "size", (json_int_t)c->size, "time_ns",
                  (json_int_t)finding->time_ns, "evaluations", (json_int_t)finding->evaluations,
                  "outcome", pt_finding_names[finding->kind]);
    if (margin->processes)
        json_object_set_new(measured, "margin",
                            json_pack("{s:f, s:f, s:f, s:i}", "ratio", margin->ratio, "low",
                                      margin->low, "high", margin->high, "processes",
                                      (int)margin->processes));
    json_t *entry = json_pack("{s:o}", "device", pt_model_to_json(device));
    json_object_update_new(entry, pt_problem_to_json(&c->problem));
    json_object_update_new(
        entry,
        json_pack("{s:I, s:o*, s:s, s:s, s:s, s:o}", "min_size", (json_int_t)goal->min_size,
                  "max_size",
                  goal->max_size == PT_ANY_SIZE ? NULL : json_integer((json_int_t)goal->max_size),
                  "config", finding->config.text, "driver", device->driver, "source_hash",
                  pt_source_hash_text(&config).text, "measured", measured));
    if (tuner->worker->detour)
        tuner->worker->detour->on_profile_entry(entry);
    pt_profile_merge(tuner->profile_path, entry, tuner->error);
}

static pt_finding search_and_race(pt_tuner *tuner, const pt_candidates *candidates, double share_ns)
{
    const double start = pt_now_ns();
    final f = {0};
    tuner->anchor.time_ns = 0;
    add_standing_choices(tuner, &f, candidates);
    const pt_field field =
        pt_explore(tuner, candidates, share_ns > 0 ? start + SEARCH_ENDS * share_ns : 0);
    for (size_t i = 0; i < pt_min(field.count, CHALLENGERS); i++)
        if (f.count == 0 || field.list[i].time_ns < f.list[0].time_ns)
            add_finalist(&f, field.list[i]);
    if (f.count > 1)
        pt_race(tuner, f.list, f.count, share_ns > 0 ? start + RACE_ENDS * share_ns : 0);

    /* After Ctrl-C the best so far is still verified and saved. A second one ends the process. */
    const int interruption = pt_interrupted;
    pt_interrupted = 0;
    pt_finding finding = decide(tuner, &f, field, interruption);
    pt_interrupted = interruption ? interruption : pt_interrupted;
    finding.evaluations = field.evaluations;
    free(field.list);
    return finding;
}

static pt_finding tune_goal(pt_tuner *tuner, double share_ns)
{
    const pt_device *device = &tuner->worker->device;
    pt_error misfit = {0};
    if (!pt_case_fits(&tuner->goal->input[0], PT_WORKLOAD_COPIES, device, tuner->topology, &misfit))
        return (pt_finding){.reason = misfit.message, .refused = true};
    const pt_limits known = pt_known_limits(&device->limits, tuner->ignores_topology);
    pt_candidates candidates;
    pt_list_candidates(&candidates, tuner->goal, &device->limits, &known, &tuner->image);
    pt_finding finding = {.refused = true};
    if (candidates.count > 0)
        finding = search_and_race(tuner, &candidates, share_ns);
    else
        finding.reason = pt_or_abort(strdup(
            tuner->image.path ? "the image lacks it" : "every variant refuses it on this device"));
    pt_candidates_release(&candidates);
    if (finding.kind != PT_NOTHING_FOUND && tuner->error->status == PT_OK)
        store(tuner, &finding);
    return finding;
}

/* ---- All goals ---- */

const char *const pt_finding_names[] = {"none",     "kept",        "tied",
                                        "improved", "provisional", "done before"};

/* Holds all that would make an earlier result worthless: device, driver, kernels and input. */
static char *key_of(const pt_tuner *tuner, const pt_goal *goal)
{
    const pt_device *device = &tuner->worker->device;
    json_t *facts = json_pack("[o, s, o]", pt_model_to_json(device), device->driver,
                              pt_case_to_json(goal->input));
    char *text = pt_or_abort(json_dumps(facts, JSON_COMPACT));
    uint64_t hash = pt_hash(PT_HASH_SEED, text, strlen(text));
    for (const pt_variant *const *variant = pt_variants; *variant; variant++)
        for (size_t i = 0; i < PT_LENGTH((*variant)->text) && (*variant)->text[i]; i++)
            hash = pt_hash(hash, (*variant)->text[i], strlen((*variant)->text[i]));
    for (const pt_source *source = pt_sources; source->name; source++)
        hash = pt_hash(hash, source->text, strlen(source->text));
    free(text);
    json_decref(facts);
    return pt_or_abort(pt_format("%s %zu %016llx",
                                 pt_problem_describe(&goal->input[0].problem).text,
                                 goal->input[0].size, (unsigned long long)hash));
}

/* A sort has more to build and to verify, and a large input takes longer to make. */
static double weight_of(const pt_goal *goal)
{
    const pt_case *c = &goal->input[0];
    return (pt_family(&c->problem) == PT_SORT ? 3 : 1) * (c->size >= 1 << 22 ? 2 : 1);
}

static double remaining_weight(const pt_tuner *tuner, const pt_goal *goals, size_t count)
{
    double weight = 0;
    for (size_t i = 0; i < count; i++) {
        char *key = key_of(tuner, &goals[i]);
        weight += pt_journal_find(tuner->journal, key) ? 0 : weight_of(&goals[i]);
        free(key);
    }
    return weight;
}

void pt_tune(pt_tuner *tuner, const pt_goal *goals, size_t count)
{
    tuner->hopeless = json_object();
    tuner->worker->stop_at_ns = tuner->end_ns;
    double weight = remaining_weight(tuner, goals, count);
    for (size_t i = 0; i < count && pt_may_go_on(tuner, 0); i++) {
        tuner->goal = &goals[i];
        tuner->goal_key = key_of(tuner, &goals[i]);
        pt_finding finding = {.kind = PT_DONE_BEFORE};
        if (!pt_journal_find(tuner->journal, tuner->goal_key)) {
            const double left_ns = fmax(tuner->end_ns - pt_now_ns(), 1);
            finding = tune_goal(
                tuner, tuner->end_ns > 0 ? left_ns * weight_of(&goals[i]) / fmax(weight, 1) : 0);
            weight -= weight_of(&goals[i]);
            if (finding.kind != PT_NOTHING_FOUND && pt_may_go_on(tuner, 0))
                pt_journal_write(tuner->journal, tuner->goal_key, json_true(), tuner->error);
        }
        if (tuner->error->status == PT_OK)
            tuner->on_finding(tuner, &finding);
        free(finding.reason);
        free(tuner->goal_key);
    }
    json_decref(tuner->hopeless);
}
