#include "oracle_moves.h"

#include "element.h"

#include <math.h>
#include <stdlib.h>

uint64_t pt_order_of(pt_type type, uint64_t bits)
{
    const uint64_t sign = pt_sign_bit(type);
    if (pt_types[type].kind == 'u')
        return bits;
    if (pt_types[type].kind == 'f' && bits & sign)
        return sign - 1 - (bits - sign);
    return (bits + sign) & pt_all_ones(type);
}

static uint64_t element(const pt_operands *o, size_t i)
{
    return pt_load_bits(o->in, pt_element_size(&o->problem), i);
}

static void put(const pt_operands *o, size_t i, uint64_t bits)
{
    pt_store_bits(o->out, pt_element_size(&o->problem), i, bits);
}

bool pt_starts_run(const pt_operands *o, size_t i)
{
    return i == 0 || element(o, i) != element(o, i - 1);
}

/* ---- Pack and its relatives ---- */

static void pack(const pt_operands *o)
{
    size_t count = 0;
    for (size_t i = 0; i < o->count; i++)
        if (o->flags ? o->flags[i] : pt_starts_run(o, i))
            put(o, count++, element(o, i));
    *o->kept = count;
    for (size_t i = 0; o->problem.primitive == PT_PARTITION && o->flags && i < o->count; i++)
        if (!o->flags[i])
            put(o, count++, element(o, i));
}

static void measure_runs(const pt_operands *o)
{
    for (size_t i = 0, runs = 0, start = 0; i < o->count; i++) {
        start = pt_starts_run(o, i) ? i : start;
        runs += start == i;
        pt_store_bits(o->values_out, pt_value_size(&o->problem), runs - 1, i + 1 - start);
    }
}

/* Enumerate, unpack and copy-scan. */
static void follow_flags(const pt_operands *o)
{
    const pt_primitive primitive = o->problem.primitive;
    for (size_t i = 0, trues = 0, head = 0; i < o->count; trues += o->flags[i++] != 0) {
        head = o->flags[i] ? i : head;
        put(o, i,
            primitive == PT_ENUMERATE   ? trues
            : primitive == PT_COPY_SCAN ? element(o, head)
            : o->flags[i]               ? element(o, trues)
            : o->seeded                 ? o->initial
                                        : 0);
    }
}

static void find_extreme(const pt_operands *o)
{
    const pt_type type = o->problem.type;
    const bool least = o->problem.primitive == PT_ARGMIN;
    const bool has_nans = pt_types[type].kind == 'f';
    size_t best = 0;
    for (size_t i = 1; i < o->count && !(has_nans && isnan(pt_float_of(type, element(o, best))));
         i++) {
        const uint64_t x = pt_order_of(type, element(o, i));
        const uint64_t y = pt_order_of(type, element(o, best));
        if ((has_nans && isnan(pt_float_of(type, element(o, i)))) || (least ? x < y : x > y))
            best = i;
    }
    *o->kept = o->count ? best : UINT64_MAX;
    put(o, 0, o->count ? element(o, best) : pt_identity(type, least ? PT_MIN : PT_MAX));
}

/* ---- Sorts ---- */

/* A stable counting sort on one byte of the keys' order. */
static void sort_by_byte(const pt_operands *pass, size_t byte)
{
    const pt_type type = pass->problem.type;
    const size_t size = pt_types[type].size;
    const size_t value_size = pt_types[pass->problem.value_type].size;
    const size_t flip = pass->problem.descending ? 255 : 0;
    size_t place[257] = {0};
    for (size_t i = 0; i < pass->count; i++)
        place[((pt_order_of(type, pt_load_bits(pass->in, size, i)) >> 8 * byte & 255) ^ flip) +
              1]++;
    for (size_t digit = 1; digit < 256; digit++)
        place[digit] += place[digit - 1];
    for (size_t i = 0; i < pass->count; i++) {
        const uint64_t key = pt_load_bits(pass->in, size, i);
        const size_t to = place[(pt_order_of(type, key) >> 8 * byte & 255) ^ flip]++;
        pt_store_bits(pass->out, size, to, key);
        if (value_size)
            pt_store_bits(pass->values_out, value_size, to,
                          pt_load_bits(pass->values_in, value_size, i));
    }
}

static bool sort(const pt_operands *operands, pt_error *error)
{
    const size_t size = pt_types[operands->problem.type].size;
    char *spare =
        pt_calloc(error, operands->count, size + pt_types[operands->problem.value_type].size);
    pt_operands pass = *operands;
    for (size_t byte = 0; spare && byte < size; byte++) {
        const bool to_spare = (size - byte) % 2 == 0;
        pass.out = to_spare ? spare : operands->out;
        pass.values_out = to_spare ? spare + operands->count * size : operands->values_out;
        sort_by_byte(&pass, byte);
        pass.in = pass.out;
        pass.values_in = pass.values_out;
    }
    free(spare);
    return error->status == PT_OK;
}

/* Sorts the indices by the bits that count, then by segment, and reads the records in that order.
 */
static bool sort_by_index(const pt_operands *o, pt_error *error)
{
    const pt_problem *problem = &o->problem;
    const size_t count = o->count;
    const size_t value_size = pt_value_size(problem);
    uint64_t *all = pt_calloc(error, 5 * count, sizeof *all);
    if (!all)
        return false;
    uint64_t *ranks = all;
    uint64_t *segment_of = all + count;
    uint64_t *order = all + 2 * count;
    const uint64_t mask = problem->end_bit
                              ? UINT64_MAX >> (64 - (problem->end_bit - problem->begin_bit))
                              : UINT64_MAX;
    for (size_t i = 0, segment = 0; i < count; i++) {
        while (o->offsets && o->offsets[segment + 1] <= i)
            segment++;
        ranks[i] = pt_order_of(problem->type, element(o, i)) >> problem->begin_bit & mask;
        segment_of[i] = segment;
        order[i] = i;
    }
    pt_operands pass = {{PT_SORT, PT_U64, .value_type = PT_U64, .descending = problem->descending},
                        count,
                        ranks,
                        .values_in = order,
                        all + 3 * count,
                        all + 4 * count};
    for (unsigned turn = 0; turn < (o->offsets ? 2 : 1) && sort(&pass, error); turn++) {
        memcpy(order, pass.values_out, count * sizeof *order);
        for (size_t i = 0; i < count; i++)
            ranks[i] = segment_of[order[i]];
        pass.problem.descending = false;
    }
    for (size_t i = 0; i < count; i++) {
        put(o, i, element(o, order[i]));
        if (problem->primitive == PT_ARGSORT)
            pt_store_bits(o->values_out, value_size, i, order[i]);
        else if (value_size)
            memcpy((char *)o->values_out + i * value_size,
                   (const char *)o->values_in + order[i] * value_size, value_size);
    }
    free(all);
    return error->status == PT_OK;
}

bool pt_oracle_move(const pt_operands *o, pt_error *error)
{
    const pt_problem *problem = &o->problem;
    if (problem->primitive == PT_SORT && !problem->end_bit && !problem->value_fields)
        return sort(o, error);
    if (pt_family(problem) == PT_SORT)
        return sort_by_index(o, error);
    if (pt_family(problem) == PT_REDUCE)
        find_extreme(o);
    else if (pt_primitives[problem->primitive].counts)
        pack(o);
    else
        follow_flags(o);
    if (problem->primitive == PT_RUN_LENGTH)
        measure_runs(o);
    return true;
}
