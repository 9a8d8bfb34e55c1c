#include "generate.h"

#include "element.h"
#include "random.h"
#include "text.h"

#include <math.h>

enum { INPUT_STREAM, SHAPE_STREAM, FLAG_STREAM, VALUE_STREAM, STREAMS };

static uint64_t stream_seed(const pt_case *c, unsigned copy, unsigned stream)
{
    return pt_random_at(c->seed, (uint64_t)copy * STREAMS + stream);
}

/* The element that stands `rank` / 2^64 of the way through the type's order. Floats span -1 to 1.
 */
static uint64_t element_at_rank(pt_type type, uint64_t rank)
{
    if (pt_types[type].kind == 'f')
        return pt_float_bits(type, 2 * pt_fraction(rank) - 1);
    const uint64_t bits = rank >> (64 - 8 * pt_types[type].size);
    return pt_types[type].kind == 'i' ? bits ^ pt_sign_bit(type) : bits;
}

static uint64_t whole_number(pt_type type, uint64_t number)
{
    return pt_types[type].kind == 'f' ? pt_float_bits(type, (double)number)
                                      : number & pt_all_ones(type);
}

static uint64_t special_element(const pt_case *c, uint64_t random)
{
    const pt_type type = c->problem.type;
    const uint64_t sign = random & 1 ? pt_sign_bit(type) : 0;
    random >>= 1;
    if (pt_types[type].kind != 'f')
        return sign ^ ((random % 5 - 2) & pt_all_ones(type));
    const uint64_t infinity = pt_float_bits(type, INFINITY);
    const uint64_t choices[] = {0,
                                infinity,
                                pt_float_bits(type, 1),
                                pt_float_bits(type, NAN) & ~pt_sign_bit(type),
                                infinity + 1,
                                infinity - 1,
                                1};
    if (c->problem.op != PT_MIN && c->problem.op != PT_MAX)
        return sign | choices[random % PT_LENGTH(choices)];
    /* All but the zeros are rare, since one of them decides all that follows. */
    return sign | choices[random % (c->size / 3 + 2) == 0 ? (random >> 32) % 4 : 0];
}

static uint64_t drawn_element(const pt_case *c, uint64_t seed, size_t i, uint64_t step)
{
    const pt_type type = c->problem.type;
    const uint64_t random = pt_random_at(seed, i);
    switch (c->data) {
    case PT_SORTED:
        return element_at_rank(type, i * step);
    case PT_REVERSED:
        return element_at_rank(type, ~(i * step));
    case PT_EQUAL:
        return element_at_rank(type, pt_random_at(seed, 0));
    case PT_FEW:
        return element_at_rank(type, pt_random_at(seed, random % 16));
    case PT_ZIPF: /* number k, from 1 to the size, comes up about as often as 1 / k */
        return whole_number(type, (uint64_t)pow((double)c->size + 1, pt_fraction(random)));
    case PT_NEARLY_SORTED: /* one in a hundred is anywhere */
        return element_at_rank(type, random % 100 ? i * step : random);
    case PT_ORGAN_PIPE:
        return element_at_rank(type, 2 * pt_min(i, c->size - 1 - i) * step);
    case PT_SMALL_RANGE:
        return whole_number(type, 5000 + random % 1000);
    case PT_ONE_HOT_DIGIT: /* nine in ten lie in one 256th of the range */
        return element_at_rank(
            type, pt_random_at(seed, ~i) % 10 ? UINT64_C(0xa5) << 56 | random >> 8 : random);
    case PT_SPECIAL:
        return special_element(c, random);
    default:
        return element_at_rank(type, random);
    }
}

bool pt_input_is_exact(const pt_case *c)
{
    const pt_problem *problem = &c->problem;
    if (problem->own)
        return pt_types[problem->type].kind != 'f';
    return !pt_rounds(problem) || (!c->files.input && !c->files.values && c->data != PT_FRACTIONS &&
                                   !pt_is_mapped(problem));
}

/* Exact in any order: terms are small whole numbers about zero, and factors are 1 or -1, with
 * some fifty twos and halves among them. */
