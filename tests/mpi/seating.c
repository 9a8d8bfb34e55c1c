/* Placement, on machines that are made up. */
#include "testing.h"

#include "fields.h"
#include "seating.h"

/* A CPU, and GPUs 1 and 2 beside threads 0 to 7, and 3 beside the rest. */
static json_t *rank_on(int node, const char *threads, bool is_low)
{
    json_t *devices = json_array();
    for (int i = 0; i < 4; i++)
        json_array_append_new(devices, json_pack("{s:i, s:o, s:s, s:b}", "number", i, "id",
                                                 json_sprintf("%d", i), "kind", i ? "gpu" : "cpu",
                                                 "near", i == 0 || (i < 3) == is_low));
    return json_pack("{s:i, s:s, s:o}", "node", node, "threads", threads, "devices", devices);
}

static void expect(json_t *ranks, const int (*expected)[2], size_t count)
{
    json_t *places = pt_place_ranks(ranks);
    assert_int_equal(json_array_size(places), count);
    for (size_t i = 0; i < count; i++) {
        assert_int_equal(pt_number_of(json_array_get(places, i), "device"), expected[i][0]);
        assert_int_equal(pt_number_of(json_array_get(places, i), "turns"), expected[i][1]);
    }
    json_decref(places);
    json_decref(ranks);
}

static void each_takes_a_near_gpu_and_those_that_share_one_take_turns(void **state)
{
    expect(json_pack("[o, o, o, o, o]", rank_on(0, "8-11", false), rank_on(0, "0-3", true),
                     rank_on(0, "4-7", true), rank_on(0, "12-15", false),
                     rank_on(4, "8-11", false)),
           (const int[][2]){{3, 0}, {1, 1}, {2, 2}, {3, 0}, {3, 4}}, 5);
}

static void sharing_cores_is_passed_on(void **state)
{
    expect(json_pack("[o, o, o]", rank_on(0, "0-1", true), rank_on(0, "8-9", false),
                     rank_on(0, "1-8", true)),
           (const int[][2]){{1, 0}, {3, 0}, {2, 0}}, 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_takes_a_near_gpu_and_those_that_share_one_take_turns),
        cmocka_unit_test(sharing_cores_is_passed_on)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
