/* The public library, as an application calls it. */
#include "fixture.h"

#include "random.h"
#include "store.h"

static void assert_status(pt_status got, pt_status expected, const char *phrase)
{
    assert_int_equal(got, expected);
    assert_contains(pt_message(station.engine), phrase);
}

static void offsets_are_in_elements_and_nothing_else_is_touched(void **state)
{
    cl_int data[] = {-1, 5, 2, 7, -1, -1, -1, -1, -1};
    cl_mem buffer = new_buffer(data, sizeof data);
    const pt_scan_args args = {PT_I32, .count = 3, {buffer, 1}, {buffer, 5}, true, &(cl_int){10}};
    assert_ok(station.engine, pt_scan(station.engine, station.queue, &args, NULL));
    read_buffer(buffer, 0, data, sizeof data);
    assert_memory_equal(data, ((cl_int[]){-1, 5, 2, 7, -1, 10, 15, 17, -1}), sizeof data);
    clReleaseMemObject(buffer);
}

static void bad_arguments_get_a_status_and_a_message(void **state)
{
    pt_engine *pt = station.engine;
    cl_command_queue queue = station.queue;
    const pt_buffer a = {new_buffer(NULL, 400), 0};
    const pt_buffer shifted = {a.buffer, 1};
    assert_status(pt_scan(pt, queue, &(pt_scan_args){.count = 1, a, a}, NULL), PT_INVALID, "type");
    assert_status(pt_scan(pt, queue, &(pt_scan_args){PT_U32, .count = 1, .in = a}, NULL),
                  PT_INVALID, "out has no buffer");
    assert_status(pt_scan(pt, queue, &(pt_scan_args){PT_U32, .count = 101, a, a}, NULL), PT_INVALID,
                  "holds 100");
    assert_status(pt_scan(pt, queue, &(pt_scan_args){PT_U32, .count = SIZE_MAX, shifted, a}, NULL),
                  PT_INVALID, "holds 100");
    assert_status(pt_scan(pt, queue, &(pt_scan_args){PT_F32, PT_XOR, 1, a, .out = a}, NULL),
                  PT_INVALID, "integer type");
    assert_status(pt_reduce(pt, queue, &(pt_reduce_args){PT_U32, PT_FIRST, .out = a}, NULL),
                  PT_INVALID, "initial value");
    assert_status(pt_sort(pt, queue, &(pt_sort_args){PT_U32, 9, a, .out = shifted}, NULL),
                  PT_REFUSED, "out overlaps in");
    assert_status(pt_sort(pt, queue, NULL, NULL), PT_INVALID, "no arguments");
    clReleaseMemObject(a.buffer);
}

static void a_sub_buffer_is_known_to_overlap_its_parent(void **state)
{
    cl_mem whole = filled_buffer(&(cl_uint){1}, sizeof(cl_uint), 4096);
    cl_mem part = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION,
                                    &(cl_buffer_region){4096, 4096}, NULL);
    pt_scan_args args = {PT_U32, .count = 1024, {whole, 1000}, .out = {part, 0}};
    assert_status(pt_scan(station.engine, station.queue, &args, NULL), PT_REFUSED, "overlaps");
    args.in.offset = 1024;
    assert_ok(station.engine, pt_scan(station.engine, station.queue, &args, NULL));
    cl_uint last = 0;
    read_buffer(whole, 2047 * sizeof last, &last, sizeof last);
    assert_int_equal(last, 1024);
    clReleaseMemObject(part);
    clReleaseMemObject(whole);
}

static void empty_input_needs_no_buffers_and_still_gives_an_event(void **state)
{
    cl_event done = NULL;
    cl_ulong result = 9;
    cl_mem kept = new_buffer(&result, sizeof result);
    assert_ok(station.engine,
              pt_sort(station.engine, station.queue, &(pt_sort_args){.type = PT_U32},
                      &(pt_events){.done = &done}));
    assert_int_equal(clWaitForEvents(1, &done), CL_SUCCESS);
    assert_ok(station.engine, pt_pack(station.engine, station.queue,
                                      &(pt_pack_args){PT_U32, .kept = {kept, 0}}, NULL));
    read_buffer(kept, 0, &result, sizeof result);
    assert_int_equal(result, 0);
    clReleaseEvent(done);
    clReleaseMemObject(kept);
}

enum { KEYS = 200003, SORTS = 4 };

typedef struct sorter {
    pt_engine *engine;
    cl_command_queue queue;
    cl_uint keys[SORTS][KEYS];
    bool right;
} sorter;

