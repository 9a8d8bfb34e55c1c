/* Look-up by name in any table whose rows start with a `const char *` name. */
#ifndef PT_NAMES_H
#define PT_NAMES_H

#include "error.h"
#include "text.h"

typedef struct pt_names {
    const char *what; /* "type": for messages */
    const void *rows;
    size_t count, row_size;
} pt_names;

#define PT_NAMES(what, table) ((pt_names){what, table, PT_LENGTH(table), sizeof((table)[0])})

/* The row's index, or -1 and an error that lists the choices. Rows without a name are skipped. */
int pt_find_name(pt_names names, const char *name, pt_error *error);

/* "a, b, c" */
char *pt_list_names(pt_names names);

#endif
