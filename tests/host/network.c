/* The fit of a network, and what is made of it. */
#include "testing.h"

#include "network.h"

#include <math.h>

static void a_line_is_recovered_from_its_points(void **state)
{
    json_t *points = json_loads("[[8, 1002], [4000, 2000], [4000000, 1001000]]", 0, NULL);
    const pt_network fit = pt_fit_network(points);
    assert_true(fabs(fit.start_ns - 1000) < 1e-3 && fabs(fit.byte_ns - 0.25) < 1e-6);
    json_decref(points);
}

static void a_sort_is_projected_by_the_documented_formula(void **state)
{
    json_t *sort = json_pack("{s:s, s:s, s:i, s:i, s:i}", "primitive", "sort", "type", "u32",
                             "bytes", 8000, "local_ns", 500, "merge_ns", 70);
    const double expected = 500 + 2 * 70 + 2 * 2 * 10 + 37 * 2 * (10 + 32) + 3 * (10 + 1000);
    assert_true(pt_project_ns((pt_network){10, 1}, sort, 4) == expected);
    json_decref(sort);
}

static json_t *timed(const char *config, int predicted, int measured)
{
    return json_pack("{s:s, s:i, s:{s:i}}", "config", config, "predicted_ns", predicted, "time_ns",
                     "median", measured);
}

static void a_tie_in_the_model_is_not_settled_by_the_measurement(void **state)
{
    json_t *run = json_pack("{s:[o, o, o]}", "results", timed("a/x", 5, 9), timed("a/y:n=1", 5, 7),
                            timed("a/z", 6, 8));
    json_t *forecasts = pt_list_forecasts(run);
    assert_string_equal(pt_text_of(json_array_get(forecasts, 0), "favoured"), "a/x or a/y");
    assert_string_equal(pt_text_of(json_array_get(forecasts, 0), "fastest"), "a/y");
    json_decref(forecasts);
    json_decref(run);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_line_is_recovered_from_its_points),
        cmocka_unit_test(a_sort_is_projected_by_the_documented_formula),
        cmocka_unit_test(a_tie_in_the_model_is_not_settled_by_the_measurement)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
