/* An adapter turns a relative into a problem that a variant solves, and is that variant's parent.
 * It has nothing to tune, so a config's text leaves it out. */
#ifndef PT_ADAPTERS_H
#define PT_ADAPTERS_H

#include "common/shape.h"

/* NULL if a variant solves the problem as it stands. Child 0 is the variant that a config names. */
const pt_variant *pt_adapter_for(const pt_problem *problem);

/* The first parameters of an adapter whose kernels use adapt/each.cl. */
enum { PT_EACH_WIDTH, PT_EACH_STRETCH, PT_EACH_PARAMS };
// clang-format off
#define PT_EACH_PARAM_ROWS {"group", "", "GROUP", {0}, 0}, {"stretch", "", "STRETCH", {0}, 0}
// clang-format on

static inline void pt_suggest_each(const pt_limits *limits, const pt_problem *problem,
                                   unsigned *value)
{
    const bool wide = limits->kind == PT_GPU || limits->caps_loops;
    value[PT_EACH_WIDTH] = wide ? pt_suggest_group(limits, 256) : 1;
    value[PT_EACH_STRETCH] = wide ? 1 : limits->kind == PT_CPU ? 1 << 16 : 0; /* 0 for all */
}

static inline void pt_launch_stretches(pt_launcher *l, const char *kernel, size_t count,
                                       const unsigned *value, const pt_arg *args)
{
    const size_t group = value[PT_EACH_WIDTH];
    pt_launch(l, kernel,
              value[PT_EACH_STRETCH] ? pt_ceil_div(count, group * value[PT_EACH_STRETCH])
                                     : count > 0,
              group, args);
}

#endif