static uint64_t float_operand(const pt_case *c, uint64_t random)
{
    const pt_type type = c->problem.type;
    const bool adds = c->problem.op == PT_ADD;
    if (c->data == PT_FRACTIONS)
        return pt_float_bits(type, adds ? pt_fraction(random)
                                        : 1 + (pt_fraction(random) - 0.5) * 0x1p-16);
    if (adds)
        return pt_float_bits(type, c->data == PT_SPECIAL ? -0.0 : (double)(random % 129) - 64);
    const double size = (random >> 2) % (c->size / 50 + 1) ? 1 : random & 2 ? 2 : 0.5;
    return pt_float_bits(type, random & 1 ? size : -size);
}

/* On plain random data mul, min, max, and, or saturate at once, and then any mistake is hidden. */
static uint64_t suited_element(const pt_case *c, uint64_t drawn, uint64_t random, size_t i,
                               uint64_t step)
{
    const pt_type type = c->problem.type;
    const pt_op op = c->problem.op;
    if (pt_rounds(&c->problem))
        return float_operand(c, random);
    if (op == PT_MUL)
        return drawn | 1;
    if ((op == PT_MIN || op == PT_MAX) && c->data != PT_SPECIAL) {
        /* Most lie in the half that loses. One in 64 is a new record, short of the extreme. */
        const uint64_t rank = random % 64 ? random >> 1 : (UINT64_C(1) << 63) + i * step / 4;
        return element_at_rank(type, op == PT_MAX ? rank : ~rank);
    }
    if (op == PT_AND || op == PT_OR) { /* a rare element changes one bit, never the top one */
        const size_t bits = 8 * pt_types[type].size - 1;
        const size_t span =
            pt_family(&c->problem) == PT_SEGSCAN ? pt_min(c->segment_length, c->size) : c->size;
        const uint64_t bit =
            (random >> 8) % (span / bits + 1) ? 0 : UINT64_C(1) << (random & 255) % bits;
        return op == PT_OR ? bit : bit ^ pt_all_ones(type);
    }
    return drawn;
}

static void generate_elements(const pt_case *c, unsigned copy, void *in)
{
    const uint64_t seed = stream_seed(c, copy, INPUT_STREAM);
    const uint64_t shape_seed = stream_seed(c, copy, SHAPE_STREAM);
    const uint64_t step = UINT64_MAX / pt_max(c->size, 1);
    const bool as_drawn = !pt_primitives[c->problem.primitive].has_op ||
                          (c->problem.op == PT_ADD && !pt_rounds(&c->problem));
    if (as_drawn && c->data == PT_UNIFORM &&
        c->problem.type == PT_U32) { /* the usual, vectorised */
        const size_t count = c->size;
        for (size_t i = 0; i < count; i++)
            ((uint32_t *)in)[i] = (uint32_t)(pt_random_at(seed, i) >> 32);
        return;
    }
    for (size_t i = 0; i < c->size; i++) {
        const uint64_t drawn = drawn_element(c, seed, i, step);
        pt_store_bits(in, pt_element_size(&c->problem), i,
                      as_drawn ? drawn
                               : suited_element(c, drawn, pt_random_at(shape_seed, i), i, step));
    }
}

static void generate_runs(const pt_case *c, unsigned copy, void *in)
{
    const uint64_t seed = stream_seed(c, copy, INPUT_STREAM);
    const uint64_t head_seed = stream_seed(c, copy, FLAG_STREAM);
    const uint64_t step = UINT64_MAX / pt_max(c->size, 1);
    uint64_t key = 0;
    for (size_t i = 0; i < c->size; i++) {
        if (i == 0 || pt_fraction(pt_random_at(head_seed, i)) * (double)c->segment_length < 1)
            key = drawn_element(c, seed, i, step);
        pt_store_bits(in, pt_element_size(&c->problem), i, key);
    }
}

