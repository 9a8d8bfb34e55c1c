/* The baselines of sort for keys of one size, U. `size` is that of a value, and 0 for none. */

INLINE U NAME(flip_negative)(U key, key_order order)
{
    return (U)(key ^ ((U) - (U)(key >> (8 * sizeof key - 1)) & (U)order.if_negative));
}

/* Least significant byte first, with all counts from one read. Skips a byte that does not vary. */
INLINE void NAME(radix)(U *keys, void *values, size_t count, size_t size, void *spare)
{
    size_t counts[sizeof(U)][256] = {{0}};
    for (size_t i = 0; i < count; i++)
        for (size_t byte = 0; byte < sizeof(U); byte++)
            counts[byte][keys[i] >> 8 * byte & 255]++;
    U *side_keys[] = {keys, spare};
    void *side_values[] = {values, (U *)spare + count};
    unsigned side = 0;
    for (size_t byte = 0; count > 0 && byte < sizeof(U); byte++) {
        size_t *place = counts[byte];
        const U *from = side_keys[side];
        U *to = side_keys[!side];
        if (place[from[0] >> 8 * byte & 255] == count)
            continue;
        for (size_t digit = 0, next = 0; digit < 256; digit++) {
            next += place[digit];
            place[digit] = next - place[digit];
        }
        for (size_t i = 0; i < count; i++) {
            const U key = from[i];
            const size_t at = place[key >> 8 * byte & 255]++;
            to[at] = key;
            move_value(side_values[!side], at, side_values[side], i, size);
        }
        side = !side;
    }
    if (side)
        memcpy(keys, side_keys[1], count * sizeof(U));
    if (side && size)
        memcpy(values, side_values[1], count * size);
}

INLINE void NAME(swap)(U *keys, void *values, size_t a, size_t b, size_t size)
{
    const U key = keys[a];
    keys[a] = keys[b];
    keys[b] = key;
    swap_values(values, a, b, size);
}

INLINE void NAME(heapsort)(U *keys, void *values, size_t begin, size_t count, size_t size)
{
    for (size_t unsifted = count / 2; count > 1;) {
        if (unsifted > 0)
            unsifted--;
        else
            NAME(swap)(keys, values, begin, begin + --count, size);
        for (size_t at = unsifted, child; (child = 2 * at + 1) < count; at = child) {
            child += child + 1 < count && keys[begin + child] < keys[begin + child + 1];
            if (keys[begin + at] >= keys[begin + child])
                break;
            NAME(swap)(keys, values, begin + at, begin + child, size);
        }
    }
}

/* Lomuto's partition without a branch. Returns where the keys that are not below `bound` start. */
INLINE size_t NAME(partition)(U *keys, void *values, size_t begin, size_t end, U bound,
                              bool or_equal, size_t size)
{
    for (size_t i = begin; i < end; i++) {
        const bool below = or_equal ? keys[i] <= bound : keys[i] < bound;
        NAME(swap)(keys, values, begin, i, size);
        begin += below;
    }
    return begin;
}

INLINE U NAME(median)(U a, U b, U c)
{
    const U low = a < b ? a : b;
    const U high = a < b ? b : a;
    return c < low ? low : c > high ? high : c;
}

INLINE void NAME(introsort)(U *keys, void *values, size_t count, size_t size)
{
    enum { SMALL = 16 };
    struct range {
        size_t begin, end, depth;
    } stack[130] = {{0, count, 0}};
    for (size_t rest = count; rest > 0; rest /= 2)
        stack[0].depth += 2;
    for (size_t waiting = 1; waiting > 0;) {
        struct range r = stack[--waiting];
        for (; r.end - r.begin > SMALL && r.depth > 0; r.depth--) {
            const size_t quarter = (r.end - r.begin) / 4;
            const U pivot = NAME(median)(keys[r.begin + quarter], keys[r.begin + 2 * quarter],
                                         keys[r.begin + 3 * quarter]);
            const size_t middle = NAME(partition)(keys, values, r.begin, r.end, pivot, false, size);
            if (middle == r.begin) { /* the pivot is the least key, so its equals are done */
                r.begin = NAME(partition)(keys, values, r.begin, r.end, pivot, true, size);
            } else {
                stack[waiting++] = (struct range){middle, r.end, r.depth - 1};
                r.end = middle;
            }
        }
        if (r.end - r.begin > SMALL)
            NAME(heapsort)(keys, values, r.begin, r.end - r.begin, size);
        for (size_t i = r.begin + 1; i < r.end; i++)
            for (size_t at = i; at > r.begin && keys[at] < keys[at - 1]; at--)
                NAME(swap)(keys, values, at, at - 1, size);
    }
}

