/* What people type: sizes, times, elements, configs. */
#include "testing.h"

#include "config.h"
#include "element.h"
#include "random.h"

static const pt_limits cpu = {
    .cores = 4, .max_group = 1024, .local_bytes = 1 << 15, .vector_bytes = 32, .has_fp64 = true};

static void sizes_are_read_in_every_stated_form(void **state)
{
    static const struct {
        const char *text;
        size_t size;
    } cases[] = {{"0", 0},          {"1000", 1000},         {"1e6", 1000000}, {"1.5e3", 1500},
                 {"2^24", 1 << 24}, {"2^31+1", 2147483649}, {"2^10-1", 1023}};
    for (size_t i = 0; i < PT_LENGTH(cases); i++) {
        pt_error error = {0};
        size_t size = 0;
        assert_worked(pt_parse_size(cases[i].text, &size, &error), &error);
        assert_int_equal(size, cases[i].size);
    }
}

static void a_size_that_could_mean_two_things_is_refused(void **state)
{
    static const char *const texts[] = {"",   "-1",    "1.000", "16M",  "000",
                                        "2^", "2^2-9", "2^99",  "1e-1", "nan"};
    for (size_t i = 0; i < PT_LENGTH(texts); i++) {
        pt_error error = {0};
        assert_failed(pt_parse_size(texts[i], &(size_t){0}, &error), &error, PT_INVALID, "size");
    }
}

static void times_take_units(void **state)
{
    pt_error error = {0};
    double seconds = 0;
    assert_true(pt_parse_seconds("2m", &seconds, &error) && seconds == 120);
    assert_true(pt_parse_seconds("500ms", &seconds, &error) && seconds == 0.5);
    assert_failed(pt_parse_seconds("0s", &seconds, &error), &error, PT_INVALID, "not a time");
    assert_string_equal(pt_time_words(999.7e3).text, "1.00 ms");
}

static void any_element_reads_back_from_its_text(void **state)
{
    for (pt_type type = PT_I8; type <= PT_F64; type++) {
        for (uint64_t i = 0; i < 2000; i++) {
            const uint64_t bits =
                i == 0 ? pt_sign_bit(type) : pt_random_at(type, i) & pt_all_ones(type);
            const pt_words words = pt_element_words(type, bits);
            pt_error error = {0};
            uint64_t back = 0;
            assert_worked(pt_parse_element(type, words.text, &back, &error), &error);
            if (!strstr(words.text, "nan"))
                assert_int_equal(back, bits);
        }
    }
}

static void every_config_reads_back_from_its_text(void **state)
{
    for (const pt_variant *const *variant = pt_variants; *variant; variant++) {
        const pt_problem problem = {(*variant)->primitive, .type = PT_F32};
        pt_error error = {0};
        pt_config suggested;
        pt_config parsed;
        pt_config_suggest(&suggested, *variant, &cpu, &problem);
        const pt_config_text text = pt_config_format(&suggested);
        assert_worked(pt_config_parse(&parsed, text.text, &cpu, &problem, &error), &error);
        assert_string_equal(pt_config_format(&parsed).text, text.text);
    }
}

static void a_config_names_its_children_after_a_plus(void **state)
{
    const pt_problem problem = {PT_SORT, .type = PT_U32};
    pt_error error = {0};
    pt_config config;
    assert_worked(pt_config_parse(&config, "sort/radix-passes:items=8+scan/blocked:tile=2048", &cpu,
                                  &problem, &error),
                  &error);
    assert_contains(pt_config_format(&config).text, "items=8,waves=12+scan/blocked:tile=2048,");
    assert_failed(pt_config_parse(&config, "sort/radix-passes+reduce/wide", &cpu, &problem, &error),
                  &error, PT_INVALID, "a variant of scan");
    assert_failed(
        pt_config_parse(&config, "sort/radix-buckets+scan/blocked", &cpu, &problem, &error), &error,
        PT_INVALID, "no place for the child");
    assert_failed(
        pt_config_parse(&config, "sort/radix-buckets:mean=6,mean=10", &cpu, &problem, &error),
        &error, PT_INVALID, "twice");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(sizes_are_read_in_every_stated_form),
        TEST(a_size_that_could_mean_two_things_is_refused),
        TEST(times_take_units),
        TEST(any_element_reads_back_from_its_text),
        TEST(every_config_reads_back_from_its_text),
        TEST(a_config_names_its_children_after_a_plus),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
