/* Quicksort by one work-group, without recursion. Partitions keep their order, so it is stable.
 *
 * A range knows the least and greatest key that it may hold. That ends runs of equal keys, and it
 * is the depth guard: once a range has used up its sampled pivots, each pivot halves the bounds
 * instead, which can happen at most T_BITS times. So no input takes more than O(n log n + n
 * T_BITS).
 *
 * The including file supplies the steps, which the whole work-group calls with the same arguments:
 * partition, is_leaf and sort_leaf, with their step_memory_t. */

#define MOST_SAMPLED 64
#define MOST_DEPTH (MOST_SAMPLED + T_BITS + 2)

typedef struct {
    ulong count;
    U low, high;  /* encoded */
    uint sampled; /* levels that may still use a sampled pivot */
} part_t;

INLINE U median_of_3(U a, U b, U c)
{
    return GREATER(LESSER(a, b), LESSER(GREATER(a, b), c));
}

INLINE U median_of_9(global const U *keys, ulong count)
{
    const ulong step = count / 9;
    U key[9];
    keys +=
        (step * (uchar)(count * 0x9e3779b1u >> 24)) >> 8; /* do not fall in step with a period */
    UNROLL
    for (uint i = 0; i < 9; i++)
        key[i] = encode(keys[i * step]);
    return median_of_3(median_of_3(key[0], key[3], key[6]), median_of_3(key[1], key[4], key[7]),
                       median_of_3(key[2], key[5], key[8]));
}

INLINE U median_of_27(global const U *keys, ulong count)
{
    const ulong third = count / 3;
    return median_of_3(median_of_9(keys, third), median_of_9(keys + third, third),
                       median_of_9(keys + 2 * third, third));
}

/* The median of 81 medians, by bisection. A few cores stay busy only if the first parts are even.
 */
static U close_median(global const U *keys, part_t part)
{
    U sample[81];
    for (uint i = 0; i < 81; i++)
        sample[i] = median_of_9(keys + part.count / 81 * i, part.count / 81);
    while (part.low < part.high) {
        const U middle = part.low + (U)(part.high - part.low) / 2;
        uint below = 0;
        for (uint i = 0; i < 81; i++)
            below += sample[i] <= middle;
        part.high = below > 40 ? middle : part.high;
        part.low = below > 40 ? part.low : middle + 1;
    }
    return part.low;
}

/* Keys up to the pivot go to the lower part. Unless the bounds have met, both parts' are tighter.
 */
INLINE U choose_pivot(global const U *keys, part_t part)
{
    if (part.sampled == 0 || part.low == part.high)
        return part.low + (U)(part.high - part.low) / 2;
    const U pivot = part.count < 4096                              ? median_of_9(keys, part.count)
                    : GROUP > 1 || ON_FPGA || part.count < 1 << 18 ? median_of_27(keys, part.count)
                                                                   : close_median(keys, part);
    return LESSER(pivot, (U)(part.high - 1));
}

INLINE part_t lower_part(part_t whole, U pivot, ulong lower)
{
    const part_t part = {lower, whole.low, pivot, sub_sat(whole.sampled, 1u)};
    return part;
}

INLINE part_t upper_part(part_t whole, U pivot, ulong lower)
{
    const part_t part = {whole.count - lower, pivot + 1, whole.high, sub_sat(whole.sampled, 1u)};
    return part;
}

INLINE part_t whole_input(ulong count, ulong sampled)
{
    const part_t part = {count, 0, LAST_KEY, (uint)LESSER(sampled, MOST_SAMPLED)};
    return part;
}

/* Sorts `part`, which lies at `from`, into `out`. The lower side of a partition goes straight to
 * its place in `out` and is taken next; the upper side waits on a stack that grows in `spare`. */
INLINE void finish(local step_memory_t *memory, local part_t *stack, part_t part, records_t from,
                   records_t out, records_t spare)
{
    const ulong total = part.count;
    ulong sorted = 0;
    uint depth = 0;
    for (;;) {
        const bool settled = part.count <= 1 || part.low == part.high;
        if (!settled && !is_leaf(part.count, part.low, part.high)) {
            const U pivot = choose_pivot(from.key, part);
            const ulong lower =
                partition(memory, from, part.count, pivot, out, part.count, spare, part.count);
            if (item_id() == 0)
                stack[depth] = upper_part(part, pivot, lower);
            depth++;
            spare = skip(spare, part.count - lower);
            part = lower_part(part, pivot, lower);
            from = out;
            global_barrier(); /* the parts and the stack are written */
            continue;
        }
        const ulong room = LESSER(total - sorted, sorted + part.count); /* in `out`, in `spare` */
        if (!settled)
            sort_leaf(memory, out, from, (uint)part.count, room, part.low);
        else if (from.key != out.key || from.value != out.value)
            copy_records(out, from, part.count);
        if (depth == 0)
            break;
        out = skip(out, part.count);
        sorted += part.count;
        part = stack[--depth];
        spare = records(spare.key - part.count, spare.value - (HAS_VALUES ? part.count : 0));
        from = spare;
        global_barrier(); /* what was read from the stack and from `spare` may be written again */
    }
}