static void NAME(sort)(const pt_operands *o, key_order order, void *spare)
{
    static const size_t sizes[] = {0, 1, 2, 4, 8};
    U *keys = o->out;
    const size_t count = o->count;
    for (size_t i = 0; order.always && i < count; i++)
        keys[i] = (U)(NAME(flip_negative)(keys[i], order) ^ order.always);
#pragma GCC unroll 5
    for (size_t i = 0; i < 5; i++) { /* unrolled, so that each size of value gets its own loops */
        if (sizes[i] == pt_types[o->problem.value_type].size && spare)
            NAME(radix)(keys, o->values_out, count, sizes[i], spare);
        else if (sizes[i] == pt_types[o->problem.value_type].size)
            NAME(introsort)(keys, o->values_out, count, sizes[i]);
    }
    for (size_t i = 0; order.always && i < count; i++)
        keys[i] = NAME(flip_negative)((U)(keys[i] ^ order.always), order);
}

static void NAME(sort_segments)(const pt_operands *o, key_order order, void *spare)
{
    pt_operands part = *o;
    for (size_t segment = 0; segment < (o->offsets ? o->segments : 1); segment++) {
        const size_t begin = o->offsets ? o->offsets[segment] : 0;
        part.count = o->offsets ? o->offsets[segment + 1] - begin : o->count;
        part.out = (U *)o->out + begin;
        part.values_out =
            o->values_out ? (char *)o->values_out + begin * pt_value_size(&o->problem) : NULL;
        NAME(sort)(&part, order, spare);
    }
}

/* Sorts the bits that count, with an index beside them, and then gathers the records. */
static void NAME(sort_any)(const pt_operands *o, key_order order, void *room)
{
    const pt_problem *problem = &o->problem;
    if (!pt_serial_goes_by_index(problem)) {
        NAME(sort_segments)(o, order, room);
        return;
    }
    const size_t count = o->count;
    const size_t padded = (count + 7) / 8 * 8;
    const size_t value_size = pt_value_size(problem);
    const bool gives_order = problem->primitive == PT_ARGSORT;
    const size_t index_size = gives_order ? value_size : sizeof(uint32_t);
    const U mask =
        (U)(problem->end_bit ? UINT64_MAX >> (64 - (problem->end_bit - problem->begin_bit))
                             : UINT64_MAX);
    U *keys = o->out;
    U *bits = room;
    uint32_t *indices = gives_order ? o->values_out : (void *)(bits + padded);
    char *spare = (char *)(bits + padded) + padded * sizeof(uint32_t);
    for (size_t i = 0; i < count; i++) {
        bits[i] =
            (U)((U)(NAME(flip_negative)(keys[i], order) ^ order.always) >> problem->begin_bit &
                mask);
        if (index_size == sizeof(uint32_t))
            indices[i] = (uint32_t)i;
        else
            ((uint64_t *)indices)[i] = i;
    }
    const pt_operands pairs = {{PT_SORT, .value_type = pt_unsigned_type(index_size)},
                               count,
                               .out = bits,
                               .values_out = indices,
                               .offsets = o->offsets,
                               o->segments};
    NAME(sort_segments)(&pairs, (key_order){0, 0}, spare);
    memcpy(spare, keys, problem->end_bit ? count * sizeof(U) : 0);
    for (size_t i = 0; i < count; i++)
        keys[i] = problem->end_bit
                      ? ((U *)spare)[index_size == sizeof(uint32_t) ? indices[i]
                                                                    : ((uint64_t *)indices)[i]]
                      : NAME(flip_negative)((U)(bits[i] ^ order.always), order);
    if (gives_order || value_size == 0)
        return;
    memcpy(spare, o->values_out, count * value_size);
    for (size_t i = 0; i < count; i++)
        move_value(o->values_out, i, spare, indices[i], value_size);
}

#undef U
