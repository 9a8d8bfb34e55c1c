#include "join.h"

#include "text.h"

#include <stdlib.h>
#include <string.h>

typedef struct token {
    const char *start;
    size_t length;
} token;

static const char name_characters[] =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";

/* A word, a comment, a literal, a continued line's end, "->" or a single character. */
static token token_at(const char *at)
{
    size_t length = strspn(at, name_characters);
    if (strncmp(at, "/*", 2) == 0) {
        const char *end = strstr(at + 2, "*/");
        length = end ? (size_t)(end + 2 - at) : strlen(at);
    } else if (strncmp(at, "//", 2) == 0) {
        length = strcspn(at, "\n");
    } else if (*at == '"' || *at == '\'') {
        for (length = 1; at[length] && at[length] != *at; length++)
            length += at[length] == '\\' && at[length + 1];
        length += at[length] != '\0';
    } else if (strncmp(at, "->", 2) == 0 || strncmp(at, "\\\n", 2) == 0) {
        length = 2;
    }
    return (token){at, length || !*at ? length : 1};
}

static token after(token t)
{
    return token_at(t.start + t.length);
}

static bool is(token t, const char *text)
{
    return strlen(text) == t.length && strncmp(t.start, text, t.length) == 0;
}

static bool is_one_of(token t, const char *characters)
{
    return t.length == 1 && strchr(characters, *t.start);
}

static bool is_name(token t)
{
    return t.length && strchr(name_characters, *t.start) && !(*t.start >= '0' && *t.start <= '9');
}

static bool is_blank(token t)
{
    return is_one_of(t, " \n") || (t.length > 1 && (*t.start == '/' || *t.start == '\\'));
}

static token next_word(token t)
{
    for (t = after(t); is_blank(t);)
        t = after(t);
    return t;
}

/* Names are kept as " a b c ". */
static bool is_listed(const pt_text *names, token t)
{
    for (const char *at = names->data; at && at[1]; at = strchr(at + 1, ' '))
        if (strncmp(at + 1, t.start, t.length) == 0 && at[t.length + 1] == ' ')
            return true;
    return false;
}

static void list(pt_text *names, token t)
{
    pt_print(names, "%.*s ", (int)t.length, t.start);
}

/* Lists the name that the directive at `t` defines, if any, and returns the directive's end. */
static token read_directive(pt_text *names, token t)
{
    if (is(next_word(t), "define"))
        list(names, next_word(next_word(t)));
    while (t.length && !is(t, "\n"))
        t = after(t);
    return t;
}

static void find_names(pt_text *names, const char *unit)
{
    int depth = 0;
    bool in_enum = false;
    bool in_initializer = false;
    token previous = {"", 0};
    for (token t = token_at(unit); t.length; t = after(t)) {
        if (is(t, "#"))
            t = read_directive(names, t);
        if (is_blank(t))
            continue;
        const bool is_declared = depth == 0 && !in_initializer &&
                                 (is_name(previous) || is_one_of(previous, "*})")) &&
                                 is_one_of(next_word(t), "([=;{");
        const bool is_enumerator = depth == 1 && in_enum && is_one_of(previous, "{,");
        const bool is_kept = is(t, "struct") || is(t, "union") || is(t, "enum") ||
                             *t.start == '_' || strncmp(t.start, "pt_", 3) == 0;
        if (is_name(t) && !is_kept && (is_declared || is_enumerator))
            list(names, t);
        depth += is_one_of(t, "{([") - is_one_of(t, "})]");
        if (depth == 0) {
            in_enum = is(t, "enum") || (in_enum && is_name(t));
            in_initializer = is(t, "=") || (in_initializer && !is(t, ";"));
        }
        previous = t;
    }
}

char *pt_prefix_names(const char *unit, const char *prefix, pt_error *error)
{
    pt_text names = {0};
    pt_print(&names, " ");
    find_names(&names, unit);
    pt_text out = {.failed = names.failed};
    token previous = {"", 0};
    for (token t = token_at(unit); t.length; t = after(t)) {
        if (is_name(t) && !is(previous, ".") && !is(previous, "->") && !names.failed &&
            is_listed(&names, t))
            pt_print(&out, "%s", prefix);
        pt_append(&out, t.start, t.length);
        if (!is_blank(t))
            previous = t;
    }
    free(names.data);
    return pt_allocated(error, pt_take(&out));
}
