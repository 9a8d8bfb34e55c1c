/* What the C tests share. */
#ifndef PT_TESTING_H
#define PT_TESTING_H

#include "error.h"
#include "file.h"
#include "text.h"

#include <ftw.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <cmocka.h>

/* Fails with the error's own message, unless `ok`. */
static inline void assert_worked(bool ok, const pt_error *error)
{
    if (!ok)
        fail_msg("%s", pt_error_text(error));
}

static inline void assert_contains(const char *text, const char *phrase)
{
    if (!strstr(text, phrase))
        fail_msg("\"%s\" lacks \"%s\"", text, phrase);
}

/* Clears the error, too. */
static inline void assert_failed(bool ok, pt_error *error, pt_status status, const char *phrase)
{
    assert_false(ok);
    assert_int_equal(error->status, status);
    assert_contains(pt_error_text(error), phrase);
    pt_error_clear(error);
}

static inline void write_text(const char *path, const char *text)
{
    pt_error error = {0};
    assert_worked(pt_write_file(path, &(pt_bytes){text, strlen(text)}, 1, &error), &error);
}

/* A set-up and a tear-down that give a test an empty working folder. */

static inline int enter_folder(void **state)
{
    char *folder = *state = pt_format("%s/primtune-test-XXXXXX", P_tmpdir);
    return mkdtemp(folder) ? chdir(folder) : -1;
}

static inline int remove_one(const char *path, const struct stat *status, int kind,
                             struct FTW *walk)
{
    return remove(path);
}

static inline int leave_folder(void **state)
{
    const int code = chdir("/") || nftw(*state, remove_one, 8, FTW_DEPTH | FTW_PHYS);
    free(*state);
    return code;
}

#define TEST(name) cmocka_unit_test(name)
#define TEST_IN_FOLDER(name) cmocka_unit_test_setup_teardown(name, enter_folder, leave_folder)

#endif
