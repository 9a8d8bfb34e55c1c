#include "stages.h"

#include "clock.h"
#include "results.h"
#include "text.h"

#include <stdlib.h>

char *pt_step_key(const pt_tuner *tuner, const char *step, const char *subject)
{
    return pt_or_abort(pt_format("%s %s %s", tuner->goal_key, step, subject));
}

bool pt_may_go_on(const pt_tuner *tuner, double until_ns)
{
    return tuner->error->status == PT_OK && !pt_interrupted &&
           (until_ns == 0 || pt_now_ns() < until_ns);
}

const json_t *pt_journalled(pt_tuner *tuner, const char *step, const char *subject, bool trusted,
                            pt_step *run, const void *context)
{
    pt_journal *journal = tuner->journal;
    char *key = pt_step_key(tuner, step, subject);
    const json_t *result = pt_journal_find(journal, key);
    if (trusted && json_object_get(result, "unfinished"))
        result = NULL;
    if (!result && pt_may_go_on(tuner, tuner->end_ns)) {
        json_t *unfinished =
            pt_failed_outcome(PT_CRASHED, "an earlier run of the tuner ended during it");
        json_object_set_new(unfinished, "unfinished", json_true());
        if (pt_journal_write(journal, key, unfinished, tuner->error)) {
            json_t *fresh = run(tuner, context);
            pt_journal_write(journal, key, fresh ? fresh : json_null(), tuner->error);
            result = fresh;
        }
    }
    free(key);
    return result;
}
