/* The report's figures that set one thing against another: devices, variants, parameters and runs.
 */
#include "report.h"

#include "chart.h"
#include "escape.h"
#include "units.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* ---- Rankings ---- */

static int by_rate(const void *a, const void *b)
{
    const pt_row *x = a;
    const pt_row *y = b;
    return pt_compare_doubles(&(double){pt_rate(y, y->ns)}, &(double){pt_rate(x, x->ns)});
}

/* The fastest row of the size that is nearest to `size`. */
static pt_row fastest_near(pt_rows rows, size_t size)
{
    pt_rows nearest = {NULL, NULL};
    PT_EACH_GROUP (group, rows, PT_KEY_SIZE)
        if (!nearest.begin ||
            (double)group.begin->key[PT_KEY_SIZE] * (double)nearest.begin->key[PT_KEY_SIZE] <=
                (double)size * (double)size)
            nearest = group;
    return pt_fastest(nearest.begin ? nearest : rows);
}

/* A bar for each device or variant. One that was not measured at that size says what stands for it.
 */
static void rank(pt_gallery *gallery, pt_rows rows, pt_key key, size_t size)
{
    const bool of_devices = key == PT_KEY_DEVICE;
    if (!pt_open_figure(gallery, rows.begin->input_name, size,
                        of_devices ? "" : rows.begin->device_name))
        return;
    pt_row *bests = pt_or_abort(calloc((size_t)(rows.end - rows.begin), sizeof *bests));
    size_t count = 0;
    PT_EACH_GROUP (group, rows, key)
        bests[count++] = fastest_near(group, size);
    qsort(bests, count, sizeof *bests, by_rate);
    for (const pt_row *best = bests; best < bests + count; best++) {
        const char *config = pt_text_of(best->result, "config");
        const bool is_off = best->key[PT_KEY_SIZE] != size;
        char *name =
            pt_or_abort(pt_format("%.*s%s%s", of_devices ? INT_MAX : pt_variant_length(config),
                                  of_devices ? best->device_name : config, is_off ? ", at " : "",
                                  is_off ? pt_size_words(best->key[PT_KEY_SIZE]).text : ""));
        pt_draw_bar(&gallery->text, name, pt_rate(best, best->ns) / pt_rate(bests, bests->ns),
                    (unsigned)best->key[PT_KEY_DEVICE],
                    pt_figure_words(pt_rate(best, best->ns), "").text);
        free(name);
    }
    free(bests);
    pt_close_figure(gallery);
}

/* The largest size that the most devices share. */
static pt_rows shared_size(pt_rows input)
{
    pt_rows rows = {input.begin, input.begin};
    for (size_t least = pt_count_groups(input, PT_KEY_DEVICE); least > 0 && rows.begin == rows.end;
         least--)
        rows = pt_largest_with(input, PT_KEY_DEVICE, least);
    return rows;
}

void pt_figures_of_devices(pt_gallery *gallery, const pt_study *study)
{
    PT_EACH_GROUP (input, study->latest, PT_KEY_INPUT)
        if (pt_count_groups(input, PT_KEY_DEVICE) > 1)
            rank(gallery, input, PT_KEY_DEVICE, shared_size(input).begin->key[PT_KEY_SIZE]);
}

void pt_figures_of_variants(pt_gallery *gallery, const pt_study *study)
{
    PT_EACH_GROUP (input, study->latest, PT_KEY_INPUT) {
        PT_EACH_GROUP (device, input, PT_KEY_DEVICE) {
            const pt_rows rows = pt_largest_with(device, PT_KEY_VARIANT, 2);
            if (rows.begin != rows.end)
                rank(gallery, rows, PT_KEY_VARIANT, rows.begin->key[PT_KEY_SIZE]);
        }
    }
}

/* ---- Parameters ---- */

typedef struct tally {
    json_t *least; /* for each parameter, the least time of each value, under its digits */
    double ns;
} tally;

static void note_value(void *context, const char *name, json_int_t value)
{
    const tally *t = context;
    char digits[24];
    snprintf(digits, sizeof digits, "%lld", (long long)value);
    if (!json_object_get(t->least, name))
        json_object_set_new(t->least, name, json_object());
    json_t *times = json_object_get(t->least, name);
    if (!json_object_get(times, digits) || t->ns < pt_number_of(times, digits))
        json_object_set_new(times, digits, json_real(t->ns));
}

static void draw_parameter(pt_text *out, const char *name, json_t *times, double best_ns,
                           double worst_ns, unsigned style)
{
    double(*pairs)[2] = pt_or_abort(calloc(json_object_size(times), sizeof *pairs));
    size_t count = 0;
    const char *digits = NULL;
    json_t *time = NULL;
    json_object_foreach (times, digits, time) {
        pairs[count][0] = strtod(digits, NULL);
        pairs[count++][1] = json_number_value(time);
    }
    qsort(pairs, count, sizeof *pairs, pt_compare_doubles);
    pt_print(out, "<h4>");
    pt_append_xml(out, name);
    pt_print(out, "</h4>");
    for (size_t i = 0; i < count; i++) {
        char value[32];
        snprintf(value, sizeof value, "%.0f", pairs[i][0]);
        pt_draw_bar(out, value, pairs[i][1] / worst_ns, style,
                    pt_figure_words(pairs[i][1] / best_ns, "\u00d7").text);
    }
    free(pairs);
}

