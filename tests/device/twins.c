/* Two identical devices in one context. PoCL offers them when $POCL_DEVICES names one twice. */
#include "fixture.h"

static void each_twin_has_its_own_engine_and_they_share_a_cache(void **folder)
{
    pt_error error = {0};
    pt_device_list list;
    assert_worked(pt_discover(&list, &error), &error);
    size_t first = 0;
    while (first + 1 < list.count &&
           strcmp(list.devices[first].name, list.devices[first + 1].name) != 0)
        first++;
    if (first + 1 >= list.count)
        skip();
    cl_device_id ids[] = {list.devices[first].id, list.devices[first + 1].id};
    pt_device_list_release(&list);
    station.context = clCreateContext(NULL, 2, ids, NULL, NULL, NULL);
    cl_command_queue queues[2];
    pt_engine *engines[2];
    cl_uint data[] = {1, 1, 1, 1};
    const pt_buffer buffer = {new_buffer(data, sizeof data), 0};
    const pt_scan_args args = {PT_U32, .count = 4, buffer, buffer};
    for (size_t i = 0; i < 2; i++) {
        queues[i] = clCreateCommandQueue(station.context, ids[i], 0, NULL);
        const pt_status created =
            pt_create(station.context, ids[i], &(pt_options){.cache_folder = "cache"}, &engines[i]);
        assert_ok(engines[i], created);
        assert_ok(engines[i], pt_scan(engines[i], queues[i], &args, NULL));
        assert_int_equal(clFinish(queues[i]), CL_SUCCESS);
    }
    station.queue = queues[1];
    read_buffer(buffer.buffer, 0, data, sizeof data);
    assert_memory_equal(data, ((cl_uint[]){1, 3, 6, 10}), sizeof data);
    assert_int_equal(pt_scan(engines[0], queues[1], &args, NULL), PT_INVALID);
    assert_contains(pt_message(engines[0]), "another device");
    pt_destroy(engines[0]);
    pt_destroy(engines[1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST_IN_FOLDER(each_twin_has_its_own_engine_and_they_share_a_cache)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
