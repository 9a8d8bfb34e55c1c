/* A system, for people and for programs. The caller frees each text. */
#ifndef PT_PICTURE_H
#define PT_PICTURE_H

#include "membranes.h"

typedef struct pt_explanation {
    const pt_system *system;
    const uint64_t *result; /* the system's */
    const char *device;
    size_t processors; /* p in Brent's bound */
} pt_explanation;

char *pt_explain_as_text(const pt_explanation *e);
char *pt_explain_as_svg(const pt_explanation *e);
char *pt_explain_as_json(const pt_explanation *e);

#endif
