#include "amalgam.h"

#include "join.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char directive[] = "#include \"";

static const char *next_line(const char *line)
{
    line += strcspn(line, "\n");
    return line + (*line == '\n');
}

static const pt_source *find(const pt_source *table, const char *name, size_t length)
{
    while (table->name &&
           (strlen(table->name) != length || strncmp(table->name, name, length) != 0))
        table++;
    return table->name ? table : NULL;
}

static bool has(const pt_closure *closure, const pt_source *file)
{
    for (size_t i = 0; i < closure->count; i++)
        if (closure->files[i] == file)
            return true;
    return false;
}

/* Includes form no cycle. */
// NOLINTNEXTLINE(misc-no-recursion)
static void add_with_includes(pt_closure *closure, const pt_source *table, const pt_source *file)
{
    if (!file || has(closure, file))
        return;
    for (const char *line = file->text; *line; line = next_line(line)) {
        const char *name = line + strlen(directive);
        if (strncmp(line, directive, strlen(directive)) == 0)
            add_with_includes(closure, table, find(table, name, strcspn(name, "\"")));
    }
    pt_or_abort(closure->count < PT_MOST_FILES ? closure : NULL);
    closure->files[closure->count++] = file;
}

static bool ends_with(const pt_source *file, const char *ending)
{
    return strcmp(strrchr(file->name, '.'), ending) == 0;
}

void pt_closure_add(pt_closure *closure, const pt_source *table, const char *name)
{
    size_t next = closure->count;
    add_with_includes(closure, table, find(table, name, strlen(name)));
    for (; next < closure->count; next++) {
        const pt_source *file = closure->files[next];
        char *twin = pt_or_abort(pt_format("%.*sc", (int)strlen(file->name) - 1, file->name));
        if (ends_with(file, ".h"))
            add_with_includes(closure, table, find(table, twin, strlen(twin)));
        free(twin);
    }
}

void pt_amalgamate(pt_text *out, const pt_closure *closure, size_t first)
{
    for (size_t i = first; i < closure->count; i++) {
        const pt_source *file = closure->files[i];
        pt_text unit = {0};
        for (const char *line = file->text; *line; line = next_line(line))
            if (strncmp(line, directive, strlen(directive)) != 0)
                pt_append(&unit, line, (size_t)(next_line(line) - line));
        char prefix[16];
        pt_error error = {0};
        snprintf(prefix, sizeof prefix, "u%zu_", i % PT_MOST_FILES);
        char *text = pt_or_abort(pt_take(&unit));
        char *renamed =
            ends_with(file, ".c") ? pt_or_abort(pt_prefix_names(text, prefix, &error)) : NULL;
        pt_print(out, "\n/* ======== %s ======== */\n\n%s", file->name, renamed ? renamed : text);
        free(renamed);
        free(text);
    }
}

char *pt_rebrand(char *text, const char *prefix)
{
    pt_text out = {0};
    for (const char *c = pt_or_abort(text); *c; c++) {
        const bool starts_name = c == text || !(isalnum((unsigned char)c[-1]) || c[-1] == '_');
        if (!starts_name || (strncmp(c, "pt_", 3) != 0 && strncmp(c, "PT_", 3) != 0)) {
            pt_append(&out, c, 1);
            continue;
        }
        for (const char *letter = prefix; *letter; letter++)
            pt_print(&out, "%c", *c == 'P' ? toupper(*letter) : *letter);
        c++;
    }
    free(text);
    return pt_or_abort(pt_take(&out));
}
