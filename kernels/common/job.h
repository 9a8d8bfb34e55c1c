/* What the skeletons of scan, segscan and pack share on the host. */
#ifndef PT_JOB_H
#define PT_JOB_H

#include "common/shape.h"

/* JOB_PARAMS in common/job.cl. */
#define PT_JOB_ARGS(job)                                                                           \
    (job)->in, (job)->flags, (job)->out, (job)->kept, (job)->values_in, (job)->values_out,         \
        (job)->count,                                                                              \
        (job)->problem->primitive == PT_UNPACK ? (job)->segments : (job)->first_index,             \
        &(job)->initial, (job)->seeded

// clang-format off
#define PT_PATIENCE_PARAM {"patience", "polls of a silent tile before it is summed again", NULL, \
                           {0, 64, 256, 1024, 4096}, PT_ANY_BETWEEN | PT_NOT_TUNED}
// clang-format on

/* STATE_WORDS in common/lookback.cl, or a little more. */
static inline size_t pt_state_bytes(const pt_problem *problem)
{
    const size_t fold_words =
        pt_ceil_div(pt_element_size(problem), sizeof(cl_uint)) + !pt_ops[problem->op].has_identity;
    const size_t head_words = problem->primitive == PT_SEGREDUCE ? 2 : 1;
    return pt_ceil_div(fold_words + head_words, 4) * 32;
}

/* Scratch for the ticket and the states. */
static inline cl_mem pt_tile_states(pt_launcher *l, const pt_job *job, size_t tiles)
{
    return pt_scratch(l, 2 + tiles, pt_state_bytes(job->problem)).buffer;
}

#endif
