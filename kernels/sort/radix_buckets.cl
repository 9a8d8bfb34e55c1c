/* Radix sort on a CPU, most significant digit first.
 *
 * All cores split the input once, into buckets that fit a core's cache. Then each core takes
 * buckets by ticket, and scatters each into columns of about MEAN keys, which vector networks sort
 * (see sort/grid.cl). Keys that crowd are counted into leaves instead. So a key is placed twice
 * whatever its width. Digits divide the range that the keys really span, on a scale that suits a
 * sample of them (see sort/split.cl), so bits that do not vary cost nothing. Reads 3n and writes
 * 2n. */
#include "sort/grid.cl"
#include "sort/spread.cl"

#define SMALL_REGISTERS (16 / VECTOR) /* enough for most leaves; a network takes a power of two */

INLINE ulong share_begin(ulong count, ulong core)
{
    return LESSER(CEIL_DIV(count, get_num_groups(0)) * core, count);
}

KERNEL void count_shares(RECORDS_PARAMS(in), ulong count, ulong bits, global ulong *counts)
{
    global const U *keys = RECORDS(in).key;
    const ulong core = get_group_id(0);
    const ulong begin = share_begin(count, core);
    const split_t split = split_by_sample(keys, count, bits);
    ulong own[MOST_DIGITS];
    count_digits(keys + begin, share_begin(count, core + 1) - begin, split, true, own);
    for (uint d = 0; d < 1u << bits; d++)
        counts[(core << bits) + d] = d < split.digits ? own[d] : 0;
}

typedef struct {
    uint bucket_ticket, shared_ticket, shared_count;
} tally_t;

/* Also leaves the buckets' bounds in `starts`, and clears the tally. */
KERNEL void spread_shares(RECORDS_PARAMS(in), RECORDS_PARAMS(spare), RECORDS_PARAMS(desks),
                          ulong count, ulong bits, ulong desk_size, global const ulong *counts,
                          global ulong *starts, global tally_t *tally)
{
    const records_t in = RECORDS(in);
    const ulong core = get_group_id(0);
    ulong place[MOST_DIGITS];
    ulong next = 0;
    for (uint d = 0; d < 1u << bits; d++) {
        if (core == 0)
            starts[d] = next;
        for (ulong other = 0; other < get_num_groups(0); other++) {
            if (other == core)
                place[d] = next;
            next += counts[(other << bits) + d];
        }
    }
    if (core == 0) {
        starts[1u << bits] = count;
        const tally_t none = {0, 0, 0};
        *tally = none;
    }
    const ulong begin = share_begin(count, core);
    spread(RECORDS(spare), skip(in, begin), share_begin(count, core + 1) - begin,
           split_by_sample(in.key, count, bits), true, place,
           skip(RECORDS(desks), core * desk_size));
}

/* Records that are yet to be sorted, with encoded keys. They lie where they belong, in `out` or
 * at the same place in `spare`. */
typedef struct {
    ulong begin, count;
    uint in_spare;
} range_t;

/* Ranges that wait are disjoint. A desk's worth leaves at most one for each LEAF of its records,
 * and a larger range leaves at most 256, for each 8 bits of the key. */
#define MOST_DESK (1 << 17)
#define MOST_WAITING (MOST_DESK / LEAF + 256 * (T_BITS / 8) + 1)

typedef struct {
    records_t out, spare;
    records_t desk; /* this core's, for what it has in its cache */
    ulong desk_size;
    global const U *upcoming; /* keys that are worth fetching */
    uint waiting;
    range_t stack[MOST_WAITING];
} sorter_t;

INLINE void push(sorter_t *sorter, ulong begin, ulong count, bool in_spare)
{
    const range_t range = {begin, count, in_spare};
    sorter->stack[sorter->waiting++] = range;
}

INLINE void split_large(sorter_t *sorter, range_t range, records_t from, split_t split)
{
    ulong place[256];
    count_digits(from.key, range.count, split, false, place);
    ulong next = range.begin;
    for (uint d = 0; d < split.digits; d++) {
        const ulong count = place[d];
        if (count > 0)
            push(sorter, next, count, !range.in_spare);
        place[d] = next;
        next += count;
    }
    spread(range.in_spare ? sorter->out : sorter->spare, from, range.count, split, false, place,
           sorter->desk);
}

