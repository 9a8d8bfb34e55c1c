/* Prints the program that a config has on an H100, for assembling where there is none.
 * usage: nvidia-source CONFIG TYPE [VALUE_TYPE]. A refusal exits with 2. */
#include "names.h"
#include "source.h"

#include <stdio.h>
#include <stdlib.h>

static const pt_limits h100 = {
    .kind = PT_GPU,
    .vendor = PT_NVIDIA,
    .cores = 132,
    .max_group = 1024,
    .local_bytes = 48 << 10,
    .has_fp64 = true,
    .backend = PT_BACKEND_PTX,
    .native_lanes = 32,
};

int main(int argc, char **argv)
{
    pt_error error = {0};
    const pt_names types = PT_NAMES("type", pt_types);
    const pt_variant *variant = argc > 2 ? pt_config_variant(argv[1], &error) : NULL;
    const pt_problem problem = {
        .primitive = variant ? variant->primitive : PT_REDUCE,
        .type = argc > 2 ? (pt_type)pt_find_name(types, argv[2], &error) : PT_NO_TYPE,
        .value_type = argc > 3 ? (pt_type)pt_find_name(types, argv[3], &error) : PT_NO_TYPE,
    };
    pt_config config;
    if (!variant || error.status != PT_OK ||
        !pt_config_parse(&config, argv[1], &h100, &problem, &error) ||
        !pt_config_accepts(&config, &h100, &error)) {
        fprintf(stderr, "%s\n", pt_error_text(&error));
        return 2;
    }
    char *source = pt_or_abort(pt_stage_source(config.stage, &h100, &error));
    printf("/* %s */\n%s", pt_config_format(&config).text, source);
    free(source);
    return 0;
}
