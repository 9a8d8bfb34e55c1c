/* The user's arrays: NumPy's .npy, or raw elements in the host's byte order. */
#ifndef PT_ARRAY_H
#define PT_ARRAY_H

#include "npy.h"

typedef struct pt_array_file {
    const char *path;
    pt_npy_header layout;
} pt_array_file;

/* Reads only the header, and checks the file's length against it. A raw file needs `stated`; an
 * .npy file must agree with it, if it is given. */
bool pt_array_open(pt_array_file *file, const char *path, pt_type stated, pt_error *error);

/* As pt_array_open, for flags: bool or any integers, and a raw file is a byte each. */
bool pt_flags_open(pt_array_file *file, const char *path, pt_error *error);

/* Flat, in C order and the host's byte order. */
bool pt_array_read(const pt_array_file *file, void *elements, pt_error *error);

/* One byte each. */
bool pt_flags_read(const pt_array_file *file, uint8_t *flags, pt_error *error);

/* An .npy file if the name ends so, and raw otherwise. */
bool pt_array_write(const char *path, pt_type type, const void *elements, size_t count,
                    pt_error *error);

#endif
