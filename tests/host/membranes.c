/* The P system on traces that are made up, so that they can break its rule. */
#include "testing.h"

#include "membranes.h"

/* Work-items 0 and 1 each load an element, and the first adds them. */
static bool add_two(size_t group, uint64_t *sum, pt_error *error)
{
    pt_event events[] = {
        {.item = 0, true, {0}}, {.item = 1, true, {1}}, {.item = 0, false, {0, 1}}};
    struct pt_traced_launch launch = {"add", 2};
    const pt_trace trace = {.size = 2, group, events, 3, &launch, 1, 1, {2}};
    pt_system system = pt_system_of(&trace);
    const bool ok = pt_system_execute(&system, sum, error);
    assert_int_equal(system.work, 1);
    pt_system_release(&system);
    return ok;
}

static void multiplicities_add_up(void **state)
{
    pt_error error = {0};
    uint64_t sum = 0;
    assert_worked(add_two(2, &sum, &error), &error);
    assert_int_equal(sum, 1 + 2);
}

static void no_edge_joins_two_work_groups(void **state)
{
    pt_error error = {0};
    uint64_t sum = 0;
    assert_false(add_two(1, &sum, &error));
    assert_non_null(strstr(pt_error_text(&error), "different work-groups"));
    pt_error_clear(&error);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(multiplicities_add_up),
                                       cmocka_unit_test(no_edge_joins_two_work_groups)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