INLINE void split_small(sorter_t *sorter, range_t range, records_t from, split_t split)
{
    const records_t desk = sorter->desk;
    const records_t out = skip(sorter->out, range.begin);
    const uint count = (uint)range.count;
    uint place[2 * MOST_DIGITS];
    for (uint d = 0; d < split.digits; d++)
        place[d] = 0;
#pragma unroll 4
    for (uint i = 0; i < count; i++)
        place[(WORD)(from.key[i] - split.low) >> split.shift]++;
    if (!HAS_VALUES && split.shift == 0) { /* each digit is one key */
        for (uint d = 0, begin = 0; d < split.digits; begin += place[d++])
            for (ulong i = 0; i < place[d]; i++)
                out.key[begin + i] = decode(split.low + d);
        return;
    }
    for (uint d = 0, next = 0; d < split.digits; d++) {
        const uint size = place[d];
        place[d] = next;
        next += size;
    }
#pragma unroll 4
    for (uint i = 0; i < count; i++) {
        const U key = from.key[i];
        const uint to = place[(WORD)(key - split.low) >> split.shift]++;
        desk.key[to] = key;
        if (HAS_VALUES)
            desk.value[to] = from.value[i];
    }

    /* A network may write past its leaf, so leaves go in ascending order. */
    for (uint d = 0, begin = 0; d < split.digits; begin = place[d++]) {
        const uint size = place[d] - begin;
        const uint room = count - begin;
        const U low = split.low + (U)((WORD)d << split.shift);
        if (size == 0)
            continue;
        if (size <= SMALL_REGISTERS * VECTOR && room >= SMALL_REGISTERS * VECTOR) {
            sort_registers(skip(out, begin), skip(desk, begin), size, LEAF, low, false,
                           SMALL_REGISTERS);
        } else if (size <= LEAF) {
            sort_by_network(skip(out, begin), skip(desk, begin), size, room, low, false);
        } else {
            copy_records(skip(out, begin), skip(desk, begin), size);
            push(sorter, range.begin + begin, size, false);
        }
    }
}

static void take_next(sorter_t *sorter)
{
    const range_t range = sorter->stack[--sorter->waiting];
    const records_t out = skip(sorter->out, range.begin);
    const records_t from = range.in_spare ? skip(sorter->spare, range.begin) : out;
    U low = LAST_KEY;
    U high = 0;
    for (ulong i = 0; i < range.count; i++) {
        low = LESSER(low, from.key[i]);
        high = GREATER(high, from.key[i]);
    }
    if (low >= high) {
        for (ulong i = 0; i < range.count; i++) {
            out.key[i] = decode(low);
            if (HAS_VALUES)
                out.value[i] = from.value[i];
        }
    } else if (fits_network(range.count, low, high)) {
        sort_by_network(out, from, (uint)range.count, range.count, low, false);
    } else if (sort_by_grid(out, from, range.count, low, high, sorter->desk, sorter->desk_size,
                            sorter->upcoming)) {
        return;
    } else if (range.count > sorter->desk_size) {
        split_large(sorter, range, from, split_between(BY_KEY, low, high, 8));
    } else { /* with POSITION_BITS or more, every leaf fits the network */
        const uint bits = bit_width(range.count * 3 / (4 * MEAN));
        split_small(sorter, range, from,
                    split_between(BY_KEY, low, high, clamp(bits, GREATER(POSITION_BITS, 2u), 13u)));
    }
}

INLINE void sort_waiting(sorter_t *sorter)
{
    while (sorter->waiting > 0)
        take_next(sorter);
}

/* A bucket of more than `heavy` records would keep one core busy while the others idle. So it is
 * only split, and its parts go to `shared`, which a second launch takes in place of the buckets. */
KERNEL void sort_buckets(RECORDS_PARAMS(out), RECORDS_PARAMS(spare), RECORDS_PARAMS(desks),
                         ulong bits, ulong desk_size, global const ulong *starts,
                         global tally_t *tally, ulong heavy, global range_t *shared,
                         ulong takes_shared)
{
    sorter_t sorter;
    sorter.out = RECORDS(out);
    sorter.spare = RECORDS(spare);
    sorter.desk = skip(RECORDS(desks), get_group_id(0) * desk_size);
    sorter.desk_size = desk_size;
    sorter.waiting = 0;
    global uint *ticket = takes_shared ? &tally->shared_ticket : &tally->bucket_ticket;
    const uint count = takes_shared ? tally->shared_count : 1u << bits;
    for (uint d = atomic_inc(ticket), next; d < count; d = next) {
        next = atomic_inc(ticket);
        sorter.upcoming = sorter.spare.key + (next >= count  ? 0
                                              : takes_shared ? shared[next].begin
                                                             : starts[next]);
        if (takes_shared)
            sorter.stack[sorter.waiting++] = shared[d];
        else
            push(&sorter, starts[d], starts[d + 1] - starts[d], true);
        const bool is_heavy = !takes_shared && sorter.stack[0].count > heavy;
        take_next(&sorter);
        while (is_heavy && sorter.waiting > 0)
            shared[atomic_inc(&tally->shared_count)] = sorter.stack[--sorter.waiting];
        sort_waiting(&sorter);
    }
}

/* An input that fits one desk is one bucket. */
KERNEL void sort_alone(RECORDS_PARAMS(in), RECORDS_PARAMS(out), RECORDS_PARAMS(desk), ulong count,
                       ulong desk_size)
{
    const records_t in = RECORDS(in);
    sorter_t sorter;
    sorter.out = RECORDS(out);
    sorter.spare = sorter.out;
    sorter.desk = RECORDS(desk);
    sorter.desk_size = desk_size;
    sorter.upcoming = sorter.out.key;
    sorter.waiting = 0;
    for (ulong i = 0; i < count; i++) {
        sorter.out.key[i] = encode(in.key[i]);
        if (HAS_VALUES)
            sorter.out.value[i] = in.value[i];
    }
    push(&sorter, 0, count, false);
    sort_waiting(&sorter);
}
