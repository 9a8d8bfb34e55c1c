#include "escape.h"

#include <string.h>

/* The length of a control character, or of a code point that XML forbids, in UTF-8. Else 0. */
static size_t control_length(const char *text)
{
    const unsigned char *c = (const unsigned char *)text;
    if (c[0] == 0xc2 && c[1] >= 0x80 && c[1] < 0xa0)
        return 2;
    if (c[0] == 0xef && c[1] == 0xbf && c[2] >= 0xbe)
        return 3;
    return c[0] < ' ' || c[0] == 0x7f;
}

/* Each of `specials` becomes the stand-in at its index. */
static void append(pt_text *out, const char *text, const char *specials,
                   const char *const *stand_ins)
{
    while (*text) {
        const char *special = strchr(specials, *text);
        const size_t control = control_length(text);
        if (special)
            pt_append(out, stand_ins[special - specials], strlen(stand_ins[special - specials]));
        else
            pt_append(out, control ? " " : text, 1);
        text += control ? control : 1;
    }
}

void pt_append_plain(pt_text *out, const char *text)
{
    append(out, text, "", (const char *[]){""});
}

void pt_append_xml(pt_text *out, const char *text)
{
    append(out, text, "&<>\"'\n",
           (const char *[]){"&amp;", "&lt;", "&gt;", "&quot;", "&#39;", "&#10;"});
}

/* Backslashes would not stop a forge from making links and mentions. A code span does. */
void pt_append_markdown(pt_text *out, const char *text)
{
    size_t fence = 1;
    for (const char *tick = text; (tick = strchr(tick, '`')); tick += strspn(tick, "`"))
        fence = strspn(tick, "`") >= fence ? strspn(tick, "`") + 1 : fence;
    for (size_t i = 0; *text && i < fence; i++)
        pt_append(out, "`", 1);
    pt_append(out, " ", fence > 1);
    append(out, text, "|", (const char *[]){"\\|"});
    pt_append(out, " ", fence > 1);
    for (size_t i = 0; *text && i < fence; i++)
        pt_append(out, "`", 1);
}

/* A spreadsheet takes what follows an apostrophe as text. */
void pt_append_csv(pt_text *out, const char *text)
{
    const char *first = text;
    while (*first && (*first == ' ' || control_length(first)))
        first += *first == ' ' ? 1 : control_length(first);
    pt_append(out, "\"'", *first && strchr("=+-@", *first) ? 2 : 1);
    append(out, text, "\"", (const char *[]){"\"\""});
    pt_append(out, "\"", 1);
}

void pt_append_shell(pt_text *out, const char *text)
{
    static const char safe[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789^+-_=,./:%";
    const bool quoted = !*text || text[strspn(text, safe)];
    pt_append(out, "'", quoted);
    append(out, text, "'\n", (const char *[]){"'\\''", "\n"});
    pt_append(out, "'", quoted);
}

/* Question marks could make a trigraph. */
void pt_append_c_string(pt_text *out, const char *text)
{
    pt_append(out, "\"", 1);
    for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
        if (*c == '\n')
            pt_print(out, "\\n%s", c[1] ? "\"\n\"" : "");
        else if (*c < ' ' || *c > '~')
            pt_print(out, "\\%03o", *c);
        else
            pt_print(out, "%s%c",
                     *c == '"' || *c == '\\' ||
                             (*c == '?' && (const char *)c > text && c[-1] == '?')
                         ? "\\"
                         : "",
                     *c);
    }
    pt_append(out, "\"", 1);
}

void pt_append_c_comment(pt_text *out, const char *text)
{
    const size_t start = out->length;
    append(out, text, "?\\", (const char *[]){"? ", "|"});
    for (size_t i = start; !out->failed && i + 1 < out->length; i++)
        if (strncmp(out->data + i, "*/", 2) == 0 || strncmp(out->data + i, "/*", 2) == 0)
            out->data[i + (out->data[i] == '/')] = 'x';
}
