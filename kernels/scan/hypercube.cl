/* The hypercube scan: each node keeps its prefix within its subcube, and that subcube's total. In
 * step k, the nodes that differ in bit k exchange totals. log n steps, and n log n work. */
#include "scan/sum.cl"

#include "common/lift.cl"

/* One work-item plays both ends of an edge. */
KERNEL void exchange(global sum_t *prefixes, global sum_t *totals, ulong size, ulong bit)
{
    const ulong edge = get_global_id(0);
    const ulong low = edge / bit * 2 * bit + edge % bit;
    const ulong high = low + bit;
    if (high >= size)
        return;
    prefixes[high] = sum_join(totals[low], prefixes[high]);
    totals[low] = totals[high] = sum_join(totals[low], totals[high]);
}
