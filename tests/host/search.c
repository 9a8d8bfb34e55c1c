/* The search, on a space whose times are a formula. */
#include "testing.h"

#include "search.h"

enum { SIDE = 12, AXES = 3, POINTS = SIDE * SIDE * SIDE };

static pt_space cube(void)
{
    static double values[POINTS][AXES];
    for (size_t point = 0; point < POINTS; point++)
        for (size_t axis = 0, rest = point; axis < AXES; axis++, rest /= SIDE)
            values[point][axis] = (double)(rest % SIDE) + 1;
    return (pt_space){POINTS, AXES, values[0]};
}

/* A bowl whose least time is 1, beside a slab of failures. */
static double time_at(pt_space space, size_t point)
{
    const double *v = space.value + point * AXES;
    return v[0] > 10 ? 0 : 1 + (pow(v[0] - 7, 2) + pow(v[1] - 3, 2) + pow(v[2] - 10, 2)) / 20;
}

static pt_search searched(pt_strategy strategy, uint64_t seed, size_t budget, size_t batch)
{
    const pt_space space = cube();
    pt_search search;
    pt_search_begin(&search, space, strategy, seed);
    bool seen[POINTS] = {false};
    for (size_t count = batch; count == batch && search.told < budget;) {
        size_t points[8];
        for (count = 0; count < batch && (points[count] = pt_search_ask(&search)) != PT_NO_POINT;
             count++) {
            assert_false(seen[points[count]]);
            seen[points[count]] = true;
        }
        for (size_t i = 0; i < count; i++)
            pt_search_tell(&search, points[i], time_at(space, points[i]));
    }
    const pt_search outcome = search;
    pt_search_end(&search);
    return outcome;
}

static void the_model_finds_the_bottom_of_a_bowl_where_chance_does_not(void **state)
{
    unsigned found[3] = {0};
    for (uint64_t seed = 0; seed < 8; seed++) {
        found[0] += searched(PT_BY_MODEL, seed, 48, 1).best_time == 1;
        found[1] += searched(PT_BY_MODEL, seed, 64, 8).best_time == 1;
        found[2] += searched(PT_AT_RANDOM, seed, 64, 1).best_time == 1;
    }
    assert_in_range(found[0], 7, 8);
    assert_in_range(found[1], 7, 8);
    assert_in_range(found[2], 0, 2);
}

static void a_seed_decides_the_search(void **state)
{
    assert_int_equal(searched(PT_BY_MODEL, 5, 12, 1).best, searched(PT_BY_MODEL, 5, 12, 1).best);
    assert_int_not_equal(searched(PT_BY_MODEL, 5, 4, 1).best, searched(PT_BY_MODEL, 6, 4, 1).best);
}

static void a_budget_past_the_space_tries_each_point_once(void **state)
{
    for (pt_strategy strategy = PT_AT_RANDOM; strategy <= PT_EXHAUSTIVELY; strategy++) {
        const pt_search search = searched(strategy, 1, SIZE_MAX, 1);
        assert_true(search.told == POINTS && search.best_time == 1);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_model_finds_the_bottom_of_a_bowl_where_chance_does_not),
        TEST(a_seed_decides_the_search),
        TEST(a_budget_past_the_space_tries_each_point_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
