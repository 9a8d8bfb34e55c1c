/* Hillis and Steele's scan ("Data parallel algorithms"): in step k, every element takes in the one
 * 2^k before it. Only log n steps, but n log n work. */
#include "scan/sum.cl"

#include "common/lift.cl"

KERNEL void reach_back(global const sum_t *from, global sum_t *to, ulong count, ulong distance)
{
    const ulong i = get_global_id(0);
    if (i < distance)
        to[i] = from[i];
    else if (i < count)
        to[i] = sum_join(from[i - distance], from[i]);
}
