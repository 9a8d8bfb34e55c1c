#include "picture.h"

#include "escape.h"
#include "results.h"
#include "text.h"
#include "units.h"

#include <stdlib.h>
#include <string.h>

static double brent_bound(const pt_explanation *e)
{
    return (double)e->system->work / (double)e->processors + (double)e->system->depth;
}

static const char *kernel_of(const pt_system *system, const pt_phase *step)
{
    return system->trace->launches[step->launch].kernel;
}

static bool starts_launch(const pt_system *system, const pt_phase *step)
{
    return step == system->steps || step[-1].launch != step->launch;
}

static void print_figures(pt_text *out, const pt_explanation *e)
{
    pt_print(out, "work W = %zu, depth D = %zu; with p = %zu, Brent's bound W/p + D = %.4g steps",
             e->system->work, e->system->depth, e->processors, brent_bound(e));
}

/* ---- Text: a column for each work-item, which shows who sends to it ---- */

/* The work-item that stored what the rule loads, or SIZE_MAX for an input. */
static size_t origin_of(const pt_trace *trace, const pt_rule *rule)
{
    return rule->symbol < trace->size ? SIZE_MAX : trace->events[rule->symbol - trace->size].item;
}

static pt_words cell_of(const pt_system *system, const pt_phase *step, size_t item)
{
    pt_words cell = {"."};
    size_t length = 0;
    for (const pt_rule *rule = step->rules; rule < step->rules + step->count && length < 20;
         rule++) {
        const bool is_load = rule->from == PT_GLOBAL_MEMORY;
        const size_t from = is_load ? origin_of(system->trace, rule) : rule->from;
        if (step->rewrites ? rule->to == item : rule->to == PT_GLOBAL_MEMORY && rule->from == item)
            return step->rewrites ? (pt_words){"+"} : (pt_words){">g"};
        if (rule->to == item && from == SIZE_MAX)
            length +=
                (size_t)sprintf(cell.text + length, "%sx%zu", length ? "," : "", rule->symbol);
        else if (rule->to == item)
            length += (size_t)sprintf(cell.text + length, "%s%s%zu", length ? "," : "",
                                      is_load ? "g" : "<", from);
    }
    return cell;
}

static int widest_cell(const pt_system *system)
{
    size_t width = 3;
    for (size_t i = 0; i < system->step_count * system->items; i++)
        width = pt_max(
            width,
            strlen(cell_of(system, &system->steps[i / system->items], i % system->items).text));
    return (int)width;
}

static void print_row(pt_text *out, const pt_system *system, const pt_phase *step, int width)
{
    pt_print(out, "  %-9s", !step ? "work-item" : step->rewrites ? "combine" : "send");
    for (size_t item = 0;
         item < (step ? system->trace->launches[step->launch].items : system->items); item++) {
        pt_print(out, "%s", item > 0 && item % system->trace->group == 0 ? " |" : "");
        if (step)
            pt_print(out, " %*s", width, cell_of(system, step, item).text);
        else
            pt_print(out, " %*zu", width, item);
    }
    if (step && step->rewrites)
        pt_print(out, "   %zu idle", pt_idle_items(system, step));
    pt_print(out, "\n");
}

char *pt_explain_as_text(const pt_explanation *e)
{
    const pt_system *system = e->system;
    const pt_trace *trace = system->trace;
    pt_text out = {0};
    pt_print(&out, "%s: %s\ntraced on %s, adding 1 to %zu\n\n",
             pt_config_format(&trace->config).text, trace->config.stage[0].variant->summary,
             e->device, trace->size);
    const int width = widest_cell(system);
    print_row(&out, system, NULL, width);
    for (const pt_phase *step = system->steps; step < system->steps + system->step_count; step++) {
        if (starts_launch(system, step))
            pt_print(&out, "%s\n", kernel_of(system, step));
        print_row(&out, system, step, width);
    }
    pt_print(
        &out,
        "\nx3: input 3   <3: from work-item 3   g3: from it, through global memory   >g: stores\n");
    print_figures(&out, e);
    pt_print(&out, "\nthe kernel and its P system both %s %llu\n",
             trace->output_count > 1 ? "end with" : "give",
             (unsigned long long)e->result[trace->output_count - 1]);
    return pt_or_abort(pt_take(&out));
}

