#include "chart.h"

#include "escape.h"
#include "units.h"

#include <math.h>

enum { WIDTH = 400, HEIGHT = 250, LEFT = 44, RIGHT = 388, TOP = 22, BOTTOM = 216, MOST_TICKS = 7 };

/* Powers of two across, and of ten upwards. */
typedef struct frame {
    double x_first, x_last, y_first, y_last;
} frame;

static frame frame_of(const pt_line *lines, size_t count)
{
    frame f = {INFINITY, -INFINITY, INFINITY, -INFINITY};
    for (const pt_line *line = lines; line < lines + count; line++) {
        for (const pt_point *p = line->points; p < line->points + line->count; p++) {
            f.x_first = fmin(f.x_first, floor(log2(p->x)));
            f.x_last = fmax(f.x_last, ceil(log2(p->x)));
            f.y_first = fmin(f.y_first, floor(log10(p->y)));
            f.y_last = fmax(f.y_last, log10(p->y) + 0.15);
        }
    }
    f.x_last = fmax(f.x_last, f.x_first + 1);
    f.y_last = fmax(f.y_last, f.y_first + 1);
    return f;
}

static double across(const frame *f, double x)
{
    return LEFT + (RIGHT - LEFT) * (log2(x) - f->x_first) / (f->x_last - f->x_first);
}

static double down(const frame *f, double y)
{
    const double share = (log10(y) - f->y_first) / (f->y_last - f->y_first);
    return BOTTOM - (BOTTOM - TOP) * fmin(fmax(share, 0), 1);
}

static void draw_axes(pt_text *out, const frame *f)
{
    const int x_step = (int)ceil((f->x_last - f->x_first + 1) / (MOST_TICKS + 2));
    for (int power = (int)f->x_first; power <= (int)f->x_last; power += x_step) {
        const double x = across(f, ldexp(1, power));
        pt_print(out,
                 "<path class=grid d='M%.1f %dv4'/><text x=%.1f y=%d text-anchor=middle>2<tspan "
                 "dy=-4 font-size=9>%d</tspan></text>",
                 x, BOTTOM, x, BOTTOM + 18, power);
    }
    const int y_step = (int)ceil((f->y_last - f->y_first) / MOST_TICKS);
    for (int power = (int)f->y_first; power <= (int)floor(f->y_last); power += y_step) {
        const double y = down(f, pow(10, power));
        pt_print(out,
                 "<path class=grid d='M%d %.1fH%d'/><text x=%d y=%.1f text-anchor=end>%g</text>",
                 LEFT, y, RIGHT, LEFT - 5, y + 4, pow(10, power));
    }
    pt_print(out, "<text x=2 y=11>Gelem/s</text><text x=%d y=%d text-anchor=end>elements</text>",
             RIGHT, HEIGHT - 2);
}

static void draw_line(pt_text *out, const frame *f, const pt_line *line)
{
    const pt_point *p = line->points;
    pt_print(out, "<g class=s%u>", line->style % PT_STYLES);
    if (p[0].high > 0) {
        pt_print(out, "<polygon class=band points='");
        for (size_t i = 0; i < 2 * line->count; i++) {
            const pt_point *at = &p[i < line->count ? i : 2 * line->count - 1 - i];
            const double edge = i < line->count ? at->high : at->low;
            pt_print(out, "%.1f,%.1f ", across(f, at->x), down(f, edge > 0 ? edge : at->y));
        }
        pt_print(out, "'/>");
    }
    pt_print(out, "<polyline points='");
    for (size_t i = 0; i < line->count; i++)
        pt_print(out, "%.1f,%.1f ", across(f, p[i].x), down(f, p[i].y));
    pt_print(out, "'/>");
    for (size_t i = 0; i < line->count; i++) {
        pt_print(out, "<circle cx=%.1f cy=%.1f r=%g><title>%.3g Gelem/s at %s: ", across(f, p[i].x),
                 down(f, p[i].y), line->style ? 1.8 : 2.8, p[i].y,
                 pt_size_words((size_t)p[i].x).text);
        pt_append_xml(out, p[i].note ? p[i].note : line->name);
        pt_print(out, "</title></circle>");
    }
    pt_print(out, "</g>");
}

void pt_draw_lines(pt_text *out, const pt_line *lines, size_t line_count, const pt_mark *marks,
                   size_t mark_count)
{
    const frame f = frame_of(lines, line_count);
    pt_print(out,
             "<svg class=chart viewBox='0 0 %d %d' role=img aria-label='Throughput against size'>",
             WIDTH, HEIGHT);
    draw_axes(out, &f);
    for (const pt_mark *mark = marks; mark < marks + mark_count; mark++) {
        const double x = mark->x > 0 ? across(&f, mark->x) : 0;
        if (x >= LEFT + 8 && x <= RIGHT)
            pt_print(out,
                     "<path class=mark d='M%.1f %dV%d'/><text x=%.1f y=%d text-anchor=%s>%s</text>",
                     x, TOP - 6, BOTTOM, x, TOP - 10,
                     x > RIGHT - 20  ? "end"
                     : x < LEFT + 30 ? "start"
                                     : "middle",
                     mark->name);
    }
    for (size_t i = line_count; i-- > 0;)
        if (lines[i].count > 0)
            draw_line(out, &f, &lines[i]);
    pt_print(out, "</svg><p class=legend>");
    for (const pt_line *line = lines; line < lines + line_count; line++) {
        if (line->count == 0)
            continue;
        pt_print(out, "<span><svg viewBox='0 0 26 8' class=s%u><polyline points='0,4 26,4'/></svg>",
                 line->style % PT_STYLES);
        pt_append_xml(out, line->name);
        pt_print(out, "</span> ");
    }
    pt_print(out, "</p>");
}

void pt_draw_bar(pt_text *out, const char *name, double share, unsigned style, const char *figure)
{
    pt_print(out, "<div class=bar><span>");
    pt_append_xml(out, name);
    pt_print(out,
             "</span><svg viewBox='0 0 100 10' preserveAspectRatio=none class=s%u><rect width=%.1f "
             "height=10 /></svg><b>%s</b></div>",
             style % PT_STYLES, 100 * fmin(fmax(share, 0.005), 1), figure);
}

void pt_draw_spark(pt_text *out, const double *values, size_t count)
{
    double most = 0;
    for (size_t i = 0; i < count; i++)
        most = fmax(most, values[i]);
    pt_print(out, "<svg class='spark s0' viewBox='0 0 120 24'><path class=grid d='M0 "
                  "23H120'/><polyline points='");
    for (size_t i = 0; i < count; i++)
        pt_print(out, "%.1f,%.1f ", 2 + 116 * (double)i / (double)(count - 1),
                 23 - 21 * values[i] / most);
    pt_print(out, "'/></svg>");
}
