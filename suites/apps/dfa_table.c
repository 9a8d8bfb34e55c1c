#include "dfa_table.h"

#include "document.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>

/* Finds each byte's column, and returns how many a row must have. */
static size_t read_classes(const json_t *classes, size_t column[256], pt_error *error)
{
    const size_t others = json_array_size(classes);
    for (size_t byte = 0; byte < 256; byte++)
        column[byte] = classes ? others : byte;
    if (classes && !json_is_array(classes))
        pt_fail(error, PT_INVALID, "\"classes\" must be a list of strings");
    for (size_t i = 0; i < others; i++) {
        const unsigned char *c =
            (const unsigned char *)json_string_value(json_array_get(classes, i));
        if (!c)
            pt_fail(error, PT_INVALID, "classes[%zu] is not a string", i);
        for (; c && *c; column[*c++] = i) {
            if (*c > 127)
                pt_fail(error, PT_INVALID,
                        "classes[%zu] is not ASCII; a table without classes has a column for every "
                        "byte",
                        i);
            else if (column[*c] < i)
                pt_fail(error, PT_INVALID, "'%c' is in classes[%zu] and in classes[%zu]", *c,
                        column[*c], i);
        }
    }
    return classes ? others + 1 : 256;
}

static bool is_state(const json_t *value, size_t states)
{
    const double number = json_number_value(value);
    return json_is_number(value) && number >= 0 && number < (double)states &&
           number == floor(number);
}

static bool read_table(json_t *document, size_t shape[2], uint8_t *table, pt_error *error)
{
    json_t *rows = NULL;
    json_t *classes = NULL;
    json_t *start = NULL;
    const char *description = NULL;
    json_error_t mistake;
    if (json_unpack_ex(document, &mistake, JSON_STRICT, "{s:o, s?o, s?o, s?s}", "table", &rows,
                       "classes", &classes, "start", &start, "description", &description))
        return pt_fail(error, PT_INVALID,
                       "%s; a DFA has \"table\", and may have \"classes\" and \"start\"",
                       mistake.text);
    const size_t states = shape[1] = json_array_size(rows);
    shape[0] = PT_TABLE_ROWS;
    if (states == 0 || states > PT_MOST_STATES)
        return pt_fail(error, PT_INVALID,
                       "\"table\" must be a list of 1 to %d rows, one for each state",
                       PT_MOST_STATES);
    if (start && !is_state(start, states))
        return pt_fail(error, PT_INVALID, "\"start\" must be a state, from 0 to %zu", states - 1);
    size_t column[256];
    const size_t columns = read_classes(classes, column, error);
    for (size_t state = 0; state < states && error->status == PT_OK; state++) {
        const json_t *row = json_array_get(rows, state);
        if (json_array_size(row) != columns)
            return pt_fail(error, PT_INVALID, "table[%zu] needs %zu entries: %s", state, columns,
                           classes ? "one for each class, and one for all other bytes"
                                   : "one for each byte, since there are no \"classes\"");
        for (size_t i = 0; i < columns; i++)
            if (!is_state(json_array_get(row, i), states))
                return pt_fail(error, PT_INVALID, "table[%zu][%zu] must be a state, from 0 to %zu",
                               state, i, states - 1);
        for (size_t byte = 0; byte <= PT_START_ROW; byte++)
            table[byte * states + state] = (uint8_t)json_number_value(
                byte == PT_START_ROW ? start : json_array_get(row, column[byte]));
    }
    return error->status == PT_OK;
}

void *pt_load_dfa(const char *path, size_t shape[2], pt_error *error)
{
    json_t *document = pt_read_json(path, error);
    uint8_t *table = pt_or_abort(calloc(PT_TABLE_ROWS, PT_MOST_STATES));
    const bool ok =
        document && (read_table(document, shape, table, error) || pt_blame(error, "%s", path));
    json_decref(document);
    if (ok)
        return table;
    free(table);
    return NULL;
}
