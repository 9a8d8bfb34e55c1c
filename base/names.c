#include "names.h"

#include <stdlib.h>
#include <string.h>

static const char *name_at(pt_names names, size_t row)
{
    return *(const char *const *)((const char *)names.rows + row * names.row_size);
}

int pt_find_name(pt_names names, const char *name, pt_error *error)
{
    for (size_t row = 0; row < names.count; row++)
        if (name_at(names, row) && strcmp(name_at(names, row), name) == 0)
            return (int)row;
    char *choices = pt_allocated(error, pt_list_names(names));
    if (choices)
        pt_fail(error, PT_INVALID, "unknown %s '%s'; the choices are: %s", names.what, name,
                *choices ? choices : "none");
    free(choices);
    return -1;
}

char *pt_list_names(pt_names names)
{
    pt_text list = {0};
    for (size_t row = 0; row < names.count; row++)
        if (name_at(names, row))
            pt_print(&list, "%s%s", list.length ? ", " : "", name_at(names, row));
    return pt_take(&list);
}
