/* The host side of sort/quick_rounds.cl. */
#ifndef PT_SORT_QUICK_ROUNDS_H
#define PT_SORT_QUICK_ROUNDS_H

#include "sort/records.h"

// clang-format off
#define PT_SHARES_PARAM {"shares", "small ranges for each compute unit, at least", NULL, \
                         {1, 2, 3, 4, 8, 16, 32, 64}, PT_ANY_BETWEEN}
#define PT_DEPTH_PARAM {"depth", "levels with sampled pivots, for each doubling of the count", NULL, \
                        {0, 2}, PT_ANY_BETWEEN | PT_NOT_TUNED}
// clang-format on

typedef struct pt_quick_shape {
    size_t group;
    size_t tile;        /* a chunk is a multiple of this */
    size_t least_share; /* one work-group sorts this many sooner than several do */
    unsigned shares, depth;
} pt_quick_shape;

/* The local memory of the stack. */
enum { PT_QUICK_STACK_BYTES = 130 * 32 };

static inline unsigned pt_sampled_levels(size_t count, unsigned depth)
{
    unsigned levels = 0;
    for (; count > 0; count /= 2)
        levels += depth;
    return levels;
}

void pt_quick_run(pt_launcher *l, const pt_job *job, pt_quick_shape shape);

#endif
