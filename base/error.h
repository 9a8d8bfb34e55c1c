/* The error convention of the whole tree: a function that can fail takes a pt_error and returns
 * false or NULL. The first failure sticks, and the caller clears it. */
#ifndef PT_ERROR_H
#define PT_ERROR_H

#include "primtune_types.h"

#include <stdbool.h>
#include <stddef.h>

typedef struct pt_error {
    pt_status status;
    char *message;
} pt_error;

/* Records a failure, unless one is there already. Returns false. */
bool pt_fail(pt_error *error, pt_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Puts "<place>: " in front of the message. Returns false. */
bool pt_blame(pt_error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));

const char *pt_error_text(const pt_error *error);
void pt_error_clear(pt_error *error);

/* Returns `pointer`, and records that memory ran out if it is NULL. */
static inline void *pt_allocated(pt_error *error, void *pointer)
{
    if (!pointer && error->status == PT_OK)
        error->status = PT_NO_MEMORY;
    return pointer;
}

/* Zeroed memory for `count` objects, which may be none. */
void *pt_calloc(pt_error *error, size_t count, size_t size);

/* For programs, never the library: returns `pointer`, or ends the process if it is NULL. */
void *pt_or_abort(void *pointer) __attribute__((returns_nonnull));

#endif
