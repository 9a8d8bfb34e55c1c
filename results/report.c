/* The page, and its tables: the answer, the failures and the runs. */
#include "report.h"

#include "embedded.h"
#include "escape.h"
#include "units.h"

#include <stdlib.h>
#include <string.h>

extern const pt_source pt_report_styles[];

enum { SHOWN_FIGURES = 12, MOST_FIGURES = 240, SHOWN_FAILURES = 12, MOST_FAILURES = 1000 };

bool pt_open_figure(pt_gallery *gallery, const char *title, size_t size, const char *subtitle)
{
    pt_text *out = &gallery->text;
    if (gallery->count++ >= MOST_FIGURES)
        return false;
    if (gallery->count == SHOWN_FIGURES + 1)
        pt_print(out, "</div><details><summary>More figures</summary><div class=figures>");
    pt_print(out, "<figure><figcaption>");
    pt_append_xml(out, title);
    pt_print(out, " %s<small>", size ? pt_size_words(size).text : "");
    pt_append_xml(out, subtitle);
    pt_print(out, "</small></figcaption>");
    return true;
}

void pt_close_figure(pt_gallery *gallery)
{
    pt_print(&gallery->text, "</figure>\n");
}

static void cell(pt_text *out, const char *before, const char *text, const char *after)
{
    pt_print(out, "%s", before);
    pt_append_xml(out, text);
    pt_print(out, "%s", after);
}

/* ---- The answer ---- */

/* The input that was measured first stands for its primitive, at its largest size. */
static void write_answer_row(pt_text *out, pt_rows primitive)
{
    const pt_row best =
        pt_fastest(pt_largest_with(pt_first_group(primitive, PT_KEY_INPUT), PT_KEY_CONFIG, 1));
    const json_t *result = best.result;
    cell(out, "<tr><td>", best.input_name, " ");
    pt_print(out, "%s<td class=n><b>%s</b><td class=n>%s<td class=n>%s<td class=n>%s",
             pt_size_words(best.key[PT_KEY_SIZE]).text,
             pt_figure_words(pt_rate(&best, best.ns), "").text,
             pt_figure_words(pt_number_of(result, "bytes") / best.ns, "").text,
             pt_figure_words(pt_number_of(result, "speedup"), "\u00d7").text,
             pt_figure_words(100 * pt_number_of(result, "limit_fraction"), "%").text);
    pt_print(out, "<td><code>");
    char *config = pt_or_abort(strdup(pt_text_of(result, "config")));
    char *rest = NULL;
    for (char *part = strtok_r(config, ",", &rest); part; part = strtok_r(NULL, ",", &rest))
        cell(out, part == config ? "" : ",<wbr>", part, "");
    free(config);
    pt_print(out, "</code>\n");
}

static void write_answer(pt_text *out, const pt_study *study)
{
    if (study->latest.begin == study->latest.end)
        pt_print(out, "<p>These runs hold no times.</p>");
    PT_EACH_GROUP (device, study->latest, PT_KEY_DEVICE) {
        pt_first_group(device, PT_KEY_RUN);
        const pt_row newest = device.end[-1];
        cell(out, "<h3>", newest.device_name, " <small>");
        cell(out, "", pt_text_of(newest.device, "platform"), ", ");
        cell(out, "", pt_text_of(newest.device, "driver"), "</small></h3>");
        pt_print(out, "<table class=answer><tr><th>Case<th class=n>Gelem/s<th class=n>GB/s<th "
                      "class=n>Serial<th class=n>Limit<th>Best config\n");
        PT_EACH_GROUP (primitive, device, PT_KEY_PRIMITIVE)
            write_answer_row(out, primitive);
        pt_print(out, "</table>\n");
    }
}

/* ---- Failures ---- */

static void write_failure(pt_text *out, const json_t *run, const json_t *result)
{
    char *name = pt_result_name(result, PT_NAME_CASE);
    const char *stress = pt_verdict_of(result) == PT_WAS_REFUSED ? "span" : "b";
    pt_print(out, "<tr><td><%s>%s</%s>", stress, pt_verdict_names[pt_verdict_of(result)], stress);
    cell(out, "<td>", name, "<br><small>");
    cell(out, "", pt_text_of(pt_device_of(run, result), "name"), ", in ");
    cell(out, "", pt_text_of(run, "file"), "</small>");
    cell(out, "<td><pre>", pt_reason_of(result), "</pre>");
    cell(out, "<small><code>", pt_text_of(result, "config"), "</code></small>\n");
    free(name);
}

