/* Fails each OpenCL call and each allocation in turn, and watches what a warm call costs. It runs
 * under tools/layer.c, and is linked so that the library's allocations come here. */
#include "fixture.h"
#include "tools/layer.h"

#include <dlfcn.h>
#include <limits.h>

static layer_counts *layer;

static struct {
    long calls, failing_call, live;
} heap;

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names
void *__real_realloc(void *old, size_t size);
void __real_free(void *old);
char *__real_realpath(const char *path, char *resolved);

void *__wrap_realloc(void *old, size_t size)
{
    void *made = ++heap.calls == heap.failing_call ? NULL : __real_realloc(old, size ? size : 1);
    heap.live += made && !old;
    return made;
}

void *__wrap_malloc(size_t size)
{
    return __wrap_realloc(NULL, size);
}

void *__wrap_calloc(size_t count, size_t size)
{
    void *made = __wrap_realloc(NULL, count * size);
    return made ? memset(made, 0, count * size) : NULL;
}

char *__wrap_strdup(const char *text)
{
    void *made = __wrap_realloc(NULL, strlen(text) + 1);
    return made ? memcpy(made, text, strlen(text) + 1) : NULL;
}

char *__wrap_realpath(const char *path, char *resolved)
{
    char buffer[PATH_MAX];
    return __real_realpath(path, buffer) ? __wrap_strdup(buffer) : NULL;
}

void __wrap_free(void *old)
{
    heap.live -= old != NULL;
    __real_free(old);
}
// NOLINTEND(bugprone-reserved-identifier)

enum { COUNT = 300 };

static pt_buffer in, out, kept;

static int set_up(void **state)
{
    cl_uint numbers[COUNT];
    for (cl_uint i = 0; i < COUNT; i++)
        numbers[i] = i;
    open_station(state);
    layer = dlsym(dlopen(getenv("OPENCL_LAYERS"), RTLD_NOW), "layer_state");
    assert_true(layer && layer->calls > 0);
    in.buffer = new_buffer(numbers, sizeof numbers);
    out.buffer = new_buffer(NULL, sizeof numbers);
    kept.buffer = new_buffer(NULL, sizeof(cl_ulong));
    return 0;
}

/* It has text, an adapter, a child and scratch. */
static pt_status partition(pt_engine *engine, size_t count, bool build_only)
{
    cl_event done = NULL;
    const pt_partition_args args = {PT_U32, count, in, .out = out, kept, "x % 3 == 0"};
    const pt_status status =
        pt_partition(engine, station.queue, &args, &(pt_events){.done = &done, build_only});
    assert_int_equal(done != NULL, status == PT_OK && !build_only);
    if (done)
        clReleaseEvent(done);
    return status;
}

static void assert_partitioned(void)
{
    cl_uint numbers[COUNT];
    read_buffer(out.buffer, 0, numbers, sizeof numbers);
    for (cl_uint i = 0; i < COUNT; i++)
        assert_int_equal(numbers[i], i < COUNT / 3 ? 3 * i : (i - COUNT / 3) * 3 / 2 + 1);
    clEnqueueFillBuffer(station.queue, out.buffer, &(cl_uint){0}, sizeof(cl_uint), 0,
                        sizeof numbers, 0, NULL, NULL);
}

/* Returns whether the failing call was reached. */
static bool survives(long *failing_call, long number)
{
    const long handles = layer->handles;
    const long live = heap.live;
    pt_engine *engine = NULL;
    layer->calls = heap.calls = 0;
    *failing_call = number;
    const pt_status created = pt_create(station.context, station.engine->device.id,
                                        &(pt_options){"", .cache_folder = "cache"}, &engine);
    const pt_status status = created == PT_OK ? partition(engine, COUNT, false) : created;
    const bool reached = number <= (failing_call == &heap.failing_call ? heap.calls : layer->calls);
    *failing_call = 0;
    if (status != PT_OK && (!reached || status == PT_INVALID || strlen(pt_message(engine)) < 10))
        fail_msg("call %ld: status %d: %s", number, status, pt_message(engine));
    if (created == PT_OK && status != PT_OK)
        assert_ok(engine, partition(engine, COUNT, false));
    if (created == PT_OK)
        assert_partitioned();
    pt_destroy(engine);
    if (layer->handles != handles || heap.live != live)
        fail_msg("call %ld: %ld handles and %ld blocks leaked", number, layer->handles - handles,
                 heap.live - live);
    return reached;
}

static void any_opencl_call_or_allocation_may_fail(void **folder)
{
    assert_false(survives(&layer->failing_call, LONG_MAX)); /* fills the cache */
    long number = 1;
    while (survives(&layer->failing_call, number))
        number++;
    assert_true(number > 50);
    number = 1;
    while (survives(&heap.failing_call, number))
        number++;
    assert_true(number > 50);
}

static void a_warm_call_builds_allocates_and_waits_for_nothing(void **state)
{
    assert_ok(station.engine, partition(station.engine, 0, true));
    const long builds = layer->builds;
    assert_ok(station.engine, partition(station.engine, COUNT, false));
    const long before[] = {builds, layer->buffers, layer->kernels, layer->waits, heap.calls};
    for (size_t count = 1; count <= COUNT; count += 13)
        assert_ok(station.engine, partition(station.engine, count, false));
    const long after[] = {layer->builds, layer->buffers, layer->kernels, layer->waits, heap.calls};
    assert_memory_equal(before, after, sizeof before);
    assert_partitioned();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST_IN_FOLDER(any_opencl_call_or_allocation_may_fail),
        TEST(a_warm_call_builds_allocates_and_waits_for_nothing),
    };
    return cmocka_run_group_tests(tests, set_up, close_station);
}
