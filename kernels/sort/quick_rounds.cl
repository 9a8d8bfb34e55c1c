/* Quicksort for any device (after Cederman and Tsigas, "GPU-Quicksort"). While there are large
 * ranges, all work-groups partition them together in rounds: count, scan, scatter. Then each small
 * range is finished by one work-group.
 *
 * The including file supplies count_lower, and what sort/quick_finish.cl needs. */
#include "sort/quick_finish.cl"

#define IN_INPUT 0
#define IN_SPARE 1
#define IN_OUTPUT 2

/* Eight ulongs or fewer: the host relies on it. */
typedef struct {
    part_t part;
    ulong begin;
    U pivot;
    uint first_chunk;
    uint side;
} range_t;

typedef struct {
    uint large, chunks, small; /* how many of each are listed */
    uint ticket;
} tally_t;

/* ---- Rounds ---- */

typedef struct {
    global range_t *large, *small;
    global uint *owners; /* for each chunk, its large range */
    global const U *partitioned;
    ulong most_small, chunk;
} lists_t;

INLINE void list_range(const lists_t *lists, local tally_t *tally, part_t part, ulong begin,
                       uint side)
{
    range_t range = {part, begin, 0, 0, side};
    if (part.count == 0 || (part.low == part.high && side == IN_OUTPUT))
        return;
    if (part.count <= lists->most_small) {
        lists->small[atomic_inc(&tally->small)] = range;
        return;
    }
    const uint number = atomic_inc(&tally->large);
    const uint chunks = (uint)CEIL_DIV(part.count, lists->chunk);
    range.pivot = choose_pivot(lists->partitioned + begin, part);
    range.first_chunk = atomic_add(&tally->chunks, chunks);
    lists->large[number] = range;
    for (uint i = 0; i < chunks; i++)
        lists->owners[range.first_chunk + i] = number;
}

INLINE ulong lower_total(global const ulong *lower_before, range_t range, ulong chunk)
{
    return lower_before[range.first_chunk + CEIL_DIV(range.part.count, chunk)] -
           lower_before[range.first_chunk];
}

/* One work-group lists the parts of the `count` ranges just partitioned, which now lie in `keys`.
 * Before the first round it lists the whole input, of `count` records. */
KERNEL void list_ranges(global const U *keys, ulong keys_at, ulong side, ulong count,
                        global const range_t *done, global const ulong *lower_before,
                        global range_t *large, global range_t *small, ulong small_count,
                        global uint *owners, global tally_t *tally_out, ulong most_small,
                        ulong chunk, ulong sampled)
{
    local tally_t tally;
    const lists_t lists = {large, small, owners, keys + keys_at, most_small, chunk};
    if (item_id() == 0) {
        const tally_t start = {0, 0, (uint)small_count, 0};
        tally = start;
        if (side == IN_INPUT)
            list_range(&lists, &tally, whole_input(count, sampled), 0, IN_INPUT);
    }
    group_barrier();
    for (ulong i = item_id(); side != IN_INPUT && i < count; i += GROUP) {
        const range_t range = done[i];
        const ulong lower = lower_total(lower_before, range, chunk);
        list_range(&lists, &tally, lower_part(range.part, range.pivot, lower), range.begin, side);
        list_range(&lists, &tally, upper_part(range.part, range.pivot, lower), range.begin + lower,
                   side);
    }
    group_barrier();
    if (item_id() == 0)
        *tally_out = tally;
}

KERNEL void count_chunks(RECORDS_PARAMS(from), global const range_t *large,
                         global const uint *owners, ulong chunk, global ulong *lower_counts)
{
    local step_memory_t memory;
    const range_t range = large[owners[get_group_id(0)]];
    const ulong first = (get_group_id(0) - range.first_chunk) * chunk;
    const ulong lower = count_lower(&memory, RECORDS(from).key + range.begin + first,
                                    LESSER(range.part.count - first, chunk), range.pivot);
    if (item_id() == 0) {
        lower_counts[get_group_id(0)] = lower;
        if (get_group_id(0) == 0) /* the scan leaves the total here */
            lower_counts[get_num_groups(0)] = 0;
    }
}

KERNEL void scatter_chunks(RECORDS_PARAMS(from), RECORDS_PARAMS(to), global const range_t *large,
                           global const uint *owners, ulong chunk, global const ulong *lower_before)
{
    local step_memory_t memory;
    const ulong number = get_group_id(0);
    const range_t range = large[owners[number]];
    const ulong first = (number - range.first_chunk) * chunk;
    const ulong count = LESSER(range.part.count - first, chunk);
    const ulong before = lower_before[number] - lower_before[range.first_chunk];
    const ulong lower = lower_before[number + 1] - lower_before[number];
    const records_t to = skip(RECORDS(to), range.begin);
    partition(&memory, skip(RECORDS(from), range.begin + first), count, range.pivot,
              skip(to, before), lower,
              skip(to, lower_total(lower_before, range, chunk) + first - before), count - lower);
}

/* ---- Finishing ---- */

KERNEL void finish_ranges(RECORDS_PARAMS(spare), RECORDS_PARAMS(out), global const range_t *small,
                          ulong small_count, global tally_t *tally)
{
    local step_memory_t memory;
    local part_t stack[MOST_DEPTH];
    local uint ticket;
    for (;;) {
        group_barrier(); /* the previous ticket has been read */
        if (item_id() == 0)
            ticket = atomic_inc(&tally->ticket);
        group_barrier();
        if (ticket >= small_count)
            break;
        const range_t range = small[ticket];
        const records_t out = skip(RECORDS(out), range.begin);
        const records_t spare = skip(RECORDS(spare), range.begin);
        finish(&memory, stack, range.part, range.side == IN_SPARE ? spare : out, out, spare);
    }
}

KERNEL void finish_alone(RECORDS_PARAMS(in), RECORDS_PARAMS(spare), RECORDS_PARAMS(out),
                         ulong count, ulong sampled)
{
    local step_memory_t memory;
    local part_t stack[MOST_DEPTH];
    finish(&memory, stack, whole_input(count, sampled), RECORDS(in), RECORDS(out), RECORDS(spare));
}
