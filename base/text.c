#include "text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char *pt_vformat(const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    // NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): it loses track of va_copy
    const int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    char *text = length < 0 ? NULL : malloc((size_t)length + 1);
    if (text)
        vsnprintf(text, (size_t)length + 1, format, arguments);
    return text;
}

char *pt_format(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = pt_vformat(format, arguments);
    va_end(arguments);
    return text;
}

void pt_append(pt_text *text, const char *data, size_t length)
{
    if (text->length + length >= text->capacity) {
        const size_t capacity = 2 * (text->length + length) + 1;
        char *grown = realloc(text->data, capacity);
        if (!grown) {
            text->failed = true;
            return;
        }
        text->data = grown;
        text->capacity = capacity;
    }
    memcpy(text->data + text->length, data, length);
    text->length += length;
    text->data[text->length] = '\0';
}

void pt_print(pt_text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *piece = pt_vformat(format, arguments);
    va_end(arguments);
    if (piece)
        pt_append(text, piece, strlen(piece));
    else
        text->failed = true;
    free(piece);
}

char *pt_take(pt_text *text)
{
    pt_append(text, "", 0);
    char *data = text->data;
    if (text->failed) {
        free(data);
        data = NULL;
    }
    *text = (pt_text){0};
    return data;
}

size_t pt_byte_order_mark(const char *text, size_t size)
{
    return size >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
}

uint64_t pt_hash(uint64_t hash, const void *data, size_t length)
{
    const unsigned char *bytes = data;
    for (size_t i = 0; i < length; i++)
        hash = (hash ^ bytes[i]) * UINT64_C(0x100000001b3);
    return hash;
}
