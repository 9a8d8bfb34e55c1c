/* Radix sort by splits (Blelloch, "Vector models for data-parallel computing"): for each bit from
 * the lowest up, a scan numbers the keys that have it clear, and those go before the others. */
#include "sort/records.cl"

INLINE bool is_clear(U bits, ulong bit)
{
    return !((encode(bits) >> bit) & 1);
}

/* One more than there are keys, so that the exclusive scan leaves the total there. */
KERNEL void count_clear(RECORDS_PARAMS(from), ulong count, ulong bit, global ulong *clear)
{
    const ulong i = get_global_id(0);
    if (i <= count)
        clear[i] = i < count && is_clear(RECORDS(from).key[i], bit);
}

KERNEL void split(RECORDS_PARAMS(from), RECORDS_PARAMS(to), ulong count, ulong bit,
                  global const ulong *clear_before)
{
    const records_t from = RECORDS(from);
    const ulong i = get_global_id(0);
    if (i >= count)
        return;
    const ulong set_place = clear_before[count] + i - clear_before[i];
    move_record(RECORDS(to), is_clear(from.key[i], bit) ? clear_before[i] : set_place, from, i);
}
