#include "cli.h"

#include "text.h"

static json_t *variant_to_json(const pt_variant *variant)
{
    json_t *params = json_array();
    for (const pt_param *param = variant->params; param->name; param++) {
        json_t *choices = json_array();
        for (unsigned i = 0; i < pt_choice_count(param); i++)
            json_array_append_new(choices, json_integer(param->choices[i]));
        json_array_append_new(params, json_pack("{s:s, s:s, s:o, s:b}", "name", param->name, "help",
                                                param->help, "choices", choices, "tuned",
                                                !(param->traits & PT_NOT_TUNED)));
    }
    return json_pack("{s:s, s:s, s:s, s:s, s:b, s:o}", "primitive", pt_variant_title(variant),
                     "variant", variant->name, "class", pt_class_names[variant->class], "summary",
                     variant->summary, "blocks", variant->blocks, "parameters", params);
}

static void print_variant(const pt_variant *variant, bool with_params)
{
    const int width = printf("%s/%s", pt_variant_title(variant), variant->name);
    printf("%*s %-9s %s\n", 24 - width, "", pt_class_names[variant->class], variant->summary);
    for (const pt_param *param = variant->params; with_params && param->name; param++) {
        printf("    %-9s %s:", param->name, param->help);
        for (unsigned i = 0; i < pt_choice_count(param); i++)
            printf(" %u", param->choices[i]);
        puts(param->traits & PT_ANY_BETWEEN ? ", or between" : "");
    }
}

static void print_relatives(void)
{
    for (pt_primitive family = 0; family <= PT_SORT; family++) {
        printf("\nthe variants of %s also do:", pt_primitives[family].name);
        for (unsigned relative = PT_FAMILIES; relative < PT_PRIMITIVES; relative++)
            if (pt_primitives[relative].family == family)
                printf(" %s", pt_primitives[relative].name);
    }
    fputs("\n'primtune list apps' has the applications\n", stdout);
}

static void print_array(const char *option, const pt_app_array *array)
{
    if (array->load || array->is_text)
        printf("    %-16s %s: %s\n", option, array->name, array->load ? "JSON" : "any file");
    else
        printf("    %-16s %s: %s (%s)\n", option, array->name, pt_types[array->type].name,
               array->shape);
}

static void print_application(const pt_variant *variant)
{
    const pt_app *app = pt_method_of(variant)->app;
    printf("\n%s: %s\n", variant->application, app->summary);
    for (unsigned array = 0; !app->baseline && array < PT_KEPT; array++)
        if (pt_app_array_at(app, array))
            print_array(array < PT_OUT    ? "--input"
                        : array == PT_OUT ? "-o"
                                          : "--values-output",
                        pt_app_array_at(app, array));
}

static int run(cli_state *cli)
{
    pt_suite suite;
    json_t *list = json_array();
    const pt_app *shown = NULL;
    const bool ok = cli_suite(cli, NULL, 1, &suite);
    for (pt_primitive primitive = 0; ok && primitive <= PT_APPLICATION; primitive++) {
        for (const pt_variant *const *variant = pt_variants; *variant; variant++) {
            const bool admitted =
                (*variant)->primitive == primitive && cli_suite_admits(&suite, *variant);
            if (admitted && !cli->option[OPT_JSON] && (*variant)->application &&
                pt_method_of(*variant)->app != shown) {
                shown = pt_method_of(*variant)->app;
                print_application(*variant);
            }
            if (admitted && cli->option[OPT_JSON])
                json_array_append_new(list, variant_to_json(*variant));
            else if (admitted)
                print_variant(*variant, cli->operand_count > 0 || cli->option[OPT_VARIANT]);
        }
    }
    if (ok && !cli->option[OPT_JSON] && !cli->option[OPT_VARIANT] && cli->operand_count == 0)
        print_relatives();
    if (ok && cli->option[OPT_JSON] && json_dumpf(list, stdout, JSON_INDENT(1)) == 0)
        putchar('\n');
    json_decref(list);
    pt_suite_release(&suite);
    return EXIT_FINE;
}

const cli_command list_command = {
    .name = "list",
    .operands = "[SUITE | PRIMITIVE...]",
    .summary = "List the variants",
    .details = "With a primitive or --variant, their parameters are shown too.",
    .example = "sort --variant 'radix*'",
    .options = (const cli_option[]){OPT_VARIANT, OPT_DISTRIBUTED, OPT_JSON, OPT_END},
    .run = run,
};
