/* What variants share on the host: the shape of a work-group on a GPU, and of a vector on a CPU. */
#ifndef PT_SHAPE_H
#define PT_SHAPE_H

#include "variant.h"

// clang-format off
#define PT_GROUP_PARAM {"group", "work-items in a work-group", "GROUP", \
                        {1, 32, 64, 128, 192, 256, 384, 512, 768, 1024}, PT_ANY_BETWEEN | PT_SPANS_TILE}
#define PT_LANES_PARAM {"lanes", "work-items in a sub-group, at most", "MOST_LANES", \
                        {1, 2, 4, 8, 16, 32, 64}, 0}
#define PT_RUN_PARAM {"run", "neighbouring elements that a work-item loads at once", "RUN", \
                      {1, 2, 4, 8, 16}, PT_SPANS_TILE}
#define PT_ROWS_PARAM {"rows", "runs that a work-item holds", "ROWS", \
                       {1, 2, 3, 4, 6, 8, 11, 12, 16}, PT_ANY_BETWEEN | PT_SPANS_TILE}
#define PT_VECTOR_PARAM {"vector", "lanes in a vector", "VECTOR", {4, 8, 16}, 0}
// clang-format on

/* `wish`, or the greatest power of two that the device allows. */
unsigned pt_suggest_group(const pt_limits *limits, unsigned wish);
unsigned pt_suggest_lanes(const pt_limits *limits);

/* LANES in common/subgroup.cl. */
unsigned pt_lanes(unsigned group, unsigned most_lanes);

/* The local memory that the sub-group layer and a scan across the work-group take. */
size_t pt_group_bytes(const pt_limits *limits, unsigned group, unsigned most_lanes);

const char *pt_refuse_group(const pt_limits *limits, unsigned group, unsigned most_lanes,
                            size_t local_bytes);

/* How many tiles each work-group should take, for about `groups` work-groups in all. */
size_t pt_chunk_tiles(const pt_limits *limits, size_t tiles, size_t groups);

/* As many lanes of `lane_bytes` as fill a register. */
unsigned pt_suggest_vector(const pt_limits *limits, size_t lane_bytes);

/* A core's second-level cache, or a modest guess. */
size_t pt_core_cache_bytes(const pt_limits *limits);

/* For a variant in which one work-item loops over much of the input. */
const char *pt_refuse_long_loops(const pt_limits *limits);

/* The child primitive that turns counts into places. */
static inline pt_problem pt_scan_of_counts(const pt_problem *problem)
{
    return (pt_problem){PT_SCAN, PT_U64, PT_ADD, .exclusive = true, .in_place = true};
}

/* No sum_t of a built-in type is larger. */
enum { PT_SUM_BYTES = 24 };

/* The same for any type. A struct is aligned to at most the lowest bit of its size. */
static inline size_t pt_sum_bytes(const pt_problem *problem)
{
    const size_t size = pt_ceil_div(pt_element_size(problem), 8) * 8;
    return size + 2 * (size & -size);
}

/* What a scan across the work-group takes for such sums, beyond pt_group_bytes. */
static inline size_t pt_wide_sum_bytes(const pt_problem *problem, unsigned group,
                                       unsigned most_lanes)
{
    return (pt_sum_bytes(problem) - PT_SUM_BYTES) * (group / pt_lanes(group, most_lanes));
}

#endif
