/* The user's arrays: NumPy's .npy, or raw elements in the host's byte order. */
#ifndef PT_ARRAY_H
#define PT_ARRAY_H

#include "npy.h"

typedef struct pt_array_file {
    const char *path;
    pt_npy_header layout;
    size_t skipped; /* elements before those that `layout` counts: see pt_array_narrow */
} pt_array_file;

/* Reads only the header, and checks the file's length against it. A raw file needs `stated`; an
 * .npy file must agree with it, if it is given. */
bool pt_array_open(pt_array_file *file, const char *path, pt_type stated, pt_error *error);

/* As pt_array_open, for flags and offsets: bool or any integers, and a raw file holds `raw_type`.
 */
bool pt_integers_open(pt_array_file *file, const char *path, pt_type raw_type, pt_error *error);

/* As pt_array_open, for numbers of any type. A text is its bytes, whatever it starts with. */
bool pt_numbers_open(pt_array_file *file, const char *path, pt_type raw_type, bool is_text,
                     pt_error *error);

/* Converts them. A whole number must fit, but a 64-bit one may have either sign. */
bool pt_numbers_read(const pt_array_file *file, pt_type type, void *numbers, pt_error *error);

/* From now on, only `count` elements are read, from `first` on. */
void pt_array_narrow(pt_array_file *file, size_t first, size_t count);

/* Flat, in C order and the host's byte order. */
bool pt_array_read(const pt_array_file *file, void *elements, pt_error *error);

/* As flags if `size` is 1, and as 64-bit numbers if it is 8. */
bool pt_integers_read(const pt_array_file *file, size_t size, void *integers, pt_error *error);

/* An .npy file if the name ends so, and raw otherwise. With `columns`, each element is a row. */
bool pt_array_write(const char *path, pt_type type, const void *elements, size_t count,
                    size_t columns, pt_error *error);

#endif
