/* What a test that has loaded tools/layer.c can see and set, through its symbol "layer_state". */
#ifndef PT_LAYER_H
#define PT_LAYER_H

#include <stdatomic.h>

typedef struct layer_counts {
    atomic_long calls;   /* that could have failed */
    long failing_call;   /* the number of the one that does; 0 for none */
    atomic_long handles; /* references that have been taken and not released */
    atomic_long builds, buffers, kernels, waits;
} layer_counts;

#endif
