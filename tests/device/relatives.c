/* Each public call, on an example that can be checked by eye. */
#include "fixture.h"

#include <math.h>

#define BUFFER(type, ...)                                                                          \
    ((pt_buffer){new_buffer((type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__})), 0})
#define CALL(function, ...)                                                                        \
    assert_ok(station.engine,                                                                      \
              function(station.engine, station.queue, &(function##_args){__VA_ARGS__}, NULL))
#define EXPECT(place, type, ...) expect(place, (type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__}))

static pt_buffer out, more, kept, flags, offsets;

static void expect(pt_buffer place, const void *expected, size_t bytes)
{
    char got[256];
    read_buffer(place.buffer, 0, got, bytes);
    assert_memory_equal(got, expected, bytes);
}

static int set_up(void **state)
{
    open_station(state);
    out.buffer = new_buffer(NULL, 256);
    more.buffer = new_buffer(NULL, 256);
    kept.buffer = new_buffer(NULL, 8);
    flags = BUFFER(cl_uchar, 0, 0, 9, 1, 0);
    offsets = BUFFER(cl_ulong, 0, 2, 2, 5);
    return 0;
}

static void reductions(void **state)
{
    const pt_buffer in = BUFFER(cl_char, 100, -7, 100, -7, 100);
    CALL(pt_reduce, PT_I64, .count = 5, in, out, .in_type = PT_I8);
    EXPECT(out, cl_long, 286);
    CALL(pt_reduce, PT_I32, .count = 5, in, out, .in_type = PT_I8, .map = "x * (int)i");
    EXPECT(out, cl_int, 572);
    CALL(pt_reduce, PT_I32, .count = 5, in, out, .in_type = PT_I8, .map = "x * (int)i",
         .first_index = 10);
    EXPECT(out, cl_int, 572 + 2860);
    CALL(pt_argmin, PT_I8, 5, in, out, kept);
    EXPECT(out, cl_char, -7);
    EXPECT(kept, cl_ulong, 1);
    CALL(pt_argmax, PT_F32, 4, BUFFER(float, 1, INFINITY, NAN, NAN), out, kept);
    EXPECT(kept, cl_ulong, 2);
}

static void reductions_of_segments(void **state)
{
    const pt_buffer in = BUFFER(cl_uint, 1, 2, 4, 8, 16);
    CALL(pt_segreduce, PT_U32, .count = 5, in, out, flags, kept);
    EXPECT(out, cl_uint, 3, 4, 24);
    EXPECT(kept, cl_ulong, 3);
    CALL(pt_segreduce, PT_U32, .count = 5, in, out, .offsets = offsets, 3, &(cl_uint){100});
    EXPECT(out, cl_uint, 103, 100, 128);
    const pt_buffer keys = BUFFER(cl_short, 7, 7, 7, -1, 7);
    CALL(pt_reduce_by_key, PT_I16, PT_U32, .count = 5, keys, in, out, more, kept);
    EXPECT(out, cl_short, 7, -1, 7);
    EXPECT(more, cl_uint, 7, 8, 16);
    CALL(pt_run_length, PT_I16, 5, keys, out, more, kept);
    EXPECT(more, cl_uint, 3, 1, 1);
    CALL(pt_unique, PT_I16, 4, keys, out, kept);
    EXPECT(kept, cl_ulong, 2);
}

static void scans(void **state)
{
    const pt_buffer in = BUFFER(cl_uint, 1, 2, 3, 4, 5);
    CALL(pt_scan, PT_U32, .count = 5, in, out, .exclusive = true, .reverse = true);
    EXPECT(out, cl_uint, 14, 12, 9, 5, 0);
    CALL(pt_enumerate, PT_U32, 5, flags, out);
    EXPECT(out, cl_uint, 0, 0, 0, 1, 2);
    CALL(pt_copy_scan, PT_U32, 5, in, flags, out);
    EXPECT(out, cl_uint, 1, 1, 3, 4, 4);
}

/* It writes digits one after another, so any change of order shows. T is one of the kernels'
 * macros. */
static const pt_operator digits = {"typedef struct { ushort T, scale; } element;\n"
                                   "element combine(element a, element b) { element c = {a.T * "
                                   "b.scale + b.T, a.scale * b.scale}; return c; }\n",
                                   2 * sizeof(cl_ushort)};

static void an_own_operator_keeps_its_operands_in_order(void **state)
{
    const pt_buffer in = BUFFER(cl_uchar, 1, 2, 3);
    const char *map = "((element){x, 10})";
    CALL(pt_scan, .count = 3, in, out, .reverse = true, PT_U8, map, &digits);
    EXPECT(out, cl_ushort, 123, 1000, 23, 100, 3, 10);
    CALL(pt_segreduce, .count = 3, in, out, flags, kept, .initial = (cl_ushort[]){9, 10}, PT_U8,
         map, &digits);
    EXPECT(out, cl_ushort, 912, 1000, 93, 100);
}

static void a_mistake_in_the_text_gets_its_own_line(void **state)
{
    const pt_operator wrong = {"element combine(element a, element b)\n{\n    return a + c;\n}\n"};
    const pt_operator mis_sized = {digits.text, 8};
    const struct {
        pt_reduce_args args;
        const char *phrase;
    } mistakes[] = {
        {{PT_U32, .own = &wrong}, "operator:3:"},
        {{PT_U32, .own = &mis_sized}, "element_must_have_the_stated_size"},
        {{PT_U32, .map = "x +\n y"}, "map:2:"},
    };
    for (size_t i = 0; i < PT_LENGTH(mistakes); i++) {
        assert_int_equal(
            pt_reduce(station.engine, NULL, &mistakes[i].args, &(pt_events){.build_only = true}),
            PT_BUILD_FAILED);
        assert_contains(pt_message(station.engine), mistakes[i].phrase);
    }
}

static void packs(void **state)
{
    const pt_buffer in = BUFFER(cl_int, 5, -4, 3, -2, 1);
    CALL(pt_pack, PT_I32, 5, in, .out = out, kept, "x < 0");
    EXPECT(out, cl_int, -4, -2);
    CALL(pt_partition, PT_I32, 5, in, flags, out, kept);
    EXPECT(out, cl_int, 3, -2, 5, -4, 1);
    EXPECT(kept, cl_ulong, 2);
    CALL(pt_unpack, PT_I32, 5, BUFFER(cl_int, 6), flags, out, &(cl_int){-1});
    EXPECT(out, cl_int, -1, -1, 6, -1, -1);
}

static void sorts(void **state)
{
    const pt_buffer in = BUFFER(cl_uint, 0x21, 0x12, 0x31, 0x22, 0x11);
    CALL(pt_sort, PT_U32, 5, in, out, .begin_bit = 4, .end_bit = 8);
    EXPECT(out, cl_uint, 0x12, 0x11, 0x21, 0x22, 0x31);
    CALL(pt_argsort, PT_U32, 5, in, more, .descending = true);
    EXPECT(more, cl_uint, 2, 3, 0, 1, 4);
    const pt_buffer words = {new_buffer("onetwosixtenown", 15), 0};
    CALL(pt_sort, PT_U32, 5, in, out, .values_in = words, words, 3, .offsets = offsets, 3);
    EXPECT(out, cl_uint, 0x12, 0x21, 0x11, 0x22, 0x31);
    expect(words, "twooneowntensix", 15);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(reductions),
        TEST(reductions_of_segments),
        TEST(scans),
        TEST(an_own_operator_keeps_its_operands_in_order),
        TEST(a_mistake_in_the_text_gets_its_own_line),
        TEST(packs),
        TEST(sorts),
    };
    return cmocka_run_group_tests(tests, set_up, close_station);
}
