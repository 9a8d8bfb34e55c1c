/* Quicksort as pipelines on an FPGA. One work-item partitions WIDTH records a cycle, and keeps the
 * ranges that wait on an on-chip stack. A range of up to LEAF records goes through a shift register
 * in which each record slips into its place in one cycle. See sort/quick_finish.cl. */
#include "sort/records.cl"

typedef uint step_memory_t;

/* Either side may be `from`, since a store never passes what has been read. */
INLINE ulong partition(local step_memory_t *memory, records_t from, ulong count, U pivot,
                       records_t lower, ulong lower_room, records_t upper, ulong upper_room)
{
    ulong lowers = 0;
    for (ulong first = 0; first < count; first += WIDTH) {
        U keys[WIDTH];
        VALUE values[WIDTH];
        UNROLL
        for (uint i = 0; i < WIDTH; i++) {
            keys[i] = first + i < count ? from.key[first + i] : 0;
            values[i] = HAS_VALUES && first + i < count ? from.value[first + i] : 0;
        }
        UNROLL
        for (uint i = 0; i < WIDTH; i++) {
            const bool is_lower = encode(keys[i]) <= pivot;
            const records_t to = is_lower ? skip(lower, lowers) : skip(upper, first + i - lowers);
            if (first + i < count) {
                *to.key = keys[i];
                if (HAS_VALUES)
                    *to.value = values[i];
                lowers += is_lower;
            }
        }
    }
    return lowers;
}

INLINE bool is_leaf(ulong count, U low, U high)
{
    return count <= LEAF;
}

/* A record goes after its equals, which keeps the sort stable. */
INLINE void sort_leaf(local step_memory_t *memory, records_t to, records_t from, uint count,
                      ulong room, U low)
{
    U keys[LEAF] = {0};
    VALUE values[LEAF] = {0};
    for (uint held = 0; held < count; held++) {
        const U newcomer = encode(from.key[held]);
        const VALUE cargo = HAS_VALUES ? from.value[held] : 0;
        UNROLL
        for (uint i = LEAF; i-- > 0;) {
            const bool moves_up = i > 0 && i <= held && newcomer < keys[i - (i > 0)];
            if (moves_up || i == held || newcomer < keys[i]) {
                keys[i] = moves_up ? keys[i - (i > 0)] : newcomer;
                values[i] = moves_up ? values[i - (i > 0)] : cargo;
            }
        }
    }
    for (uint place = 0; place < count; place++) {
        to.key[place] = decode(keys[0]);
        if (HAS_VALUES)
            to.value[place] = values[0];
        UNROLL
        for (uint i = 1; i < LEAF; i++) {
            keys[i - 1] = keys[i];
            values[i - 1] = values[i];
        }
    }
}

#include "sort/quick_finish.cl"

KERNEL void copy_input(RECORDS_PARAMS(in), RECORDS_PARAMS(out), ulong key_count, ulong value_count)
{
    for (ulong i = 0; i < key_count; i++)
        RECORDS(out).key[i] = RECORDS(in).key[i];
    for (ulong i = 0; HAS_VALUES && i < value_count; i++)
        RECORDS(out).value[i] = RECORDS(in).value[i];
}

KERNEL void sort_in_place(RECORDS_PARAMS(spare), RECORDS_PARAMS(out), ulong count, ulong sampled)
{
    local step_memory_t memory;
    local part_t stack[MOST_DEPTH];
    finish(&memory, stack, whole_input(count, sampled), RECORDS(out), RECORDS(out), RECORDS(spare));
}
