#include "rows.h"

#include "fields.h"

#include <stdlib.h>
#include <string.h>

static void add_row(json_t *rows, const pt_case *c, const char *selector, const pt_choice *choice,
                    const pt_error *refusal)
{
    json_t *row = pt_case_to_json(c);
    if (strcmp(selector, "*") != 0)
        json_object_set_new(row, "selector", pt_json_text(selector));
    if (choice->config.count) {
        json_object_set_new(row, "config", json_string(pt_config_format(&choice->config).text));
        json_object_set_new(row, "chosen_by", json_string(pt_chosen_by_names[choice->chosen_by]));
    }
    if (refusal->status != PT_OK)
        json_object_update_new(row, pt_failed_outcome(PT_WAS_REFUSED, pt_error_text(refusal)));
    for (size_t i = 0; row && i < json_array_size(rows); i++) {
        if (json_equal(json_array_get(rows, i), row)) {
            json_decref(row);
            row = NULL;
        }
    }
    if (row)
        json_array_append_new(rows, row);
}

/* The row of the first choice that `glob` matches. Failing that, of the first variant that does. */
static void add_best_row(json_t *rows, const pt_benchmark *b, const pt_case *c, const char *glob)
{
    const pt_limits *limits = &b->chooser.device->limits;
    pt_error refusal = {0};
    size_t count = 0;
    pt_choice *choices = pt_list_choices(&b->chooser, &c->problem, &count, &refusal);
    pt_choice choice = {.chosen_by = PT_BY_SUGGESTION};
    for (size_t i = 0; choices && i < count && !choice.config.count; i++)
        if (pt_choice_covers(&choices[i], c->size) &&
            pt_variant_matches(choices[i].config.stage[0].variant, glob))
            choice = choices[i];
    if (choices && !choice.config.count && b->chooser.tuning.image.path)
        pt_image_lacks(&b->chooser.tuning.image, glob, &refusal);
    for (const pt_variant *const *v = pt_variants;
         refusal.status == PT_OK && *v && !choice.config.count; v++) {
        if (pt_solves(*v, &c->problem) && pt_variant_matches(*v, glob)) {
            pt_config_suggest(&choice.config, *v, limits, &c->problem);
            pt_config_accepts(&choice.config, limits, &refusal);
        }
    }
    add_row(rows, c, glob, &choice, &refusal);
    pt_error_clear(&refusal);
    free(choices);
}

static void add_named_row(json_t *rows, const pt_benchmark *b, const pt_case *c,
                          const char *selector, const char *text)
{
    const pt_limits *limits = &b->chooser.device->limits;
    pt_error refusal = {0};
    pt_choice choice = {.chosen_by = PT_BY_USER};
    if (pt_config_parse(&choice.config, text, limits, &c->problem, &refusal))
        pt_config_accepts(&choice.config, limits, &refusal);
    add_row(rows, c, selector, &choice, &refusal);
    pt_error_clear(&refusal);
}

static json_t *list_asked(const pt_benchmark *b, const pt_item *item)
{
    json_t *rows = json_array();
    for (size_t i = 0; i < json_array_size(b->configs); i++) {
        const char *text = json_string_value(json_array_get(b->configs, i));
        pt_error unused = {0};
        if (!pt_solves(pt_config_variant(text, &unused), &item->c.problem))
            continue;
        /* A lone config stands for its case, so that compare can set two against each other. */
        add_named_row(rows, b, &item->c, json_array_size(b->configs) > 1 ? text : "*", text);
    }
    if (json_array_size(rows) > 0)
        return rows;
    for (size_t i = 0; i < json_array_size(item->algorithms); i++) {
        const char *glob = json_string_value(json_array_get(item->algorithms, i));
        for (const pt_variant *const *v = pt_variants; *v; v++) {
            if (pt_solves(*v, &item->c.problem) && pt_variant_matches(*v, glob)) {
                add_best_row(rows, b, &item->c, glob);
                break;
            }
        }
    }
    for (const pt_variant *const *v = pt_variants; json_array_size(item->variants) && *v; v++)
        if (pt_item_admits(item, *v))
            add_best_row(rows, b, &item->c, (*v)->name);
    return rows;
}

static bool has_config(const json_t *rows, const char *text)
{
    for (size_t i = 0; i < json_array_size(rows); i++)
        if (strcmp(pt_text_of(json_array_get(rows, i), "config"), text) == 0)
            return true;
    return false;
}

static void add_neighbours(json_t *rows, const pt_benchmark *b, const pt_case *c,
                           const pt_config *centre)
{
    const pt_param *params = centre->stage[0].variant->params;
    for (unsigned p = 0; params[p].name; p++) {
        for (unsigned i = 0; !(params[p].traits & PT_NOT_TUNED) && i < pt_choice_count(&params[p]);
             i++) {
            pt_choice choice = {*centre, .chosen_by = PT_BY_USER};
            pt_error refusal = {0};
            choice.config.stage[0].value[p] = params[p].choices[i];
            const pt_config_text text = pt_config_format(&choice.config);
            if (!has_config(rows, text.text) &&
                pt_config_accepts(&choice.config, &b->chooser.device->limits, &refusal))
                add_row(rows, c, text.text, &choice, &refusal);
            pt_error_clear(&refusal);
        }
    }
}

json_t *pt_list_rows(const pt_benchmark *b, const pt_item *item)
{
    json_t *rows = list_asked(b, item);
    for (size_t i = 0, asked = json_array_size(rows); b->sweeps && i < asked; i++) {
        pt_error refusal = {0};
        pt_config config;
        if (pt_config_parse(&config, pt_text_of(json_array_get(rows, i), "config"),
                            &b->chooser.device->limits, &item->c.problem, &refusal))
            add_neighbours(rows, b, &item->c, &config);
        pt_error_clear(&refusal);
    }
    json_t *json = pt_case_to_json(&item->c);
    char *name = pt_result_name(json, PT_NAME_CASE);
    const json_t *borrowed = json_object_get(b->borrowed, name);
    for (size_t i = 0; i < json_array_size(borrowed); i++) {
        const char *text = json_string_value(json_array_get(borrowed, i));
        if (!has_config(rows, text))
            add_named_row(rows, b, &item->c, text, text);
    }
    free(name);
    json_decref(json);
    return rows;
}