/* ---- SVG: time runs down, past a line for each membrane ---- */

enum { LEFT = 130, TOP = 84, ACROSS = 30, DOWN = 30, RIGHT = 70, LEAST_WIDTH = 620 };

static size_t x_of(size_t item)
{
    return LEFT + ACROSS * item + ACROSS / 2;
}

static void draw_step(pt_text *out, const pt_system *system, const pt_phase *step, size_t y)
{
    if (starts_launch(system, step))
        pt_print(out,
                 "<path class=\"launch\" d=\"M8 %zuH%zu\"/><text x=\"8\" y=\"%zu\">%s</text>\n", y,
                 x_of(system->items), y + 14, kernel_of(system, step));
    for (const pt_rule *rule = step->rules; rule < step->rules + step->count; rule++) {
        const size_t x = x_of(rule->to == PT_GLOBAL_MEMORY ? rule->from : rule->to);
        if (rule->from == PT_GLOBAL_MEMORY && origin_of(system->trace, rule) != SIZE_MAX)
            pt_print(out, "<path class=\"relay\" d=\"M%zu %zuL%zu %zu\"/>",
                     x_of(origin_of(system->trace, rule)), y - 14, x, y + 14);
        if (step->rewrites && (rule - step->rules) % 2 == 0)
            pt_print(out,
                     "<circle cx=\"%zu\" cy=\"%zu\" r=\"7\"/><path class=\"plus\" d=\"M%zu "
                     "%zuh8m-4 -4v8\"/>",
                     x, y + 8, x - 4, y + 8);
        else if (!step->rewrites &&
                 (rule->from == PT_GLOBAL_MEMORY || rule->to == PT_GLOBAL_MEMORY))
            pt_print(out, "<path class=\"memory\" d=\"M%zu %zuh10l-5 %dz\"/>", x - 5,
                     y + (rule->to == PT_GLOBAL_MEMORY ? 20 : 12),
                     rule->to == PT_GLOBAL_MEMORY ? -9 : 9);
        else if (!step->rewrites)
            pt_print(out, "<path class=\"edge\" d=\"M%zu %zuL%zu %zu\"/>", x_of(rule->from), y - 8,
                     x, y + DOWN + 8);
    }
    if (step->rewrites)
        pt_print(out, "<text x=\"%zu\" y=\"%zu\">%zu idle</text>", x_of(system->items), y + 12,
                 pt_idle_items(system, step));
    pt_print(out, "\n");
}

static size_t height_of(const pt_phase *step)
{
    return step->rewrites ? 16 : DOWN;
}

