/* The recursive pairwise scan (Ladner and Fischer, "Parallel prefix computation"): add neighbouring
 * pairs, scan that array of half the length, and fill in the rest from it. O(n) work in 2 log n
 * steps. Each level of `count` sums stands just before the level of its pairs. */
#include "common/lift.cl"

KERNEL void add_pairs(global sum_t *sums, ulong start, ulong count)
{
    global sum_t *level = sums + start;
    const ulong i = get_global_id(0);
    if (i < count / 2)
        level[count + i] = sum_join(level[2 * i], level[2 * i + 1]);
}

KERNEL void fill_in(global sum_t *sums, ulong start, ulong count)
{
    global sum_t *level = sums + start;
    global const sum_t *pairs = level + count;
    const ulong i = get_global_id(0);
    if (i == 0 || i >= count)
        return;
    if (i % 2)
        level[i] = pairs[i / 2];
    else
        level[i] = sum_join(pairs[i / 2 - 1], level[i]);
}
