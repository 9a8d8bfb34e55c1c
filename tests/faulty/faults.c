/* Variants that go wrong, and sound ones with known speeds. Only primtune-faulty has them. The
 * faulty ones are the fastest, so that a careless tuner would choose them. */
#include "common/job.h"

#include <time.h>

enum { FAULT, DELAY };

static void run(pt_launcher *l, const pt_job *job, const unsigned *value)
{
    nanosleep(&(struct timespec){0, 1000L * value[DELAY]}, NULL);
    pt_launch(l, "walk", 1, 1, PT_ARGS(PT_JOB_ARGS(job), job->problem->primitive == PT_REDUCE));
}

#define SUGGEST(name, fault, delay)                                                                \
    static const pt_param name##_params[] = {                                                      \
        {"fault", "", "FAULT", {fault}, 0}, {"delay", "microseconds", NULL, {delay}, 0}, {0}};     \
    static void name(const pt_limits *limits, const pt_problem *problem, unsigned *value)          \
    {                                                                                              \
        value[FAULT] = (fault);                                                                    \
        value[DELAY] = (delay);                                                                    \
    }

SUGGEST(slow, 0, 10000)
SUGGEST(twin, 0, 10050)
SUGGEST(fast, 0, 2000)
SUGGEST(drop, 1, 0)
SUGGEST(partial, 2, 0)
SUGGEST(crash, 3, 0)
SUGGEST(hang, 4, 0)
SUGGEST(unbuildable, 5, 0)

#define FAKE(which, what)                                                                          \
    {                                                                                              \
        .primitive = (which), .name = "fake-" #what, .class = PT_CLASS_TEXTBOOK, .summary = #what, \
        .source = "faults.cl", .params = what##_params, .suggest = (what), .run = run              \
    }

const pt_variant pt_scan_fake_slow = FAKE(PT_SCAN, slow);
const pt_variant pt_scan_fake_twin = FAKE(PT_SCAN, twin);
const pt_variant pt_scan_fake_drop = FAKE(PT_SCAN, drop);
const pt_variant pt_scan_fake_partial = FAKE(PT_SCAN, partial);
const pt_variant pt_scan_fake_crash = FAKE(PT_SCAN, crash);
const pt_variant pt_scan_fake_hang = FAKE(PT_SCAN, hang);
const pt_variant pt_scan_fake_unbuildable = FAKE(PT_SCAN, unbuildable);
const pt_variant pt_scan_fake_fast = FAKE(PT_SCAN, fast);
const pt_variant pt_reduce_fake_fast = FAKE(PT_REDUCE, fast);
const pt_variant pt_reduce_fake_drop = FAKE(PT_REDUCE, drop);
