/* The report's figures of throughput against size. */
#include "report.h"

#include "chart.h"
#include "error.h"
#include "units.h"

#include <stdlib.h>
#include <string.h>

enum { OWN, SERIAL, LIMIT, FIRST_PEER };

typedef struct plot {
    pt_line lines[PT_STYLES];
    size_t count;
} plot;

static void add_point(pt_line *line, const pt_row *row, const json_t *timed)
{
    const double size = (double)row->key[PT_KEY_SIZE];
    if (pt_median_of(timed) >= 1 && (line->count == 0 || line->points[line->count - 1].x < size))
        line->points[line->count++] =
            (pt_point){size, pt_rate(row, pt_median_of(timed)), 0, 0, NULL};
}

static void add_size(plot *p, const pt_row *best)
{
    const json_t *time = json_object_get(best->result, "time_ns");
    const bool has_interval = json_object_get(time, "high");
    add_point(&p->lines[OWN], best, best->result);
    pt_point *own = &p->lines[OWN].points[p->lines[OWN].count - 1];
    own->low = pt_rate(best, pt_number_of(time, has_interval ? "high" : "p90"));
    own->high = pt_rate(best, pt_number_of(time, has_interval ? "low" : "min"));
    own->note = pt_text_of(best->result, "config");
    add_point(&p->lines[SERIAL], best, json_object_get(best->result, "baseline"));
    add_point(&p->lines[LIMIT], best, json_object_get(best->result, "limit"));
    const json_t *peers = json_object_get(best->result, "peers");
    for (size_t i = 0; i < json_array_size(peers); i++) {
        const char *name = pt_text_of(json_array_get(peers, i), "name");
        size_t line = FIRST_PEER;
        while (line < p->count && strcmp(p->lines[line].name, name) != 0)
            line++;
        if (line == p->count && line < PT_STYLES)
            p->lines[p->count++].name = name;
        if (line < p->count)
            add_point(&p->lines[line], best, json_array_get(peers, i));
    }
}

/* The least size from which the device wins at every size measured. */
typedef struct crossing {
    size_t from; /* 0 while it loses */
    bool measured, has_lost;
} crossing;

static void follow(crossing *c, const pt_row *best, double extra_ns)
{
    const double serial_ns = pt_median_of(json_object_get(best->result, "baseline"));
    if (serial_ns <= 0)
        return;
    const bool wins = best->ns + extra_ns < serial_ns;
    c->measured = true;
    c->has_lost |= !wins;
    c->from = !wins ? 0 : c->from ? c->from : best->key[PT_KEY_SIZE];
}

static void write_crossing(pt_text *out, const char *lead, crossing c)
{
    if (c.measured && c.from && c.has_lost)
        pt_print(out, "%s <b>from %s</b>", lead, pt_size_words(c.from).text);
    else if (c.measured)
        pt_print(out, "%s <b>%s</b>", lead,
                 c.from ? "at every size" : "not yet at the largest size");
}

static void draw(pt_text *out, pt_rows input, size_t sizes)
{
    plot p = {{{.name = "primtune"}, {.name = "serial"}, {.name = "limit"}}, FIRST_PEER};
    pt_point *points = pt_or_abort(calloc(PT_STYLES * sizes, sizeof *points));
    for (unsigned i = 0; i < PT_STYLES; i++) {
        p.lines[i].style = i;
        p.lines[i].points = points + i * sizes;
    }
    crossing resident = {0};
    crossing moved = {0};
    pt_row best = *input.begin;
    PT_EACH_GROUP (size, input, PT_KEY_SIZE) {
        best = pt_fastest(size);
        const json_t *transfer = json_object_get(best.result, "transfer_ns");
        add_size(&p, &best);
        follow(&resident, &best, 0);
        if (transfer)
            follow(&moved, &best,
                   pt_number_of(transfer, "to_device") + pt_number_of(transfer, "to_host"));
    }
    const double bytes = pt_number_of(best.result, "bytes");
    const double per_byte = bytes > 0 ? (double)best.key[PT_KEY_SIZE] / bytes : 0;
    const pt_mark marks[] = {
        {"L1", per_byte * pt_number_of(best.device, "l1_bytes")},
        {"L2", per_byte * pt_number_of(best.device, "l2_bytes")},
        {"last cache", per_byte * pt_number_of(best.device, "last_cache_bytes")}};
    pt_draw_lines(out, p.lines, p.count, marks, PT_LENGTH(marks));
    pt_print(out, "<p>");
    write_crossing(out, "Beats serial:", resident);
    write_crossing(out, ". With transfers:", moved);
    pt_print(out, "</p>");
    free(points);
}

void pt_figures_of_sizes(pt_gallery *gallery, const pt_study *study)
{
    PT_EACH_GROUP (input, study->latest, PT_KEY_INPUT) {
        PT_EACH_GROUP (device, input, PT_KEY_DEVICE) {
            const size_t sizes = pt_count_groups(device, PT_KEY_SIZE);
            if (sizes > 1 &&
                pt_open_figure(gallery, device.begin->input_name, 0, device.begin->device_name)) {
                draw(&gallery->text, device, sizes);
                pt_close_figure(gallery);
            }
        }
    }
}
