/* The report's pictures, as inline SVG and HTML. report.css gives them their colours. */
#ifndef PT_CHART_H
#define PT_CHART_H

#include "text.h"

typedef struct pt_point {
    double x, y;
    double low, high; /* of a band about y; 0 for none */
    const char *note;
} pt_point;

typedef struct pt_line {
    const char *name;
    unsigned style;   /* a colour with a dash pattern, so that neither is needed alone */
    pt_point *points; /* by x; all above 0 */
    size_t count;
} pt_line;

typedef struct pt_mark {
    const char *name;
    double x;
} pt_mark;

/* Rate against size on logarithmic axes, with a legend. */
void pt_draw_lines(pt_text *out, const pt_line *lines, size_t line_count, const pt_mark *marks,
                   size_t mark_count);

/* A row of a bar chart. `share` is of the full width. */
void pt_draw_bar(pt_text *out, const char *name, double share, unsigned style, const char *figure);

/* A line the size of a word, from 0 up. */
void pt_draw_spark(pt_text *out, const double *values, size_t count);

enum { PT_STYLES = 7 };

#endif