/* Nothing is known of the user's operator, but odd numbers keep a product from dying out. */
static void generate_input(const pt_case *c, unsigned copy, void *in)
{
    const pt_problem *problem = &c->problem;
    pt_case plain = *c;
    plain.problem = (pt_problem){
        problem->primitive, problem->in_type ? problem->in_type : problem->type, .op = problem->op};
    plain.size = pt_case_shape(c, PT_IN).count * pt_max(problem->in_type ? 1 : problem->fields, 1);
    const bool is_float = pt_types[plain.problem.type].kind == 'f';
    if (problem->own || (is_float && pt_ops[problem->op].bitwise))
        plain.problem.op = is_float || problem->map ? PT_FIRST : PT_MUL;
    else if (!is_float && pt_rounds(problem) && problem->op == PT_MUL)
        plain.problem.op = PT_OR; /* zeros and a few powers of two */
    if (pt_case_draws_segments(c) && !pt_primitives[problem->primitive].has_flags &&
        !pt_primitives[problem->primitive].has_offsets)
        generate_runs(c, copy, in);
    else
        generate_elements(&plain, copy, in);
}

static void generate_flags(const pt_case *c, unsigned copy, uint8_t *flags)
{
    const uint64_t seed = stream_seed(c, copy, FLAG_STREAM);
    const double share = pt_case_draws_kept(c) ? c->kept : 1 / (double)c->segment_length;
    for (size_t i = 0, count = c->size; i < count; i++) {
        const uint64_t random = pt_random_at(seed, i);
        /* Any byte but zero is true, so each bit gets its turn at being the only one set. */
        flags[i] = (uint8_t)((pt_fraction(random) < share) << random % 8);
    }
}

/* Cuts at random places, so some segments are empty: exponential gaps, scaled to the size. */
static void generate_offsets(const pt_case *c, unsigned copy, uint64_t *offsets)
{
    const uint64_t seed = stream_seed(c, copy, FLAG_STREAM);
    const size_t segments = pt_case_segments(c);
    double whole = 0;
    double sum = 0;
    for (size_t s = 0; s < segments; s++)
        whole += 1e-9 - log1p(-pt_fraction(pt_random_at(seed, s)));
    for (size_t s = 0; s < segments; s++) {
        offsets[s] = pt_min((size_t)(sum / whole * (double)c->size), c->size);
        sum += 1e-9 - log1p(-pt_fraction(pt_random_at(seed, s)));
    }
    offsets[segments] = c->size;
}

static void generate_values(const pt_case *c, unsigned copy, void *values)
{
    const pt_problem *problem = &c->problem;
    const uint64_t seed = stream_seed(c, copy, VALUE_STREAM);
    if (problem->primitive == PT_REDUCE_BY_KEY) {
        pt_case folded = *c;
        folded.problem = (pt_problem){PT_SEGSCAN, problem->value_type, .op = problem->op};
        folded.seed = seed;
        generate_elements(&folded, copy, values);
        return;
    }
    for (size_t i = 0; i < c->size * pt_max(problem->value_fields, 1); i++)
        pt_store_bits(values, pt_types[problem->value_type].size, i, pt_random_at(seed, i));
}

void pt_generate(const pt_case *c, unsigned array, unsigned copy, void *elements)
{
    if (array == PT_IN)
        generate_input(c, copy, elements);
    else if (array == PT_FLAGS)
        generate_flags(c, copy, elements);
    else if (array == PT_OFFSETS)
        generate_offsets(c, copy, elements);
    else
        generate_values(c, copy, elements);
}

static uint64_t initial_bits(const pt_case *c)
{
    const pt_type type = c->problem.type;
    const pt_op op = c->problem.op;
    if (op == PT_MIN || op == PT_MAX) /* beats the early records, and not the late ones */
        return element_at_rank(type, op == PT_MAX ? UINT64_C(5) << 61 : UINT64_C(3) << 61);
    if (op == PT_MUL && pt_types[type].kind == 'f')
        return whole_number(type, 2);
    return op == PT_AND ? pt_all_ones(type) ^ 5 : whole_number(type, 5);
}

pt_element pt_generate_initial(const pt_case *c)
{
    pt_element initial = {{c->problem.fields ? 0 : initial_bits(c)}};
    for (unsigned i = 0; i < c->problem.fields; i++)
        pt_store_bits(&initial, pt_types[c->problem.type].size, i,
                      whole_number(c->problem.type, 2 * i + 1));
    return initial;
}
