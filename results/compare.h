/* The gate. schema/comparison.schema.json states what it gives, and docs/ci.md its rules. */
#ifndef PT_COMPARE_H
#define PT_COMPARE_H

#include "results.h"

typedef enum pt_change {
    PT_SLOWER,
    PT_BROKEN,  /* it is wrong, or no longer runs */
    PT_MISSING, /* from the new run */
    PT_UNSURE,
    PT_FASTER,
    PT_SAME,
    PT_ADDED,   /* it runs, and did not before */
    PT_SKIPPED, /* it is refused, and did not run before */
} pt_change;

extern const char *const pt_change_names[PT_SKIPPED + 1];

static inline bool pt_change_fails(pt_change change)
{
    return change < PT_UNSURE;
}

pt_change pt_change_of(const json_t *compared);

/* Takes two checked result files. `threshold` is a share, such as 0.05. */
json_t *pt_compare(const json_t *base, const json_t *fresh, double threshold);

extern const pt_writer pt_comparison_writers[4];

#endif
