/* The host side of every reduce: see common/reduce_chunk.cl. */
#ifndef PT_REDUCE_LEVELS_H
#define PT_REDUCE_LEVELS_H

#include "common/shape.h"

/* Folds chunks of `first_chunk` elements, then chunks of `later_chunk`, until one value is left. */
static inline void pt_reduce_in_levels(pt_launcher *l, const pt_job *job, size_t group,
                                       size_t first_chunk, size_t later_chunk)
{
    pt_span from = job->in;
    pt_span partials[2] = {{0}};
    size_t count = job->count;
    size_t chunk = first_chunk;
    unsigned level = 0;
    for (; count > chunk; level++) {
        const size_t chunks = pt_ceil_div(count, chunk);
        if (level < 2)
            partials[level] = pt_scratch(l, chunks, pt_element_size(job->problem));
        pt_launch(l, "reduce_chunks", chunks, group,
                  PT_ARGS(from, partials[level % 2], count, job->first_index, chunk, level,
                          &job->initial, false));
        from = partials[level % 2];
        count = chunks;
        chunk = later_chunk;
    }
    pt_launch(
        l, "reduce_chunks", 1, group,
        PT_ARGS(from, job->out, count, job->first_index, chunk, level, &job->initial, job->seeded));
}

/* A float sum keeps its error bound if no accumulator takes in more terms than this. */
enum { PT_MOST_TERMS = 128 };

#endif
