/* Appends someone else's text so that it stays text. Control characters become spaces. */
#ifndef PT_ESCAPE_H
#define PT_ESCAPE_H

#include "text.h"

void pt_append_plain(pt_text *out, const char *text);    /* for a terminal */
void pt_append_xml(pt_text *out, const char *text);      /* also HTML and SVG; keeps line breaks */
void pt_append_markdown(pt_text *out, const char *text); /* a code span, fit for a table's cell */
void pt_append_csv(pt_text *out, const char *text);      /* one field, which is no formula */
void pt_append_shell(pt_text *out, const char *text);    /* one word */

void pt_append_c_string(pt_text *out, const char *text);  /* a literal for each line */
void pt_append_c_comment(pt_text *out, const char *text); /* within one line of a comment */

#endif
