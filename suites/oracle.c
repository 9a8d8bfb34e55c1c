#include "oracle.h"

#include "element.h"
#include "random.h"
#include "text.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

static bool is_float(const pt_problem *problem)
{
    return pt_types[problem->type].kind == 'f';
}

static bool does_arithmetic(const pt_problem *problem)
{
    return is_float(problem) && pt_primitives[problem->primitive].has_op &&
           pt_ops[problem->op].commutes;
}

static bool is_nan(pt_type type, uint64_t bits)
{
    return pt_types[type].kind == 'f' && isnan(pt_float_of(type, bits));
}

/* A number that orders as the element does: for floats, by IEEE 754 totalOrder. */
static uint64_t order_of(pt_type type, uint64_t bits)
{
    const uint64_t sign = pt_sign_bit(type);
    if (pt_types[type].kind == 'u')
        return bits;
    if (pt_types[type].kind == 'f' && bits & sign)
        return sign - 1 - (bits - sign);
    return (bits + sign) & pt_all_ones(type);
}

static uint64_t apply(pt_type type, pt_op op, uint64_t a, uint64_t b)
{
    switch (op) {
    case PT_ADD:
        return (a + b) & pt_all_ones(type);
    case PT_MUL:
        return (a * b) & pt_all_ones(type);
    case PT_MIN:
    case PT_MAX:
        if (is_nan(type, a) || is_nan(type, b))
            return is_nan(type, a) ? a : b;
        return (order_of(type, a) < order_of(type, b)) == (op == PT_MIN) ? a : b;
    case PT_AND:
        return a & b;
    case PT_OR:
        return a | b;
    case PT_XOR:
        return a ^ b;
    default:
        return op == PT_FIRST ? a : b;
    }
}

/* ---- Folds ---- */

/* A fold from the left. Float sums and products are kept in long double. */
typedef struct running {
    size_t terms;
    uint64_t bits;
    long double value;
    long double most, least; /* bounds on the size of any partial result, in any order */
} running;

static void take(running *r, const pt_problem *problem, uint64_t x)
{
    const pt_type type = problem->type;
    const bool first = r->terms++ == 0;
    if (!is_float(problem) || (problem->op != PT_ADD && problem->op != PT_MUL)) {
        r->bits = first ? x : apply(type, problem->op, r->bits, x);
        return;
    }
    const long double term = pt_float_of(type, x);
    const long double size = fabsl(term);
    if (problem->op == PT_ADD) {
        r->value = first ? term : r->value + term;
        r->most += size;
        r->least = 1;
    } else {
        r->value = first ? term : r->value * term;
        r->most = (first ? 1 : r->most) * (size > 1 ? size : 1);
        r->least = (first ? 1 : r->least) * (size < 1 && size > 0 ? size : 1);
    }
    r->bits = pt_float_bits(type, (double)r->value);
}

static running start(const pt_operands *operands)
{
    const pt_problem *problem = &operands->problem;
    running r = {0};
    if (operands->seeded)
        take(&r, problem, operands->initial);
    else if (problem->exclusive || operands->count == 0)
        take(&r, problem, pt_identity(problem->type, problem->op));
    return r;
}

/* Shows `visit` each output in turn, until it returns false. */
static void walk(const pt_operands *operands, bool (*visit)(void *, size_t, const running *),
                 void *context)
{
    const pt_problem *problem = &operands->problem;
    const bool scans = problem->primitive != PT_REDUCE;
    running r = start(operands);
    for (size_t i = 0; i < operands->count; i++) {
        if (problem->primitive == PT_SEGSCAN && operands->flags[i])
            r = start(operands);
        if (problem->exclusive && !visit(context, i, &r))
            return;
        take(&r, problem, pt_load_bits(operands->in, pt_types[problem->type].size, i));
        if (scans && !problem->exclusive && !visit(context, i, &r))
            return;
    }
    if (!scans)
        visit(context, 0, &r);
}

static bool store_output(void *context, size_t i, const running *r)
{
    const pt_operands *operands = context;
    pt_store_bits(operands->out, pt_types[operands->problem.type].size, i, r->bits);
    return true;
}

/* ---- Pack and sort ---- */

static void pack(const pt_operands *operands)
{
    const size_t size = pt_types[operands->problem.type].size;
    size_t kept = 0;
    for (size_t i = 0; i < operands->count; i++)
        if (operands->flags[i])
            pt_store_bits(operands->out, size, kept++, pt_load_bits(operands->in, size, i));
    *operands->kept = kept;
}

