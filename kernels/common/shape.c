#include "common/shape.h"

/* Drivers keep a few bytes of local memory for themselves. */
enum { RESERVED_LOCAL_BYTES = 128 };

/* Where loops are capped, a work-item may take this many tiles, in a work-group at least this
 * large. No kernel then comes near the cap, at any count that fits such a device. */
enum { CAPPED_TILES = 16, CAPPED_GROUP = 32 };

unsigned pt_suggest_group(const pt_limits *limits, unsigned wish)
{
    return wish <= limits->max_group ? wish : pt_power_within(limits->max_group, 1, wish);
}

unsigned pt_suggest_lanes(const pt_limits *limits)
{
    const unsigned native = limits->native_lanes;
    if (!native)
        return 16;
    /* Intel's GPUs give a work-item twice the registers at 16 lanes as at 32. */
    if (limits->vendor == PT_INTEL && (native & 16))
        return 16;
    return native & 32 ? 32 : pt_power_within(native, 1, 64);
}

unsigned pt_lanes(unsigned group, unsigned most_lanes)
{
    return (unsigned)pt_min(group & -group, most_lanes);
}

size_t pt_group_bytes(const pt_limits *limits, unsigned group, unsigned most_lanes)
{
    const size_t exchange = sizeof(cl_uint) * (limits->native_lanes ? 1 : group);
    return exchange + (size_t)PT_SUM_BYTES * (group / pt_lanes(group, most_lanes));
}

const char *pt_refuse_group(const pt_limits *limits, unsigned group, unsigned most_lanes,
                            size_t local_bytes)
{
    if (group > limits->max_group)
        return "the work-group is larger than the device allows";
    if (limits->native_lanes && (!(limits->native_lanes & most_lanes) || group % most_lanes))
        return "the work-group must be whole sub-groups, of a size that the device has";
    if (local_bytes + pt_group_bytes(limits, group, most_lanes) + RESERVED_LOCAL_BYTES >
        limits->local_bytes)
        return "needs more local memory than the device has";
    return group < CAPPED_GROUP ? pt_refuse_long_loops(limits) : NULL;
}

size_t pt_chunk_tiles(const pt_limits *limits, size_t tiles, size_t groups)
{
    const size_t share = pt_max(pt_ceil_div(tiles, groups), 1);
    return limits->caps_loops ? pt_min(share, CAPPED_TILES) : share;
}

unsigned pt_suggest_vector(const pt_limits *limits, size_t lane_bytes)
{
    return pt_power_within(limits->vector_bytes / lane_bytes, 4, 16);
}

size_t pt_core_cache_bytes(const pt_limits *limits)
{
    return limits->l2_bytes ? limits->l2_bytes : (size_t)256 << 10;
}

const char *pt_refuse_long_loops(const pt_limits *limits)
{
    return limits->caps_loops ? "the device cuts long loops short" : NULL;
}