/* All its sorts wait for one gate, so they are in flight together. Each sorts a permutation. */
static void *sort_several(void *context)
{
    sorter *s = context;
    cl_event gate = clCreateUserEvent(station.context, NULL);
    cl_mem buffers[SORTS];
    cl_event done[SORTS];
    s->right = true;
    for (size_t sort = 0; sort < SORTS; sort++) {
        for (size_t i = 0; i < KEYS; i++)
            s->keys[sort][i] = (cl_uint)(i * 7919 % KEYS * (sort + 1));
        buffers[sort] = clCreateBuffer(station.context, CL_MEM_COPY_HOST_PTR, sizeof s->keys[sort],
                                       s->keys[sort], NULL);
        const pt_sort_args args = {PT_U32, KEYS, {buffers[sort], 0}, .out = {buffers[sort], 0}};
        s->right &=
            pt_sort(s->engine, s->queue, &args, &(pt_events){1, &gate, &done[sort]}) == PT_OK;
    }
    clSetUserEventStatus(gate, CL_COMPLETE);
    for (size_t sort = 0; s->right && sort < SORTS; sort++) {
        clEnqueueReadBuffer(s->queue, buffers[sort], CL_TRUE, 0, sizeof s->keys[sort],
                            s->keys[sort], 1, &done[sort], NULL);
        for (size_t i = 0; i < KEYS; i++)
            s->right &= s->keys[sort][i] == i * (sort + 1);
        clReleaseEvent(done[sort]);
        clReleaseMemObject(buffers[sort]);
    }
    clReleaseEvent(gate);
    return NULL;
}

static void threads_share_a_cold_engine_and_cache_on_queues_in_and_out_of_order(void **folder)
{
    static sorter sorters[2];
    pthread_t threads[2];
    pt_engine *engine = NULL;
    cl_device_id id = station.engine->device.id;
    assert_int_equal(
        pt_create(station.context, id, &(pt_options){.cache_folder = "cache"}, &engine), PT_OK);
    for (size_t i = 0; i < 2; i++) {
        sorters[i].engine = engine;
        sorters[i].queue = clCreateCommandQueue(
            station.context, id, i ? CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE : 0, NULL);
        assert_int_equal(pthread_create(&threads[i], NULL, sort_several, &sorters[i]), 0);
    }
    for (size_t i = 0; i < 2; i++) {
        pthread_join(threads[i], NULL);
        clReleaseCommandQueue(sorters[i].queue);
    }
    pt_destroy(engine);
    assert_true(sorters[0].right && sorters[1].right);
}

/* The test's table of variants has the planted ones. */
static pt_status scan_with(const pt_options *options, const char *phrase)
{
    pt_engine *engine = NULL;
    cl_uint data[] = {1, 2, 3};
    const pt_buffer buffer = {new_buffer(data, sizeof data), 0};
    pt_status status = pt_create(station.context, station.engine->device.id, options, &engine);
    if (status == PT_OK)
        status = pt_scan(engine, station.queue, &(pt_scan_args){PT_U32, .count = 3, buffer, buffer},
                         NULL);
    read_buffer(buffer.buffer, 0, data, sizeof data);
    assert_int_equal(data[2], status == PT_OK ? 6 : 3);
    assert_contains(pt_message(engine), phrase);
    clReleaseMemObject(buffer.buffer);
    pt_destroy(engine);
    return status;
}

static void a_named_config_fails_where_a_profiles_choice_steps_down(void **folder)
{
    pt_error error = {0};
    json_t *entry = pt_problem_to_json(&(pt_problem){PT_SCAN, PT_U32, .in_place = true});
    json_object_set_new(entry, "device", pt_model_to_json(&station.engine->device));
    json_object_set_new(entry, "config", json_string("scan/fake-unbuildable"));
    assert_worked(pt_profile_merge("p.json", entry, &error), &error);
    assert_int_equal(scan_with(&(pt_options){.profile = "p.json"}, ""), PT_OK);
    assert_int_equal(scan_with(&(pt_options){.config = "scan/fake-unbuildable"}, "never builds"),
                     PT_BUILD_FAILED);
    assert_int_equal(scan_with(&(pt_options){.profile = "absent.json"}, "absent.json"), PT_INVALID);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(offsets_are_in_elements_and_nothing_else_is_touched),
        TEST(bad_arguments_get_a_status_and_a_message),
        TEST(a_sub_buffer_is_known_to_overlap_its_parent),
        TEST(empty_input_needs_no_buffers_and_still_gives_an_event),
        TEST_IN_FOLDER(threads_share_a_cold_engine_and_cache_on_queues_in_and_out_of_order),
        TEST_IN_FOLDER(a_named_config_fails_where_a_profiles_choice_steps_down),
    };
    return cmocka_run_group_tests(tests, open_station, close_station);
}