char *pt_explain_as_svg(const pt_explanation *e)
{
    const pt_system *system = e->system;
    const size_t group = system->trace->group;
    const size_t width = pt_max(x_of(system->items) + RIGHT, LEAST_WIDTH);
    size_t bottom = TOP;
    for (size_t i = 0; i < system->step_count; i++)
        bottom += height_of(&system->steps[i]);
    pt_text out = {0};
    pt_print(&out,
             "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 %zu %zu\" width=\"%zu\" "
             "font-family=\"sans-serif\" font-size=\"12\">\n"
             "<style>text{fill:#222} circle{fill:#0072b2} .plus{stroke:#fff;stroke-width:1.5} "
             ".edge{stroke:#0072b2;stroke-width:1.5} "
             ".relay{stroke:#d55e00} .memory{fill:#d55e00} .item,.launch{stroke:#bbb} "
             ".launch{stroke-dasharray:3} .group{fill:#f1f4f7;stroke:#bbb}</style>\n"
             "<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/><text x=\"8\" y=\"20\" "
             "font-weight=\"bold\">%s, %zu elements, on ",
             width, bottom + 36, width, pt_config_format(&system->trace->config).text,
             system->trace->size);
    pt_append_xml(&out, e->device);
    pt_print(&out, "</text><text x=\"8\" y=\"40\">");
    print_figures(&out, e);
    pt_print(&out, "</text><text x=\"8\" y=\"%d\">work-item</text>\n", TOP - 10);
    for (size_t item = 0; item < system->items; item++) {
        if (item % group == 0)
            pt_print(
                &out,
                "<rect class=\"group\" x=\"%zu\" y=\"%d\" width=\"%zu\" height=\"%zu\" rx=\"8\"/>",
                x_of(item) - ACROSS / 2 + 2, TOP - 26, group * ACROSS - 4, bottom - TOP + 30);
        pt_print(&out,
                 "<text x=\"%zu\" y=\"%d\" text-anchor=\"middle\">%zu</text><path class=\"item\" "
                 "d=\"M%zu %dV%zu\"/>\n",
                 x_of(item), TOP - 10, item, x_of(item), TOP, bottom);
    }
    for (unsigned rewrites = 0; rewrites < 2; rewrites++) /* edges go underneath */
        for (size_t i = 0, y = TOP; i < system->step_count; y += height_of(&system->steps[i++]))
            if (system->steps[i].rewrites == rewrites)
                draw_step(&out, system, &system->steps[i], y);
    pt_print(&out,
             "<text x=\"8\" y=\"%zu\">\u25bc loads from global memory, \u25b2 stores, a line "
             "sends, a box is a work-group</text></svg>\n",
             bottom + 24);
    return pt_or_abort(pt_take(&out));
}

/* ---- JSON ---- */

static json_t *membrane_to_json(size_t membrane)
{
    return membrane == PT_GLOBAL_MEMORY ? json_string("global")
                                        : json_integer((json_int_t)membrane);
}

static json_t *step_to_json(const pt_system *system, const pt_phase *step)
{
    json_t *rules = json_array();
    for (const pt_rule *rule = step->rules; rule < step->rules + step->count; rule++)
        json_array_append_new(
            rules, json_pack("{s:o, s:o, s:I, s:I, s:b}", "from", membrane_to_json(rule->from),
                             "to", membrane_to_json(rule->to), "symbol", (json_int_t)rule->symbol,
                             "product", (json_int_t)rule->product, "stays", rule->stays));
    return json_pack("{s:s, s:s, s:o*, s:o}", "kind",
                     step->rewrites ? "rewriting" : "communication", "kernel",
                     kernel_of(system, step), "idle",
                     step->rewrites ? json_integer((json_int_t)pt_idle_items(system, step)) : NULL,
                     "rules", rules);
}

char *pt_explain_as_json(const pt_explanation *e)
{
    const pt_system *system = e->system;
    const pt_trace *trace = system->trace;
    json_t *steps = json_array();
    json_t *outputs = json_array();
    for (size_t i = 0; i < system->step_count; i++)
        json_array_append_new(steps, step_to_json(system, &system->steps[i]));
    for (size_t i = 0; i < trace->output_count; i++)
        json_array_append_new(outputs, json_pack("{s:I, s:I, s:I}", "symbol",
                                                 (json_int_t)pt_symbol_of(trace, trace->output[i]),
                                                 "kernel", (json_int_t)trace->result[i], "system",
                                                 (json_int_t)e->result[i]));
    json_t *json =
        json_pack("{s:s, s:I, s:I, s:I, s:I, s:I, s:f, s:o, s:o}", "config",
                  pt_config_format(&trace->config).text, "size", (json_int_t)trace->size, "group",
                  (json_int_t)trace->group, "work", (json_int_t)system->work, "depth",
                  (json_int_t)system->depth, "processors", (json_int_t)e->processors, "brent_bound",
                  brent_bound(e), "outputs", outputs, "steps", steps);
    char *text = pt_write_json(json);
    json_decref(json);
    return text;
}
