/* What is kept on disk: the program cache, the journal, profiles and arrays. */
#include "testing.h"

#include "array.h"
#include "cache.h"
#include "journal.h"
#include "random.h"
#include "store.h"

#include <glob.h>
#include <sys/stat.h>

static bool is_cached(const char *key)
{
    size_t size = 0;
    unsigned char *binary = pt_cache_load("a/b", key, &size);
    if (binary)
        assert_true(size == 6 && memcmp(binary, "binary", size) == 0);
    free(binary);
    return binary;
}

static void a_cache_entry_that_is_damaged_anywhere_is_a_miss(void **folder)
{
    pt_cache_store("a/b", "key", (const unsigned char *)"binary", 6);
    assert_true(is_cached("key"));
    assert_false(is_cached("another driver"));
    glob_t found;
    assert_true(glob("a/b/*", 0, NULL, &found) == 0 && found.gl_pathc == 1);
    pt_error error = {0};
    size_t size = 0;
    char *entry = pt_read_file(found.gl_pathv[0], 99, &size, &error);
    for (size_t i = 0; i < size; i++) {
        assert_worked(pt_write_file(found.gl_pathv[0], &(pt_bytes){entry, i}, 1, &error), &error);
        assert_false(is_cached("key"));
        entry[i] ^= 1;
        assert_worked(pt_write_file(found.gl_pathv[0], &(pt_bytes){entry, size}, 1, &error),
                      &error);
        assert_false(is_cached("key"));
        entry[i] ^= 1;
    }
    free(entry);
    globfree(&found);
}

static void writing_through_a_link_keeps_the_link_and_the_mode(void **folder)
{
    struct stat status;
    write_text("real", "old");
    assert_true(chmod("real", 0600) == 0 && symlink("real", "link") == 0);
    write_text("link", "newer");
    assert_true(lstat("link", &status) == 0 && S_ISLNK(status.st_mode));
    assert_true(stat("real", &status) == 0 && status.st_size == 5 &&
                (status.st_mode & 0777) == 0600);
}

static void a_journal_outlives_a_torn_last_line(void **folder)
{
    pt_error error = {0};
    pt_journal journal;
    write_text("j", "[\"a\",1]\n[\"b\",2]\n[\"a\",3]\n[\"b\",null]\n[\"c\",");
    assert_worked(pt_journal_open(&journal, strdup("j"), false, &error), &error);
    assert_worked(pt_journal_write(&journal, "d", json_integer(4), &error), &error);
    pt_journal_close(&journal, false);
    assert_worked(pt_journal_open(&journal, strdup("j"), false, &error), &error);
    assert_int_equal(json_integer_value(pt_journal_find(&journal, "a")), 3);
    assert_int_equal(json_integer_value(pt_journal_find(&journal, "d")), 4);
    assert_true(!pt_journal_find(&journal, "b") && !pt_journal_find(&journal, "c"));
    pt_journal_close(&journal, true);
    assert_int_not_equal(access("j", F_OK), 0);
}

/* After any merges, each size has the config that was merged for it last, and only that. */
static void a_merge_takes_only_the_sizes_that_it_covers(void **folder)
{
    enum { SIZES = 40 };
    pt_error error = {0};
    pt_random random = {1, 0};
    json_int_t owner[SIZES] = {0};
    write_text(
        "p.json",
        "{\"format\": \"primtune-profile\", \"version\": 1, \"note\": \"mine\", \"entries\": []}");
    for (json_int_t merge = 1; merge <= 30; merge++) {
        const size_t low = pt_draw(&random) % SIZES;
        const size_t high = low + pt_draw(&random) % (SIZES - low);
        json_t *entry = json_pack("{s:{}, s:s, s:s, s:I, s:I, s:s, s:I}", "device", "primitive",
                                  "pack", "type", "u8", "min_size", (json_int_t)low, "max_size",
                                  (json_int_t)high, "config", "", "merge", merge);
        assert_worked(pt_profile_merge("p.json", entry, &error), &error);
        for (size_t size = low; size <= high; size++)
            owner[size] = merge;
    }
    json_t *profile = pt_profile_read("p.json", &error);
    const json_t *entries = json_object_get(profile, "entries");
    for (size_t i = 0; i < json_array_size(entries); i++) {
        pt_profile_entry entry;
        assert_worked(pt_profile_entry_from_json(&entry, json_array_get(entries, i), &error),
                      &error);
        for (size_t size = entry.min_size; size <= entry.max_size; size++) {
            assert_int_equal(owner[size], json_integer_value(json_object_get(
                                              json_array_get(entries, i), "merge")));
            owner[size] = 0;
        }
    }
    assert_memory_equal(owner, (json_int_t[SIZES]){0}, sizeof owner);
    assert_string_equal(json_string_value(json_object_get(profile, "note")), "mine");
    json_decref(profile);
}

/* Under the sanitizers, this also shows that no header makes the reader overrun. */
static void a_damaged_npy_header_is_refused_or_gives_the_same_bytes(void **folder)
{
    static const uint16_t elements[] = {1, 2, 3, 4, 5, 6};
    pt_error error = {0};
    size_t size = 0;
    assert_worked(pt_array_write("x.npy", PT_U16, elements, 6, 0, &error), &error);
    char *good = pt_read_file("x.npy", 999, &size, &error);
    for (uint64_t trial = 0; trial < 600; trial++) {
        char bytes[PT_NPY_WRITTEN_BYTES + sizeof elements];
        memcpy(bytes, good, sizeof bytes);
        bytes[pt_random_at(2, trial) % 72] = "\0(),:'9 [u\xff"[pt_random_at(3, trial) % 11];
        FILE *file = fopen("y.npy", "wb");
        assert_true(file && fwrite(bytes, sizeof bytes, 1, file) == 1 && fclose(file) == 0);
        pt_array_file array;
        uint16_t read[6] = {0};
        if (pt_array_open(&array, "y.npy", PT_NO_TYPE, &error)) {
            assert_worked(pt_array_read(&array, read, &error), &error);
            assert_memory_equal(read, elements, sizeof elements);
        } else {
            assert_failed(false, &error, PT_INVALID, "y.npy: ");
        }
    }
    free(good);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST_IN_FOLDER(a_cache_entry_that_is_damaged_anywhere_is_a_miss),
        TEST_IN_FOLDER(writing_through_a_link_keeps_the_link_and_the_mode),
        TEST_IN_FOLDER(a_journal_outlives_a_torn_last_line),
        TEST_IN_FOLDER(a_merge_takes_only_the_sizes_that_it_covers),
        TEST_IN_FOLDER(a_damaged_npy_header_is_refused_or_gives_the_same_bytes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
