/* One binary's speed differs between processes by more than it does within one. So each process
 * gives one number for each contender, and the interval is taken across those. */
#include "stages.h"

#include "clock.h"
#include "series.h"
#include "text.h"

#include <stdlib.h>

enum { LEAST_PROCESSES = 3, USUAL_PROCESSES = 5, MOST_PROCESSES = 10 };

typedef struct heat {
    const pt_contender *contenders;
    size_t count;
    bool verifies;
} heat;

/* Those that have not failed so far. */
static json_t *list_runners(const heat *h, const json_t *scores, bool verified)
{
    json_t *subjects = json_array();
    for (const pt_contender *c = h->contenders; c < h->contenders + h->count; c++) {
        if (c->failed || json_is_object(json_object_get(scores, c->config.text)))
            continue;
        json_t *subject = pt_subject_json(&pt_plan_subject, c->config.text);
        json_array_append_new(subjects, verified ? pt_verified(subject) : subject);
    }
    return subjects;
}

/* For each config, its outcome: the mean over the inputs of the logarithm of its time. */
static json_t *run_heat(pt_tuner *tuner, const void *context)
{
    const heat *h = context;
    const pt_goal *goal = tuner->goal;
    json_t *scores = json_object();
    pt_worker_stop(tuner->worker);
    for (size_t input = 0; scores && input < goal->input_count; input++) {
        json_t *subjects = list_runners(h, scores, !h->verifies || input == 0);
        json_t *reply =
            pt_worker_trial(tuner->worker, &goal->input[input], json_incref(subjects),
                            json_pack("{s:f, s:i}", "seconds", 0.03, "turns", 2), tuner->error);
        for (size_t i = 0; reply && i < json_array_size(subjects); i++) {
            const char *config =
                json_string_value(json_object_get(json_array_get(subjects, i), "name"));
            json_t *outcome = json_array_get(json_object_get(reply, "outcomes"), i);
            const double time = pt_summarize(json_object_get(outcome, "samples_ns")).median;
            const double sum = json_number_value(json_object_get(scores, config));
            if (time > 0)
                json_object_set_new(scores, config,
                                    json_real(sum + log(time) / (double)goal->input_count));
            else if (json_object_set(scores, config, outcome) == 0)
                tuner->on_failure(config, outcome);
        }
        if (!reply) {
            json_decref(scores);
            scores = NULL;
        }
        json_decref(reply);
        json_decref(subjects);
    }
    return scores;
}

static pt_margin margin_of(const double *gains, unsigned count)
{
    if (count < 2)
        return (pt_margin){0};
    double mean = 0;
    double squares = 0;
    for (unsigned i = 0; i < count; i++)
        mean += gains[i] / count;
    for (unsigned i = 0; i < count; i++)
        squares += (gains[i] - mean) * (gains[i] - mean);
    const double half = pt_student_t(0.025, count - 1) * sqrt(squares / (count - 1) / count);
    return (pt_margin){exp(mean), exp(mean - half), exp(mean + half), count};
}

/* Another process could still change the verdict on some challenger. */
static bool is_open(const pt_contender *contenders, size_t count)
{
    bool any_open = false;
    for (size_t i = 1; i < count; i++) {
        const pt_margin *margin = &contenders[i].margin;
        if (!contenders[i].failed && margin->low > PT_LEAST_GAIN)
            return false;
        any_open |= !contenders[i].failed && margin->ratio > PT_LEAST_GAIN;
    }
    return any_open;
}

void pt_race(pt_tuner *tuner, pt_contender *contenders, size_t count, double until_ns)
{
    double(*gains)[MOST_PROCESSES] = pt_or_abort(calloc(count, sizeof *gains));
    pt_text entrants = {0};
    for (size_t i = 0; i < count; i++)
        pt_print(&entrants, "%s ", contenders[i].config.text);
    double heat_ns = 0;
    const unsigned most = until_ns > 0 ? MOST_PROCESSES : USUAL_PROCESSES;
    for (unsigned done = 0; done < most && !contenders[0].failed &&
                            pt_may_go_on(tuner, until_ns > 0 ? until_ns - heat_ns : 0) &&
                            (done < LEAST_PROCESSES || is_open(contenders, count));
         done++) {
        const double start = pt_now_ns();
        char step[16];
        snprintf(step, sizeof step, "race-%u", done);
        const json_t *scores = pt_journalled(tuner, step, entrants.data, true, run_heat,
                                             &(heat){contenders, count, done == 0});
        heat_ns = pt_now_ns() - start;
        for (size_t i = 0; scores && i < count; i++) {
            const json_t *score = json_object_get(scores, contenders[i].config.text);
            contenders[i].failed |= !json_is_number(score);
            gains[i][done] = json_number_value(json_object_get(scores, contenders[0].config.text)) -
                             json_number_value(score);
            contenders[i].margin = margin_of(gains[i], done + 1);
        }
    }
    free(entrants.data);
    free(gains);
}