/* Failures come before refusals. */
static void write_failures(pt_text *out, const pt_study *study)
{
    const size_t runs = json_array_size(study->runs);
    size_t count = 0;
    for (size_t step = 0; runs > 0 && step < 2 * runs; step++) {
        const json_t *run = json_array_get(study->runs, step % runs);
        const json_t *results = json_object_get(run, "results");
        for (size_t i = 0; i < json_array_size(results); i++) {
            const pt_verdict verdict = pt_verdict_of(json_array_get(results, i));
            if (verdict == PT_PASSED || (verdict == PT_WAS_REFUSED) != (step >= runs) ||
                count++ >= MOST_FAILURES)
                continue;
            if (count == SHOWN_FAILURES + 1)
                pt_print(out, "</table><details><summary>More cases</summary>");
            if (count == 1 || count == SHOWN_FAILURES + 1)
                pt_print(out, "<table><tr><th>Status<th>Case<th>Reason\n");
            write_failure(out, run, json_array_get(results, i));
        }
    }
    if (count > 0)
        pt_print(out, "</table>%s", count > SHOWN_FAILURES ? "</details>" : "");
    if (count > MOST_FAILURES)
        pt_print(out, "<p>%zu more are left out. <code>primtune convert</code> lists them all.</p>",
                 count - MOST_FAILURES);
}

/* ---- Runs ---- */

static void write_facts(pt_text *out, const char *heading, json_t *facts)
{
    const char *key = NULL;
    json_t *value = NULL;
    pt_print(out, "<tr><th>%s<td>", heading);
    json_object_foreach (facts, key, value) {
        if (json_is_object(value) && !json_object_get(value, "address") &&
            !json_object_get(value, "stopped_by"))
            continue; /* a measurement */
        char *text = json_is_string(value) ? strdup(json_string_value(value))
                                           : json_dumps(value, JSON_ENCODE_ANY);
        cell(out, "<small>", key, "</small>&nbsp;");
        cell(out, "", pt_or_abort(text), " &ensp;");
        free(text);
    }
}

static void write_command(pt_text *out, const json_t *words)
{
    pt_text command = {0};
    pt_print(&command, "primtune");
    for (size_t i = 0; i < json_array_size(words); i++) {
        const char *word = json_string_value(json_array_get(words, i));
        pt_print(&command, " ");
        pt_append_shell(&command, word ? word : "");
    }
    if (words)
        cell(out, "<tr><th>Command<td><code>", pt_or_abort(command.data), "</code>");
    free(command.data);
}

static void write_runs(pt_text *out, const pt_study *study)
{
    for (size_t r = 0; r < json_array_size(study->runs); r++) {
        const json_t *run = json_array_get(study->runs, r);
        const json_t *devices = json_object_get(run, "devices");
        pt_print(out, "<details%s><summary>", json_array_size(study->runs) == 1 ? " open" : "");
        cell(out, "<b>", pt_text_of(run, "file"), "</b> ");
        cell(out, "", pt_text_of(run, "label"), " <small>");
        cell(out, "", pt_text_of(run, "date"),
             json_is_true(json_object_get(run, "incomplete")) ? ", incomplete" : "");
        pt_print(out, "</small></summary><table>");
        write_command(out, json_object_get(run, "command"));
        write_facts(out, "Host", json_object_get(run, "host"));
        for (size_t i = 0; i < json_array_size(devices); i++)
            write_facts(out, "Device", json_array_get(devices, i));
        pt_print(out, "</table></details>\n");
    }
}

/* ---- The page ---- */

