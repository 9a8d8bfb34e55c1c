/* A comparison as a table, JSON, Markdown and JUnit XML. */
#include "compare.h"

#include "escape.h"
#include "fields.h"
#include "units.h"

#include <stdlib.h>
#include <string.h>

typedef struct cells {
    const char *verdict, *name, *note;
    pt_words before, after, ratio, interval;
} cells;

static cells cells_of(const json_t *compared)
{
    cells c = {pt_text_of(compared, "verdict"),
               pt_text_of(compared, "name"),
               pt_text_of(compared, "note"),
               {"-"},
               {"-"},
               {"-"},
               {"-"}};
    const json_t *interval = json_object_get(compared, "interval");
    if (json_object_get(compared, "ratio")) {
        c.before = pt_time_words(pt_number_of(compared, "base_ns"));
        c.after = pt_time_words(pt_number_of(compared, "new_ns"));
        snprintf(c.ratio.text, sizeof c.ratio.text, "%.3f", pt_number_of(compared, "ratio"));
    }
    if (interval)
        snprintf(c.interval.text, sizeof c.interval.text, "%.3f to %.3f",
                 json_number_value(json_array_get(interval, 0)),
                 json_number_value(json_array_get(interval, 1)));
    return c;
}

typedef void appender(pt_text *out, const char *text);

static void list_differences(pt_text *out, const json_t *owner, const char *lead, appender *append)
{
    const json_t *notes = json_object_get(owner, "differences");
    for (size_t i = 0; i < json_array_size(notes); i++) {
        pt_print(out, "%s", lead);
        append(out, json_string_value(json_array_get(notes, i)));
        pt_print(out, "\n");
    }
}

/* ---- Table ---- */

static char *write_table(const json_t *comparison)
{
    static const char columns[] = "%-8s %9s %9s %7s  %-16s ";
    const json_t *cases = json_object_get(comparison, "cases");
    const json_t *device = NULL;
    pt_text out = {0};
    list_differences(&out, comparison, "differs in ", pt_append_plain);
    for (size_t i = 0; i < json_array_size(cases); i++) {
        const json_t *compared = json_array_get(cases, i);
        if (device != pt_device_of(comparison, compared)) {
            device = pt_device_of(comparison, compared);
            pt_append_plain(&out, pt_text_of(device, "title"));
            pt_print(&out, "\n");
            list_differences(&out, device, "differs in ", pt_append_plain);
            pt_print(&out, columns, "", "base", "new", "ratio", "interval");
            pt_print(&out, "case\n");
        }
        const cells c = cells_of(compared);
        pt_print(&out, columns, c.verdict, c.before.text, c.after.text, c.ratio.text,
                 c.interval.text);
        pt_append_plain(&out, c.name);
        pt_print(&out, "%s", *c.note ? "\n         " : "");
        pt_append_plain(&out, c.note);
        pt_print(&out, "\n");
    }
    pt_print(&out, "%s: %s\n", pt_text_of(comparison, "outcome"), pt_text_of(comparison, "reason"));
    return pt_or_abort(pt_take(&out));
}

/* ---- Markdown ---- */

/* GitHub refuses a comment of more than 65,536 characters. */
enum { MARKDOWN_ROOM = 60000, NOTE_ROOM = 300 };

static void markdown_row(pt_text *out, const json_t *comparison, const json_t *compared)
{
    const cells c = cells_of(compared);
    const char *stress = pt_change_fails(pt_change_of(compared)) ? "**" : "";
    pt_print(out, "| %s%s%s | ", stress, c.verdict, stress);
    if (json_array_size(json_object_get(comparison, "devices")) > 1)
        pt_print(out, "device %.0f: ", pt_number_of(compared, "device"));
    pt_append_markdown(out, c.name);
    pt_print(out, " | %s | %s | %s | %s | ", c.before.text, c.after.text, c.ratio.text,
             c.interval.text);
    size_t length = strnlen(c.note, NOTE_ROOM);
    while ((c.note[length] & 0xc0) == 0x80)
        length--;
    char *note = pt_or_abort(strndup(c.note, length));
    pt_append_markdown(out, note);
    free(note);
    pt_print(out, " |\n");
}

