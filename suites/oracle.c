#include "oracle.h"

#include "element.h"
#include "oracle_moves.h"
#include "random.h"
#include "text.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

static bool is_float(const pt_problem *problem)
{
    return pt_types[pt_folded_type(problem)].kind == 'f';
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
        return (pt_order_of(type, a) < pt_order_of(type, b)) == (op == PT_MIN) ? a : b;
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
    const pt_type type = pt_folded_type(problem);
    const bool first = r->terms++ == 0;
    if (!is_float(problem) || (problem->op != PT_ADD && problem->op != PT_MUL)) {
        r->bits = first              ? x
                  : problem->reverse ? apply(type, problem->op, x, r->bits)
                                     : apply(type, problem->op, r->bits, x);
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

static running start(const pt_operands *operands, bool is_empty)
{
    const pt_problem *problem = &operands->problem;
    running r = {0};
    if (operands->seeded)
        take(&r, problem, operands->initial);
    else if (problem->exclusive || is_empty)
        take(&r, problem, pt_identity(problem->type, problem->op));
    return r;
}

typedef bool visitor(void *context, size_t output, const running *r);

/* Of reduce-by-key, it is the values that are folded. */
static uint64_t operand(const pt_operands *o, size_t i)
{
    const bool by_key = o->problem.primitive == PT_REDUCE_BY_KEY;
    return pt_load_bits(by_key ? o->values_in : o->in, pt_types[pt_folded_type(&o->problem)].size,
                        i);
}

static void *folded_output(const pt_operands *o)
{
    return o->problem.primitive == PT_REDUCE_BY_KEY ? o->values_out : o->out;
}

static void walk_scan(const pt_operands *o, visitor *visit, void *context)
{
    const pt_problem *problem = &o->problem;
    running r = start(o, false);
    for (size_t step = 0; step < o->count; step++) {
        const size_t i = problem->reverse ? o->count - 1 - step : step;
        if (problem->primitive == PT_SEGSCAN && o->flags[i])
            r = start(o, false);
        if (problem->exclusive && !visit(context, i, &r))
            return;
        take(&r, problem, operand(o, i));
        if (!problem->exclusive && !visit(context, i, &r))
            return;
    }
}

static size_t segment_end(const pt_operands *o, size_t segment, size_t begin)
{
    if (o->offsets)
        return o->offsets[segment + 1];
    size_t end = o->problem.primitive == PT_REDUCE ? o->count : begin + 1;
    while (end < o->count && !(o->flags ? o->flags[end] : pt_starts_run(o, end)))
        end++;
    return end;
}

/* Shows `visit` each output in turn, until it returns false. */
static void walk(const pt_operands *o, visitor *visit, void *context)
{
    const pt_primitive_info *primitive = &pt_primitives[o->problem.primitive];
    if (primitive->scans) {
        walk_scan(o, visit, context);
        return;
    }
    const size_t segments = o->offsets ? o->segments : 1;
    for (size_t segment = 0, i = 0; primitive->counts ? i < o->count : segment < segments;
         segment++) {
        const size_t end = segment_end(o, segment, i);
        running r = start(o, i == end);
        for (; i < end; i++)
            take(&r, &o->problem, operand(o, i));
        if (!visit(context, segment, &r))
            return;
    }
}

static bool store_output(void *context, size_t i, const running *r)
{
    const pt_operands *o = context;
    pt_store_bits(folded_output(o), pt_types[pt_folded_type(&o->problem)].size, i, r->bits);
    if (o->problem.primitive == PT_SEGREDUCE)
        *o->kept = i + 1;
    return true;
}

bool pt_oracle_solve(const pt_operands *operands, pt_error *error)
{
    const pt_primitive primitive = operands->problem.primitive;
    if (pt_primitives[primitive].has_op)
        walk(operands, store_output, (void *)operands);
    return (pt_primitives[primitive].has_op && primitive != PT_REDUCE_BY_KEY) ||
           pt_oracle_move(operands, error);
}

/* ---- Judging ---- */

size_t pt_output_count(const pt_operands *operands)
{
    const pt_problem *problem = &operands->problem;
    return pt_primitives[problem->primitive].shrinks
               ? *operands->kept
               : pt_shape_of(problem, PT_OUT, operands->count, operands->segments).count;
}

typedef struct judge {
    const pt_operands *got;
    pt_strictness strictness;
    size_t wrong; /* the first such element, or SIZE_MAX */
} judge;

static bool is_within_rounding(const judge *j, const running *r, long double got)
{
    const pt_problem *problem = &j->got->problem;
    const bool narrow = pt_folded_type(problem) == PT_F32;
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
    const pt_type type = pt_folded_type(&j->got->problem);
    const uint64_t got = pt_load_bits(folded_output(j->got), pt_types[type].size, i);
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
                            pt_hash(PT_HASH_SEED,
                                    (char *)o->values_out + i * pt_value_size(&o->problem),
                                    pt_value_size(&o->problem)));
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

/* Nothing is known of how the user's operator rounds, so each field gets the bound of a scan, taken
 * relative to the largest number that came up. */
static size_t first_far_off(const pt_operands *expected, const pt_operands *got, size_t count)
{
    const pt_type type = expected->problem.type;
    const double bound =
        expected->scale * (type == PT_F32 ? 1e-3 : 1e-3 * DBL_EPSILON / FLT_EPSILON);
    for (size_t i = 0; i < count; i++) {
        const double wanted =
            pt_float_of(type, pt_load_bits(expected->out, pt_types[type].size, i));
        if (isfinite(wanted) &&
            !(fabs(pt_float_of(type, pt_load_bits(got->out, pt_types[type].size, i)) - wanted) <=
              bound))
            return i;
    }
    return SIZE_MAX;
}

/* In the keys or in the values, as numbers of their type. */
static size_t first_wrong(const pt_operands *expected, const pt_operands *got, bool values,
                          pt_strictness strictness)
{
    const pt_problem *problem = &expected->problem;
    const size_t fields = values ? problem->value_fields : problem->fields;
    const size_t count = pt_output_count(expected) * (fields ? fields : 1);
    judge j = {
        got, strictness,
        values ? first_difference(expected->values_out, got->values_out, problem->value_type, count)
               : first_difference(expected->out, got->out, problem->type, count)};
    if (j.wrong == SIZE_MAX)
        return SIZE_MAX;
    if (problem->own && is_float(problem))
        return first_far_off(expected, got, count);
    if (does_arithmetic(problem) && values == (problem->primitive == PT_REDUCE_BY_KEY)) {
        j.wrong = SIZE_MAX;
        walk(expected, judge_float, &j);
    }
    return values && strictness == PT_ANY_TIES && hash_pairs(expected) == hash_pairs(got) ? SIZE_MAX
                                                                                          : j.wrong;
}

char *pt_oracle_judge(const pt_operands *expected, const pt_operands *got, pt_strictness strictness)
{
    const pt_problem *problem = &expected->problem;
    if (pt_primitives[problem->primitive].counts && *got->kept != *expected->kept)
        return difference(pt_family(problem) == PT_REDUCE ? "the index, at" : "the count kept, at",
                          PT_U64, expected->kept, got->kept, 0);
    size_t wrong = first_wrong(expected, got, false, strictness);
    if (wrong != SIZE_MAX)
        return difference(problem->fields ? "field" : "element", problem->type, expected->out,
                          got->out, wrong);
    wrong = first_wrong(expected, got, true, strictness);
    return wrong == SIZE_MAX ? NULL
                             : difference("value", problem->value_type, expected->values_out,
                                          got->values_out, wrong);
}

bool pt_oracle_needle(const pt_problem *problem, uint64_t *needle)
{
    const pt_type type = problem->type;
    if (problem->primitive != PT_REDUCE || pt_is_mapped(problem))
        return false;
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