/* A section has figures or else text. Without either it is left out, and `needs` says why. */
static const struct section {
    const char *name, *about, *needs;
    void (*figures)(pt_gallery *gallery, const pt_study *study);
    void (*write)(pt_text *out, const pt_study *study);
} sections[] = {
    {"Best",
     "The fastest config of each primitive, at the largest size measured. <i>Serial</i> is the "
     "speed-up over "
     "one core of that host. <i>Limit</i> is the share of the speed at which the device moves the "
     "same bytes. Across ranks, a primitive's figures are one rank's, and <i>Serial</i> is against "
     "one rank alone; for a collective it is against MPI's own.",
     NULL, .write = write_answer},
    {"Cluster",
     "Ranks that lag behind their twins, and what the model t = t<sub>s</sub> + t<sub>w</sub> L "
     "says of the network.",
     NULL, .write = pt_write_cluster},
    {"Sizes",
     "The fastest config at each size. The band is the 95% interval if it was measured in rounds, "
     "and "
     "otherwise runs from the best sample to the 90th percentile. Dotted lines mark where the data "
     "outgrows a cache.",
     "several sizes: <code>--size 2^10..2^24</code>", .figures = pt_figures_of_sizes},
    {"Devices", "In Gelem/s, because each host has its own serial time.",
     "one case on several devices", .figures = pt_figures_of_devices},
    {"Variants", "Each variant's fastest config, in Gelem/s.",
     "several variants: <code>--variant '*'</code>", .figures = pt_figures_of_variants},
    {"Parameters", "The least time with each value, over the least time of all. Shorter is better.",
     "several configs of a variant: <code>--sweep</code>", .figures = pt_figures_of_parameters},
    {"Portability",
     "The time of one device's best config on another, over the time of that one's own best.",
     "one device's best config timed on another: <code>--configs-from</code>",
     .figures = pt_figures_of_portability},
    {"History",
     "Time over the runs of one device, oldest first. The ratio is the latest over the first; "
     "<code>primtune compare</code> says whether it is more than noise.",
     "several runs of one device", .figures = pt_figures_of_history},
    {"Failures", "Cases that were refused, or that failed.", NULL, .write = write_failures},
    {"Runs", "What it takes to repeat each run.", NULL, .write = write_runs},
};

static char *write_section(const struct section *section, const pt_study *study)
{
    pt_text out = {0};
    pt_gallery gallery = {0};
    if (section->write)
        section->write(&out, study);
    else
        section->figures(&gallery, study);
    if (gallery.count > 0)
        pt_print(&out, "<div class=figures>%s</div>%s", (char *)pt_or_abort(gallery.text.data),
                 gallery.count > SHOWN_FIGURES ? "</details>" : "");
    if (gallery.count > MOST_FIGURES)
        pt_print(&out, "<p>%zu more figures are left out.</p>", gallery.count - MOST_FIGURES);
    free(gallery.text.data);
    return pt_or_abort(pt_take(&out));
}

char *pt_write_report(const json_t *runs, const char *title)
{
    pt_study study = pt_study_open(runs);
    pt_text out = {0};
    pt_print(&out, "<!doctype html>\n<html lang=en><meta charset=utf-8>"
                   "<meta name=viewport content='width=device-width, initial-scale=1'>\n");
    cell(&out, "<title>", title, "</title>\n");
    pt_print(&out, "<style>\n%s</style>\n", pt_report_styles[0].text);
    cell(&out, "<h1>", title, "</h1>\n<nav>");
    char *bodies[PT_LENGTH(sections)];
    for (size_t i = 0; i < PT_LENGTH(sections); i++)
        if (*(bodies[i] = write_section(&sections[i], &study)))
            pt_print(&out, "<a href=#%s>%s</a> ", sections[i].name, sections[i].name);
    pt_print(&out, "</nav>\n");
    for (size_t i = 0; i < PT_LENGTH(sections); i++)
        if (*bodies[i])
            pt_print(&out, "<h2 id=%s>%s</h2><p class=about>%s</p>\n%s\n", sections[i].name,
                     sections[i].name, sections[i].about, bodies[i]);
    for (size_t i = 0; i < PT_LENGTH(sections); i++) {
        if (!*bodies[i] && sections[i].needs)
            pt_print(&out, "<p class=about>A section on %s needs %s.</p>\n", sections[i].name,
                     sections[i].needs);
        free(bodies[i]);
    }
    pt_print(&out, "</html>\n");
    pt_study_close(&study);
    return pt_or_abort(pt_take(&out));
}
