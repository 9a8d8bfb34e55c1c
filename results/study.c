#include "study.h"

#include "text.h"

#include <stdlib.h>
#include <string.h>

static int by_key(const void *a, const void *b, void *key)
{
    /* Ties are broken by every key, so that the page does not depend on qsort's whims. */
    const pt_row *x = a;
    const pt_row *y = b;
    pt_key which = *(const pt_key *)key;
    for (pt_key next = 0; next < PT_KEYS && x->key[which] == y->key[which]; next++)
        which = next;
    return (x->key[which] > y->key[which]) - (x->key[which] < y->key[which]);
}

pt_rows pt_next_group(pt_rows rows, pt_rows group, pt_key key)
{
    pt_rows next = {group.end, group.end};
    while (next.end < rows.end && next.end->key[key] == next.begin->key[key])
        next.end++;
    return next;
}

pt_rows pt_first_group(pt_rows rows, pt_key key)
{
    qsort_r(rows.begin, (size_t)(rows.end - rows.begin), sizeof(pt_row), by_key, &key);
    return pt_next_group(rows, (pt_rows){rows.begin, rows.begin}, key);
}

size_t pt_count_groups(pt_rows rows, pt_key key)
{
    size_t count = 0;
    PT_EACH_GROUP (group, rows, key)
        count++;
    return count;
}

pt_rows pt_largest_with(pt_rows rows, pt_key key, size_t least)
{
    pt_rows largest = {rows.begin, rows.begin};
    PT_EACH_GROUP (size, rows, PT_KEY_SIZE)
        if (pt_count_groups(size, key) >= least)
            largest = size;
    return largest;
}

pt_row pt_fastest(pt_rows rows)
{
    const pt_row *fastest = rows.begin;
    for (const pt_row *row = rows.begin; row < rows.end; row++)
        fastest = row->ns < fastest->ns ? row : fastest;
    return *fastest;
}

/* ---- Making the rows ---- */

/* Numbers a text, which it frees, among those of its key. The entry is [number, name]. */
static json_t *entry_of(const pt_study *study, pt_key key, char *text)
{
    json_t *entries = json_array_get(study->names, key);
    json_t *entry = json_object_get(entries, pt_or_abort(text));
    if (!entry) {
        entry = json_pack("[I, s]", (json_int_t)json_object_size(entries), text);
        json_object_set_new(entries, text, entry);
    }
    free(text);
    return entry;
}

static size_t number_of(const json_t *entry)
{
    return (size_t)json_integer_value(json_array_get(entry, 0));
}

/* Two versions of a driver in the runs of one device are its history, unless the device calls
 * itself differently under them. */
static const json_t *device_entry(const pt_study *study, const json_t *run, const json_t *device)
{
    char *place = pt_or_abort(json_object_get(device, "rank")
                                  ? pt_format(" (rank %.0f on %s)", pt_number_of(device, "rank"),
                                              pt_text_of(device, "node"))
                                  : strdup(""));
    json_t *entry = entry_of(study, PT_KEY_DEVICE,
                             pt_format("%s\n%s\n%s\n%s\n%.0f", place,
                                       pt_text_of(json_object_get(run, "host"), "processor"),
                                       pt_text_of(device, "platform"), pt_text_of(device, "name"),
                                       pt_number_of(device, "cores")));
    if (json_array_size(entry) == 2)
        json_array_append_new(entry, json_sprintf("%zu \u00b7 %s%s%s", number_of(entry) + 1,
                                                  pt_text_of(device, "name"),
                                                  pt_emulation_mark(device), place));
    free(place);
    return entry;
}

static pt_row make_row(const pt_study *study, size_t run_number, const json_t *result)
{
    const json_t *run = json_array_get(study->runs, run_number);
    const json_t *device = pt_device_of(run, result);
    const json_t *own_device = device_entry(study, run, device);
    const json_t *input = entry_of(study, PT_KEY_INPUT, pt_result_name(result, PT_NAME_INPUT));
    const char *config = pt_text_of(result, "config");
    return (pt_row){
        {
            [PT_KEY_DEVICE] = number_of(own_device),
            [PT_KEY_PRIMITIVE] = number_of(
                entry_of(study, PT_KEY_PRIMITIVE, strdup(pt_text_of(result, "primitive")))),
            [PT_KEY_INPUT] = number_of(input),
            [PT_KEY_SIZE] = (size_t)pt_number_of(result, "size"),
            [PT_KEY_SELECTOR] =
                number_of(entry_of(study, PT_KEY_SELECTOR, strdup(pt_text_of(result, "selector")))),
            [PT_KEY_VARIANT] = number_of(entry_of(
                study, PT_KEY_VARIANT, strndup(config, (size_t)pt_variant_length(config)))),
            [PT_KEY_CONFIG] = number_of(entry_of(study, PT_KEY_CONFIG, strdup(config))),
            [PT_KEY_RUN] = run_number,
        },
        run,
        device,
        result,
        json_string_value(json_array_get(own_device, 2)),
        json_string_value(json_array_get(input, 1)),
        pt_median_of(result),
    };
}

static json_t *order_by_date(const json_t *runs)
{
    json_t *ordered = json_array();
    for (size_t i = 0; i < json_array_size(runs); i++) {
        json_t *run = json_array_get(runs, i);
        size_t place = i;
        while (place > 0 && strcmp(pt_text_of(json_array_get(ordered, place - 1), "date"),
                                   pt_text_of(run, "date")) > 0)
            place--;
        json_array_insert(ordered, place, run);
    }
    return ordered;
}

pt_study pt_study_open(const json_t *runs)
{
    pt_study study = {order_by_date(runs), .names = json_array()};
    size_t count = 1;
    for (size_t r = 0; r < json_array_size(runs); r++)
        count += json_array_size(json_object_get(json_array_get(runs, r), "results"));
    for (pt_key key = 0; key < PT_KEYS; key++)
        json_array_append_new(study.names, json_object());
    study.all.begin = study.all.end = pt_or_abort(calloc(count, sizeof(pt_row)));
    study.latest.begin = study.latest.end = pt_or_abort(calloc(count, sizeof(pt_row)));
    for (size_t r = 0; r < json_array_size(runs); r++) {
        const json_t *results = json_object_get(json_array_get(study.runs, r), "results");
        for (size_t i = 0; i < json_array_size(results); i++) {
            const json_t *result = json_array_get(results, i);
            if (pt_verdict_of(result) == PT_PASSED && pt_median_of(result) >= 1 &&
                pt_number_of(result, "size") > 0)
                *study.all.end++ = make_row(&study, r, result);
        }
    }
    PT_EACH_GROUP (device, study.all, PT_KEY_DEVICE)
        PT_EACH_GROUP (input, device, PT_KEY_INPUT)
            PT_EACH_GROUP (size, input, PT_KEY_SIZE)
                PT_EACH_GROUP (config, size, PT_KEY_CONFIG) {
                    pt_first_group(config, PT_KEY_RUN);
                    *study.latest.end++ = config.end[-1];
                }
    return study;
}

void pt_study_close(pt_study *study)
{
    json_decref(study->runs);
    json_decref(study->names);
    free(study->all.begin);
    free(study->latest.begin);
}
