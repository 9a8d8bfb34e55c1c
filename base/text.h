/* Strings. Every `char *` that is returned is the caller's to free, and NULL without memory. */
#ifndef PT_TEXT_H
#define PT_TEXT_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define PT_LENGTH(array) (sizeof(array) / sizeof((array)[0]))

char *pt_format(const char *format, ...) __attribute__((format(printf, 1, 2)));
char *pt_vformat(const char *format, va_list arguments) __attribute__((format(printf, 1, 0)));

/* A growing string. Starts zeroed; a failed allocation shows when it is taken. */
typedef struct pt_text {
    char *data;
    size_t length, capacity;
    bool failed;
} pt_text;

void pt_append(pt_text *text, const char *data, size_t length);
void pt_print(pt_text *text, const char *format, ...) __attribute__((format(printf, 2, 3)));
char *pt_take(pt_text *text);

/* The length of the mark that Windows editors put in front of UTF-8, or 0. */
size_t pt_byte_order_mark(const char *text, size_t size);

/* FNV-1a, chained: start from PT_HASH_SEED. */
#define PT_HASH_SEED UINT64_C(0xcbf29ce484222325)
uint64_t pt_hash(uint64_t hash, const void *data, size_t length);

#endif
