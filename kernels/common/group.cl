/* Scans across a sub-group and a work-group, in lane order. Every work-item must call them.
 * The including file defines sum_t and its functions: see common/fold_sum.cl. */
#include "common/subgroup.cl"

typedef struct {
    sum_t subgroup_total[SUBGROUPS];
    exchange_t exchange;
} group_t;

/* Only the first `used` words of the sum may be other than zero. */
INLINE sum_t shuffle_sum(local group_t *group, sum_t sum, uint from, uint used)
{
    uint word[SUM_WORDS];
    put_sum(word, sum);
    UNROLL
    for (uint i = 0; i < SUM_WORDS; i++)
        word[i] = i < used ? shuffle_word(&group->exchange, word[i], from) : 0;
    return get_sum(word);
}

/* The sum of the lanes below this one. All lanes get the sub-group's `total`. */
INLINE sum_t subgroup_scan(local group_t *group, sum_t sum, sum_t *total, uint used)
{
    const uint lane = lane_id();
    UNROLL
    for (uint step = 1; step < LANES; step *= 2) {
        const sum_t below = shuffle_sum(group, sum, lane - step, used);
        if (lane >= step)
            sum = sum_join(below, sum);
    }
    *total = shuffle_sum(group, sum, LANES - 1, used);
    sum = shuffle_sum(group, sum, lane - 1, used);
    if (lane == 0)
        sum = sum_empty();
    return sum;
}

/* Given each sub-group's total, the sum of the sub-groups below this one. All work-items get the
 * work-group's `total`. Acts as a group_barrier. */
INLINE sum_t scan_subgroups(local group_t *group, sum_t subgroup_total, sum_t *total)
{
    group_barrier(); /* the previous totals have been read */
    if (lane_id() == 0)
        group->subgroup_total[subgroup_id()] = subgroup_total;
    group_barrier();
    sum_t below = sum_empty();
    sum_t all = sum_empty();
    UNROLL
    for (uint subgroup = 0; subgroup < SUBGROUPS; subgroup++) {
        if (subgroup == subgroup_id())
            below = all;
        all = sum_join(all, group->subgroup_total[subgroup]);
    }
    *total = all;
    return below;
}

/* The sum of the work-items below this one. All get the `total`. Acts as a group_barrier. */
INLINE sum_t group_scan(local group_t *group, sum_t sum, sum_t *total)
{
    sum_t subgroup_total;
    const sum_t in_subgroup = subgroup_scan(group, sum, &subgroup_total, SUM_WORDS);
    return sum_join(scan_subgroups(group, subgroup_total, total), in_subgroup);
}

INLINE sum_t group_total(local group_t *group, sum_t sum)
{
    sum_t total;
    group_scan(group, sum, &total);
    return total;
}
