#include "sort/radix_tile.h"

enum { GROUP = PT_RADIX_GROUP, LANES = PT_RADIX_LANES, ITEMS = PT_RADIX_ITEMS };

static size_t widest_part(const pt_problem *problem)
{
    return pt_max(pt_element_size(problem), pt_value_size(problem));
}

const char *pt_radix_refuse(const pt_limits *limits, const pt_problem *problem,
                            const unsigned *value)
{
    const size_t subgroups = value[GROUP] / pt_lanes(value[GROUP], value[LANES]);
    const size_t tables = PT_DIGITS * (subgroups * sizeof(cl_uint) + sizeof(cl_ulong));
    return pt_refuse_group(limits, value[GROUP], value[LANES],
                           pt_radix_tile(value) * widest_part(problem) + tables);
}

/* The largest tile that leaves room for a few work-groups on a compute unit. */
void pt_radix_suggest(const pt_limits *limits, const pt_problem *problem, unsigned *value)
{
    const bool roomy = limits->vendor == PT_NVIDIA && limits->native_lanes;
    value[GROUP] = pt_suggest_group(limits, roomy ? 384 : 256);
    value[LANES] = limits->native_lanes ? pt_suggest_lanes(limits) : 32;
    value[ITEMS] = roomy ? 22 : 16;
    while (value[ITEMS] > 1 && pt_radix_refuse(limits, problem, value)) {
        if (value[ITEMS] <= 4 && value[GROUP] > 64)
            value[GROUP] = pt_power_within(value[GROUP] - 1, 1, value[GROUP]);
        else
            value[ITEMS] -= value[ITEMS] > 2 ? 2 : 1;
    }
}

bool pt_radix_one_tile(pt_launcher *l, const pt_job *job, const unsigned *value)
{
    if (job->count > pt_radix_tile(value))
        return false;
    pt_launch(l, "sort_one_tile", 1, value[GROUP],
              PT_ARGS(job->in, job->values_in, job->out, job->values_out, job->count));
    return true;
}

pt_radix_route pt_radix_find_route(pt_launcher *l, const pt_job *job, const unsigned *value)
{
    pt_radix_route route = {(unsigned)pt_element_size(job->problem), {pt_records_in(job)}};
    pt_records spare = {{0}, {0}};
    if (route.passes > 1 || job->problem->in_place)
        spare = pt_scratch_records(l, job, job->count);
    for (unsigned pass = 1; pass <= route.passes; pass++)
        route.stop[pass] = (route.passes - pass) % 2 ? spare : pt_records_out(job);
    if (route.passes == 1 && job->problem->in_place) {
        pt_launch(l, "copy_tiles", pt_ceil_div(job->count, pt_radix_tile(value)), value[GROUP],
                  PT_ARGS(PT_RECORDS_ARGS(route.stop[0]), PT_RECORDS_ARGS(spare), job->count));
        route.stop[0] = spare;
    }
    return route;
}
