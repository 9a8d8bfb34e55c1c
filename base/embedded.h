/* Text files that the build puts into the program: see cmake/embed.cmake. */
#ifndef PT_EMBEDDED_H
#define PT_EMBEDDED_H

/* A table of these ends with an empty one. */
typedef struct pt_source {
    const char *name;
    const char *text;
} pt_source;

#endif