static void draw_parameters(pt_gallery *gallery, pt_rows rows)
{
    const pt_row best = pt_fastest(rows);
    const char *config = pt_text_of(best.result, "config");
    char *subtitle =
        pt_or_abort(pt_format("%.*s on %s", pt_variant_length(config), config, best.device_name));
    if (pt_open_figure(gallery, best.input_name, best.key[PT_KEY_SIZE], subtitle)) {
        tally t = {json_object(), 0};
        double worst_ns = 0;
        for (const pt_row *row = rows.begin; row < rows.end; row++) {
            t.ns = row->ns;
            worst_ns = fmax(worst_ns, row->ns);
            pt_visit_parameters(pt_text_of(row->result, "config"), note_value, &t);
        }
        const char *name = NULL;
        json_t *times = NULL;
        json_object_foreach (t.least, name, times)
            if (json_object_size(times) > 1)
                draw_parameter(&gallery->text, name, times, best.ns, worst_ns,
                               (unsigned)best.key[PT_KEY_DEVICE]);
        json_decref(t.least);
        pt_close_figure(gallery);
    }
    free(subtitle);
}

void pt_figures_of_parameters(pt_gallery *gallery, const pt_study *study)
{
    PT_EACH_GROUP (input, study->latest, PT_KEY_INPUT) {
        PT_EACH_GROUP (device, input, PT_KEY_DEVICE) {
            PT_EACH_GROUP (variant, device, PT_KEY_VARIANT) {
                const pt_rows rows = pt_largest_with(variant, PT_KEY_CONFIG, 2);
                if (rows.begin != rows.end)
                    draw_parameters(gallery, rows);
            }
        }
    }
}

/* ---- Portability ---- */

/* Writes the matrix, and returns how many of its cells off the diagonal were measured. */
static size_t write_matrix(pt_text *out, pt_rows rows, const pt_row *bests, size_t count)
{
    size_t measured = 0;
    pt_print(out, "<div class=scroll><table><tr><th>Best config of");
    for (const pt_row *on = bests; on < bests + count; on++)
        pt_print(out, "<th class=n>on %zu", on->key[PT_KEY_DEVICE] + 1);
    for (const pt_row *of = bests; of < bests + count; of++) {
        pt_print(out, "<tr><td><small>");
        pt_append_xml(out, of->device_name);
        pt_print(out, "</small>");
        const pt_row *on = bests;
        PT_EACH_GROUP (device, rows, PT_KEY_DEVICE) {
            double ratio = 0;
            for (const pt_row *row = device.begin; row < device.end; row++)
                ratio =
                    row->key[PT_KEY_CONFIG] == of->key[PT_KEY_CONFIG] ? row->ns / on->ns : ratio;
            measured += ratio > 0 && on != of;
            pt_print(out, "<td class=n>%s",
                     on++ == of ? "" : pt_figure_words(ratio, "\u00d7").text);
        }
    }
    pt_print(out, "</table></div>");
    return measured;
}

void pt_figures_of_portability(pt_gallery *gallery, const pt_study *study)
{
    PT_EACH_GROUP (input, study->latest, PT_KEY_INPUT) {
        const pt_rows rows = shared_size(input);
        pt_row *bests = pt_or_abort(calloc((size_t)(rows.end - rows.begin) + 1, sizeof *bests));
        size_t count = 0;
        PT_EACH_GROUP (device, rows, PT_KEY_DEVICE)
            bests[count++] = pt_fastest(device);
        pt_text matrix = {0};
        if (write_matrix(&matrix, rows, bests, count) > 0 &&
            pt_open_figure(gallery, bests->input_name, bests->key[PT_KEY_SIZE], "")) {
            pt_append(&gallery->text, matrix.data, matrix.length);
            pt_close_figure(gallery);
        }
        free(matrix.data);
        free(bests);
    }
}

/* ---- History ---- */

static void write_history_row(pt_text *out, pt_rows rows)
{
    double *times = pt_or_abort(calloc((size_t)(rows.end - rows.begin), sizeof *times));
    size_t count = 0;
    PT_EACH_GROUP (run, rows, PT_KEY_RUN)
        times[count++] = pt_fastest(run).ns;
    if (count > 1) {
        pt_print(out, "<tr><td>%s ", pt_size_words(rows.begin->key[PT_KEY_SIZE]).text);
        pt_append_xml(out, pt_text_of(rows.begin->result, "selector"));
        pt_print(out, "<td>");
        pt_draw_spark(out, times, count);
        pt_print(out, "<td class=n>%s<td class=n>%s", pt_time_words(times[count - 1]).text,
                 pt_figure_words(times[count - 1] / times[0], "\u00d7").text);
    }
    free(times);
}

void pt_figures_of_history(pt_gallery *gallery, const pt_study *study)
{
    PT_EACH_GROUP (device, study->all, PT_KEY_DEVICE) {
        PT_EACH_GROUP (input, device, PT_KEY_INPUT) {
            pt_text table = {0};
            PT_EACH_GROUP (size, input, PT_KEY_SIZE)
                PT_EACH_GROUP (selector, size, PT_KEY_SELECTOR)
                    write_history_row(&table, selector);
            if (table.data &&
                pt_open_figure(gallery, input.begin->input_name, 0, input.begin->device_name)) {
                pt_print(&gallery->text, "<div class=scroll><table>%s</table></div>", table.data);
                pt_close_figure(gallery);
            }
            free(table.data);
        }
    }
}
