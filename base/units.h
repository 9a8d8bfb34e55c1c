/* Sizes, times and rates as people write and read them. */
#ifndef PT_UNITS_H
#define PT_UNITS_H

#include "error.h"

/* 1000, 2^24, 2^24+1, 2^24-1 or 1e6. */
bool pt_parse_size(const char *text, size_t *size, pt_error *error);

/* 90, 90s, 500ms, 2m or 1h. Above 0. */
bool pt_parse_seconds(const char *text, double *seconds, pt_error *error);

/* 0.5 or 50%. From 0 to 1. */
bool pt_parse_share(const char *text, double *share, pt_error *error);

typedef struct pt_words {
    char text[32];
} pt_words;

pt_words pt_size_words(size_t size);  /* 2^24, where it is a power of two */
pt_words pt_time_words(double ns);    /* 3.52 ms */
pt_words pt_byte_words(size_t bytes); /* 32 MiB */

/* Three figures, or "-" for nothing. */
pt_words pt_figure_words(double value, const char *unit);

#endif
