/* Verifies one config where such kernels go wrong: awkward sizes, offsets and data. */
#ifndef PT_CHECK_H
#define PT_CHECK_H

#include "random.h"
#include "worker.h"

/* Small sizes, those about the config's tile, and a few long odd ones between `least` and `most`.
 */
enum { PT_MOST_CHECK_SIZES = 32 };
size_t pt_check_sizes(const pt_config *config, size_t least, size_t most, size_t *sizes);

/* At each size the data, offset, flags and initial value follow from the seed and the size alone,
 * so a failure can be repeated by itself. Returns the outcome of the first size that fails or, if
 * none does, of the last, with the keys of its case and "sizes_checked". NULL as pt_worker_trial.
 */
json_t *pt_check_config(pt_worker *worker, const pt_case *base, const char *config,
                        const size_t *sizes, size_t count, pt_error *error);

/* Draws types and options for the primitive of `c`, and a config of the variant that accepts it, if
 * one turns up. */
void pt_draw_config(pt_random *random, const pt_variant *variant, const pt_limits *limits,
                    pt_case *c, pt_config *config);

/* The command that repeats what gave `outcome`. The caller frees it. */
char *pt_check_command(size_t device, const json_t *outcome);

/* Whether a variant is tried on this device without being named. On a GPU, one long launch of a
 * single work-item can freeze a display. On an FPGA, only pipelines are worth building. */
bool pt_variant_is_safe(const pt_variant *variant, const pt_limits *limits);

#endif
