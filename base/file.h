/* Whole files. A reader never sees half of one: it is written aside and renamed. */
#ifndef PT_FILE_H
#define PT_FILE_H

#include "error.h"

typedef struct pt_bytes {
    const void *data;
    size_t size;
} pt_bytes;

/* The contents, with a NUL after them. A file of more than `limit` bytes is refused. */
char *pt_read_file(const char *path, size_t limit, size_t *size, pt_error *error);

/* Replaces `path` with the parts, joined. A pipe or a device is written directly. */
bool pt_write_file(const char *path, const pt_bytes *parts, size_t count, pt_error *error);

/* Writes all of `part` to a descriptor, or leaves the cause in errno. */
bool pt_write_all(int descriptor, pt_bytes part);

/* Whether pt_write_file could write there now. Changes nothing. */
bool pt_can_write(const char *path, pt_error *error);

/* Whether two names, either of which may be NULL, lead to one file. It need not exist yet. */
bool pt_is_same_file(const char *a, const char *b);

/* Creates the folder and its parents, as far as that is allowed. */
void pt_make_folders(const char *path, unsigned mode);

/* A new, private folder under $TMPDIR. */
char *pt_make_temporary_folder(pt_error *error);

/* With all that is in it. Accepts NULL. */
void pt_remove_folder(const char *path);

#endif
