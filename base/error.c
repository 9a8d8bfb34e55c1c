#include "error.h"

#include "text.h"

#include <stdio.h>
#include <stdlib.h>

bool pt_fail(pt_error *error, pt_status status, const char *format, ...)
{
    if (error->status != PT_OK)
        return false;
    va_list arguments;
    va_start(arguments, format);
    error->status = status;
    error->message = pt_vformat(format, arguments);
    va_end(arguments);
    return false;
}

bool pt_blame(pt_error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *place = pt_vformat(format, arguments);
    va_end(arguments);
    char *whole = place ? pt_format("%s: %s", place, pt_error_text(error)) : NULL;
    if (whole) {
        free(error->message);
        error->message = whole;
    }
    free(place);
    return false;
}

const char *pt_error_text(const pt_error *error)
{
    if (error->message)
        return error->message;
    return error->status == PT_OK ? "" : "out of host memory";
}

void pt_error_clear(pt_error *error)
{
    free(error->message);
    *error = (pt_error){0};
}

void *pt_calloc(pt_error *error, size_t count, size_t size)
{
    return pt_allocated(error, calloc(count ? count : 1, size));
}

void *pt_or_abort(void *pointer)
{
    if (!pointer) {
        fputs("primtune: out of host memory\n", stderr);
        abort();
    }
    return pointer;
}
