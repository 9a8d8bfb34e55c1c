/* Merges two sorted runs, stably, for the distributed sort. A search along a diagonal of the merge
 * path finds where each stretch of the output starts. A
 * step waits on the load that the last one chose, so a work-item keeps CHAINS stretches going. */
#include "sort/records.cl"

typedef struct {
    records_t a, b, out;
    ulong a_count, b_count;
    U mask; /* of the bits that count */
} merge_t;

INLINE bool goes_first(const merge_t *m, U b, U a)
{
    return MASKED ? (encode(b) & m->mask) < (encode(a) & m->mask) : encode(b) < encode(a);
}

/* How many of the first `place` outputs are from `a`. */
INLINE ulong taken_from_a(const merge_t *m, ulong place)
{
    ulong low = place - LESSER(place, m->b_count);
    for (ulong high = LESSER(place, m->a_count); low < high;) {
        const ulong middle = (low + high) / 2;
        if (goes_first(m, m->b.key[place - middle - 1], m->a.key[middle]))
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

/* Returns the next `i`. */
INLINE ulong step_within(const merge_t *m, ulong place, ulong i)
{
    const U a = m->a.key[i];
    const U b = m->b.key[place - i];
    const bool takes_b = goes_first(m, b, a);
    m->out.key[place] = takes_b ? b : a;
    if (HAS_VALUES)
        m->out.value[place] = *(takes_b ? m->b.value + place - i : m->a.value + i);
    return i + !takes_b;
}

KERNEL void merge(RECORDS_PARAMS(a), ulong a_count, RECORDS_PARAMS(b), ulong b_count,
                  RECORDS_PARAMS(out), ulong mask)
{
    const merge_t m = {RECORDS(a), RECORDS(b), RECORDS(out), a_count, b_count, mask};
    const ulong first = get_global_id(0) * CHAINS * STRETCH;
    const ulong end = LESSER(first + CHAINS * STRETCH, a_count + b_count);
    ulong i[CHAINS];
    UNROLL
    for (uint c = 0; c < CHAINS; c++)
        i[c] = taken_from_a(&m, LESSER(first + c * STRETCH, end));

    const ulong last = i[CHAINS - 1];
    if (last + STRETCH <= a_count && first + CHAINS * STRETCH - last <= b_count) {
        for (ulong place = first; place < first + STRETCH; place++) {
            UNROLL
            for (uint c = 0; c < CHAINS; c++)
                i[c] = step_within(&m, place + c * STRETCH, i[c]);
        }
        return;
    }
    for (ulong place = first, taken = i[0]; place < end; place++) { /* a run may end here */
        if (taken == a_count)
            move_record(m.out, place, m.b, place - taken);
        else if (place - taken == b_count)
            move_record(m.out, place, m.a, taken++);
        else
            taken = step_within(&m, place, taken);
    }
}
