/* The oracle against answers worked by hand, and the serial baselines against the oracle. */
#include "testing.h"

#include "element.h"
#include "generate.h"
#include "oracle.h"
#include "serial.h"

#include <math.h>

static void solve(pt_operands operands)
{
    pt_error error = {0};
    assert_worked(pt_oracle_solve(&operands, &error), &error);
}

static bool passes(const pt_operands *expected, void *out, pt_strictness strictness)
{
    pt_operands got = *expected;
    got.out = out;
    char *fault = pt_oracle_judge(expected, &got, strictness);
    free(fault);
    return !fault;
}

static void an_exclusive_segscan_starts_each_segment_from_the_initial_value(void **state)
{
    int8_t out[5];
    solve((pt_operands){{PT_SEGSCAN, PT_I8, PT_ADD, .exclusive = true},
                        5,
                        (int8_t[]){100, 100, 1, -2, 3},
                        (uint8_t[]){0, 0, 0, 7, 0},
                        .out = out,
                        .seeded = true,
                        .initial = 10});
    assert_memory_equal(out, ((int8_t[]){10, 110, -46, 10, 8}), sizeof out);
}

static void float_max_orders_the_zeros_and_keeps_nan(void **state)
{
    float out[5];
    solve((pt_operands){{PT_SCAN, PT_F32, .op = PT_MAX},
                        5,
                        (float[]){-0.0F, 0.0F, -0.0F, NAN, INFINITY},
                        .out = out});
    assert_true(signbit(out[0]) && !signbit(out[1]) && !signbit(out[2]) && isnan(out[3]) &&
                isnan(out[4]));
}

static void a_descending_sort_keeps_ties_in_order(void **state)
{
    int16_t keys[5];
    uint8_t values[5];
    solve((pt_operands){{PT_SORT, PT_I16, .value_type = PT_U8, .descending = true},
                        5,
                        (int16_t[]){-1, 300, -1, -300, 300},
                        .values_in = (uint8_t[]){0, 1, 2, 3, 4},
                        keys,
                        .values_out = values});
    assert_memory_equal(keys, ((int16_t[]){300, 300, -1, -1, -300}), sizeof keys);
    assert_memory_equal(values, ((uint8_t[]){1, 4, 0, 2, 3}), sizeof values);
}

static void rounding_is_allowed_and_a_dropped_tile_is_not(void **state)
{
    enum { COUNT = 1 << 20 };
    static float tenths[COUNT];
    for (size_t i = 0; i < COUNT; i++)
        tenths[i] = 0.1F;
    float sum = 0;
    const pt_operands expected = {{PT_REDUCE, .type = PT_F32}, COUNT, tenths, .out = &sum};
    solve(expected);
    assert_false(passes(&expected, &(float){nextafterf(sum, 0)}, PT_EXACT));
    assert_true(passes(&expected, &(float){nextafterf(sum, 0)}, PT_BLOCKED_SUMS));
    assert_false(passes(&expected, &(float){sum - 102.4F}, PT_BLOCKED_SUMS));
    assert_false(passes(&expected, &(float){NAN}, PT_ANY_ORDER));
}

enum { MOST = 3001 };

static void assert_baseline_is_right(const pt_routine *routine, pt_case c)
{
    static uint64_t in[MOST];
    static uint64_t values[MOST];
    static uint64_t out[4][MOST];
    static uint8_t flags[MOST];
    uint64_t kept[2];
    c.seeded = c.problem.exclusive && !pt_ops[c.problem.op].has_identity;
    c.segment_length = 9;
    c.kept = 0.4;
    pt_generate(&c, PT_IN, 0, in);
    pt_generate(&c, PT_FLAGS, 0, flags);
    if (c.problem.value_type)
        pt_generate(&c, PT_VALUES_IN, 0, values);
    const pt_operands expected = {
        c.problem, c.size, in,       flags,    values,
        out[0],    out[1], &kept[0], c.seeded, pt_generate_initial(&c).word[0]};
    solve(expected);
    pt_routine_call call = {.host = expected};
    call.host.out = out[2];
    call.host.values_out = out[3];
    call.host.kept = &kept[1];
    assert_null(routine->open ? routine->open(&call) : NULL);
    assert_null(routine->run(&call));
    char *fault =
        pt_oracle_judge(&expected, &call.host, routine->reorders_ties ? PT_ANY_TIES : PT_EXACT);
    if (fault)
        fail_msg("%s, %s, %s: %s", routine->name, pt_problem_describe(&c.problem).text,
                 pt_data_names[c.data], fault);
    free(call.state);
}

static void the_serial_loops_agree_with_the_oracle(void **state)
{
    for (pt_type type = PT_I8; type <= PT_F64; type++) {
        assert_baseline_is_right(&pt_serial_loops,
                                 (pt_case){{PT_PACK, .type = type}, .size = MOST});
        for (pt_op op = 0; op <= PT_LAST; op++) {
            if (pt_ops[op].bitwise && pt_types[type].kind == 'f')
                continue;
            assert_baseline_is_right(&pt_serial_loops,
                                     (pt_case){{PT_REDUCE, type, .op = op}, .size = MOST});
            for (unsigned form = 0; form < 4; form++)
                assert_baseline_is_right(
                    &pt_serial_loops,
                    (pt_case){{form < 2 ? PT_SCAN : PT_SEGSCAN, type, op, .exclusive = form % 2},
                              .size = MOST});
        }
    }
}

static void the_serial_sorts_agree_with_the_oracle(void **state)
{
    for (pt_type type = PT_I8; type <= PT_F64; type++) {
        for (pt_data data = 0; data <= PT_SPECIAL; data++) {
            const pt_type value_type = (pt_type)((type + data) % PT_TYPES);
            const pt_case c = {{PT_SORT, type, .value_type = value_type, .descending = data % 2},
                               MOST - data,
                               .data = data};
            assert_baseline_is_right(&pt_serial_radix, c);
            assert_baseline_is_right(&pt_serial_introsort, c);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(an_exclusive_segscan_starts_each_segment_from_the_initial_value),
        TEST(float_max_orders_the_zeros_and_keeps_nan),
        TEST(a_descending_sort_keeps_ties_in_order),
        TEST(rounding_is_allowed_and_a_dropped_tile_is_not),
        TEST(the_serial_loops_agree_with_the_oracle),
        TEST(the_serial_sorts_agree_with_the_oracle),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
