/* The host side of sort/radix_tile.cl. */
#ifndef PT_SORT_RADIX_TILE_H
#define PT_SORT_RADIX_TILE_H

#include "sort/records.h"

enum { PT_DIGIT_BITS = 8, PT_DIGITS = 1 << PT_DIGIT_BITS };

/* The parameters that a variant on these tiles starts with. */
enum { PT_RADIX_GROUP, PT_RADIX_LANES, PT_RADIX_ITEMS, PT_RADIX_PARAMS };
// clang-format off
#define PT_RADIX_TILE_PARAMS PT_GROUP_PARAM, PT_LANES_PARAM, \
    {"items", "keys that a work-item holds", "ITEMS", \
     {1, 4, 8, 12, 14, 16, 18, 20, 22, 24, 28, 32, 36, 40}, PT_ANY_BETWEEN | PT_SPANS_TILE}
// clang-format on

void pt_radix_suggest(const pt_limits *limits, const pt_problem *problem, unsigned *value);
const char *pt_radix_refuse(const pt_limits *limits, const pt_problem *problem,
                            const unsigned *value);

static inline size_t pt_radix_tile(const unsigned *value)
{
    return (size_t)value[PT_RADIX_GROUP] * value[PT_RADIX_ITEMS];
}

/* Sorts the input, and returns true, if it is one tile. */
bool pt_radix_one_tile(pt_launcher *l, const pt_job *job, const unsigned *value);

/* Where the records are before each pass, and after the last. */
typedef struct pt_radix_route {
    unsigned passes;
    pt_records stop[sizeof(cl_ulong) + 1];
} pt_radix_route;

/* Takes the spare copy from scratch. Call it last of all that take scratch: it may launch. */
pt_radix_route pt_radix_find_route(pt_launcher *l, const pt_job *job, const unsigned *value);

#endif
