/* Blelloch's scan ("Prefix sums and their applications"): sweep up a tree that is laid over the
 * array, and then down it, handing each subtree the sum of all that is before it. O(n) work in
 * 2 log n steps, in place. A node is the last element of its subtree, whose halves are
 * `half_length` long. */
#include "scan/sum.cl"

#include "common/lift.cl"

KERNEL void sweep_up(global sum_t *sums, ulong size, ulong half_length)
{
    const ulong node = (get_global_id(0) + 1) * 2 * half_length - 1;
    if (node < size)
        sums[node] = sum_join(sums[node - half_length], sums[node]);
}

KERNEL void sweep_down(global sum_t *sums, ulong size, ulong half_length)
{
    const ulong node = (get_global_id(0) + 1) * 2 * half_length - 1;
    if (node >= size)
        return;
    sum_t before = sums[node];
    if (2 * half_length == size)
        before = sum_empty();
    sums[node] = sum_join(before, sums[node - half_length]);
    sums[node - half_length] = before;
}