/* A stable counting sort on one byte of the keys' order. */
static void sort_by_byte(const pt_operands *pass, size_t byte)
{
    const pt_type type = pass->problem.type;
    const size_t size = pt_types[type].size;
    const size_t value_size = pt_types[pass->problem.value_type].size;
    const size_t flip = pass->problem.descending ? 255 : 0;
    size_t place[257] = {0};
    for (size_t i = 0; i < pass->count; i++)
        place[((order_of(type, pt_load_bits(pass->in, size, i)) >> 8 * byte & 255) ^ flip) + 1]++;
    for (size_t digit = 1; digit < 256; digit++)
        place[digit] += place[digit - 1];
    for (size_t i = 0; i < pass->count; i++) {
        const uint64_t key = pt_load_bits(pass->in, size, i);
        const size_t to = place[(order_of(type, key) >> 8 * byte & 255) ^ flip]++;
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

bool pt_oracle_solve(const pt_operands *operands, pt_error *error)
{
    if (operands->problem.primitive == PT_SORT)
        return sort(operands, error);
    if (operands->problem.primitive == PT_PACK)
        pack(operands);
    else
        walk(operands, store_output, (void *)operands);
    return true;
}

/* ---- Judging ---- */

size_t pt_output_count(const pt_operands *operands)
{
    const pt_primitive primitive = operands->problem.primitive;
    return primitive == PT_REDUCE ? 1 : primitive == PT_PACK ? *operands->kept : operands->count;
}

typedef struct judge {
    const pt_operands *got;
    pt_strictness strictness;
    size_t wrong; /* the first such element, or SIZE_MAX */
} judge;

static bool is_within_rounding(const judge *j, const running *r, long double got)
{
    const pt_problem *problem = &j->got->problem;
    const bool narrow = problem->type == PT_F32;
    const long double epsilon = narrow ? FLT_EPSILON : DBL_EPSILON;
    const long double tiny = narrow ? FLT_MIN : DBL_MIN;
    if (r->most > (narrow ? FLT_MAX : DBL_MAX) || r->least < tiny)
        return true; /* some order of operations overflows, so there is no one answer */
    long double share = (long double)r->terms * epsilon;
    if (problem->op == PT_MUL)
        return fabsl(got - r->value) <= expm1l(share) * fabsl(r->value);
    if (j->strictness == PT_BLOCKED_SUMS)
        share =
            fminl(share, (problem->primitive == PT_REDUCE ? 1e-5L : 1e-3L) * epsilon / FLT_EPSILON);
    return fabsl(got - r->value) <= share * r->most + (long double)r->terms * tiny;
}

static bool judge_float(void *context, size_t i, const running *r)
{
    judge *j = context;
    const pt_type type = j->got->problem.type;
    const uint64_t got = pt_load_bits(j->got->out, pt_types[type].size, i);
    if (got == r->bits || (is_nan(type, got) && is_nan(type, r->bits)) ||
        (j->strictness != PT_EXACT && is_within_rounding(j, r, pt_float_of(type, got))))
        return true;
    j->wrong = i;
    return false;
}

static size_t first_difference(const void *a, const void *b, pt_type type, size_t count)
{
    const size_t size = pt_types[type].size;
    if (size == 0 || memcmp(a, b, count * size) == 0)
        return SIZE_MAX;
    size_t i = 0;
    while (pt_load_bits(a, size, i) == pt_load_bits(b, size, i))
        i++;
    return i;
}

/* The same for any order of the pairs. */
static uint64_t hash_pairs(const pt_operands *o)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < o->count; i++)
        sum += pt_random_at(pt_load_bits(o->out, pt_types[o->problem.type].size, i),
                            pt_load_bits(o->values_out, pt_types[o->problem.value_type].size, i));
    return sum;
}

static char *difference(const char *what, pt_type type, const void *expected, const void *got,
                        size_t i)
{
    const size_t size = pt_types[type].size;
    return pt_or_abort(pt_format("%s %zu is %s, not %s", what, i,
                                 pt_element_words(type, pt_load_bits(got, size, i)).text,
                                 pt_element_words(type, pt_load_bits(expected, size, i)).text));
}

char *pt_oracle_judge(const pt_operands *expected, const pt_operands *got, pt_strictness strictness)
{
    const pt_problem *problem = &expected->problem;
    if (problem->primitive == PT_PACK && *got->kept != *expected->kept)
        return difference("the count kept, at", PT_U64, expected->kept, got->kept, 0);
    const size_t count = pt_output_count(expected);
    judge j = {got, strictness, first_difference(expected->out, got->out, problem->type, count)};
    if (j.wrong != SIZE_MAX && does_arithmetic(problem)) {
        j.wrong = SIZE_MAX;
        walk(expected, judge_float, &j);
    }
    if (j.wrong != SIZE_MAX)
        return difference("element", problem->type, expected->out, got->out, j.wrong);
    size_t value =
        first_difference(expected->values_out, got->values_out, problem->value_type, count);
    if (value != SIZE_MAX && strictness == PT_ANY_TIES && hash_pairs(expected) == hash_pairs(got))
        value = SIZE_MAX;
    return value == SIZE_MAX ? NULL
                             : difference("value", problem->value_type, expected->values_out,
                                          got->values_out, value);
}

bool pt_oracle_needle(const pt_problem *problem, uint64_t *needle)
{
    const pt_type type = problem->type;
    if (does_arithmetic(problem)) {
        *needle = pt_float_bits(type, NAN);
        return true;
    }
    switch (problem->op) {
    case PT_MUL:
    case PT_AND:
        *needle = 0;
        return true;
    case PT_OR:
        *needle = pt_all_ones(type);
        return true;
    case PT_MIN:
    case PT_MAX:
        *needle = pt_identity(type, problem->op == PT_MIN ? PT_MAX : PT_MIN);
        return true;
    default: /* every element shows in a sum or an xor, and only one in first and last */
        return false;
    }
}