/* The cases whose change is from `first` to `last`, the worst first. */
static void markdown_table(pt_text *out, const json_t *comparison, pt_change first, pt_change last)
{
    const json_t *cases = json_object_get(comparison, "cases");
    size_t rows = 0;
    size_t left_out = 0;
    for (pt_change change = first; change <= last; change++) {
        for (size_t i = 0; i < json_array_size(cases); i++) {
            if (pt_change_of(json_array_get(cases, i)) != change)
                continue;
            if (rows++ == 0)
                pt_print(out, "\n| | Case | Base | New | Ratio | Interval | Note "
                              "|\n|---|---|--:|--:|--:|---|---|\n");
            if (out->length < MARKDOWN_ROOM)
                markdown_row(out, comparison, json_array_get(cases, i));
            else
                left_out++;
        }
    }
    if (left_out)
        pt_print(out, "\nAnd %zu more.\n", left_out);
}

static char *write_markdown(const json_t *comparison)
{
    const json_t *devices = json_object_get(comparison, "devices");
    pt_text out = {0};
    pt_print(&out, "### primtune: %s\n\n%s. The threshold is %g%%, and the runs are %spaired.\n\n",
             pt_text_of(comparison, "outcome"), pt_text_of(comparison, "reason"),
             100 * pt_number_of(comparison, "threshold"),
             json_is_true(json_object_get(comparison, "paired")) ? "" : "not ");
    list_differences(&out, comparison, "- Differs in ", pt_append_markdown);
    for (size_t i = 0; i < json_array_size(devices); i++) {
        pt_print(&out, "- Device %zu: ", i);
        pt_append_markdown(&out, pt_text_of(json_array_get(devices, i), "title"));
        pt_print(&out, "\n");
        list_differences(&out, json_array_get(devices, i), "  - Differs in ", pt_append_markdown);
    }
    markdown_table(&out, comparison, PT_SLOWER, PT_FASTER);
    pt_print(&out, "\n<details><summary>The other cases</summary>\n");
    markdown_table(&out, comparison, PT_SAME, PT_SKIPPED);
    pt_print(&out, "\n</details>\n");
    return pt_or_abort(pt_take(&out));
}

/* ---- JUnit ---- */

static void junit_case(pt_text *out, const json_t *comparison, const json_t *compared)
{
    const cells c = cells_of(compared);
    const pt_change change = pt_change_of(compared);
    pt_print(out, "<testcase classname=\"");
    pt_append_xml(out, pt_text_of(pt_device_of(comparison, compared), "title"));
    pt_print(out, "\" name=\"");
    pt_append_xml(out, c.name);
    pt_print(out, "\" time=\"%.9f\">", pt_number_of(compared, "new_ns") / 1e9);
    if (pt_change_fails(change) || change == PT_UNSURE || change == PT_SKIPPED) {
        pt_print(out, "<%s message=\"%s", pt_change_fails(change) ? "failure" : "skipped",
                 c.verdict);
        if (json_object_get(compared, "ratio"))
            pt_print(out, ": %s to %s, ratio %s (%s)", c.before.text, c.after.text, c.ratio.text,
                     c.interval.text);
        pt_print(out, "%s", *c.note ? "; " : "");
        pt_append_xml(out, c.note);
        pt_print(out, "\"/>");
    }
    pt_print(out, "</testcase>\n");
}

/* The last test case is the gate itself, so that a run which cannot be judged does not look fine.
 */
static char *write_junit(const json_t *comparison)
{
    const json_t *cases = json_object_get(comparison, "cases");
    const bool undecided = strcmp(pt_text_of(comparison, "outcome"), "undecided") == 0;
    size_t failures = 0;
    size_t skipped = 0;
    for (size_t i = 0; i < json_array_size(cases); i++) {
        const pt_change change = pt_change_of(json_array_get(cases, i));
        failures += pt_change_fails(change);
        skipped += change == PT_UNSURE || change == PT_SKIPPED;
    }
    pt_text out = {0};
    pt_print(
        &out,
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n<testsuite name=\"primtune\" "
        "tests=\"%zu\" failures=\"%zu\" errors=\"%d\" skipped=\"%zu\">\n",
        json_array_size(cases) + 1, failures, undecided, skipped);
    for (size_t i = 0; i < json_array_size(cases); i++)
        junit_case(&out, comparison, json_array_get(cases, i));
    pt_print(&out, "<testcase classname=\"primtune\" name=\"the runs can be judged\">");
    if (undecided) {
        pt_print(&out, "<error message=\"");
        pt_append_xml(&out, pt_text_of(comparison, "reason"));
        pt_print(&out, "\"/>");
    }
    pt_print(&out, "</testcase>\n</testsuite>\n</testsuites>\n");
    return pt_or_abort(pt_take(&out));
}

const pt_writer pt_comparison_writers[] = {
    {"table", ".txt", write_table},
    {"json", ".json", pt_write_json},
    {"markdown", ".md", write_markdown},
    {"junit", ".xml", write_junit},
};
