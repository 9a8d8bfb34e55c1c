/* The header of NumPy's .npy format, versions 1 to 3. */
#ifndef PT_NPY_H
#define PT_NPY_H

#include "problem.h"

#include <stdio.h>

#define PT_NPY_MAGIC "\x93NUMPY"
enum { PT_NPY_MOST_AXES = 64, PT_NPY_WRITTEN_BYTES = 128 };

typedef struct pt_npy_header {
    pt_type type; /* bool is u8 */
    bool swapped; /* its byte order is not the host's */
    bool fortran_order;
    unsigned axes;
    size_t shape[PT_NPY_MOST_AXES];
    size_t count;
    size_t data_offset;
} pt_npy_header;

/* `file` stands just past the magic. */
bool pt_npy_read_header(FILE *file, pt_npy_header *header, pt_error *error);

/* The header of a flat array or, unless `columns` is 0, of one with `count` rows. */
void pt_npy_make_header(char header[PT_NPY_WRITTEN_BYTES], pt_type type, size_t count,
                        size_t columns);

#endif
