#include "running.h"

#include "app_runner.h"
#include "element.h"

#include <stdlib.h>
#include <string.h>

/* The other ranks of a distributed method end with the same output, and do not save it. */
bool cli_compute_application(cli_running *r, pt_error *error)
{
    struct pt_app_memory memory = {0};
    pt_app_data host = pt_app_data_of(&r->c);
    host.memory = &memory;
    pt_app_runner runner = {0};
    pt_choice choice;
    if (pt_choose(&r->station.engine->chooser, &r->c.problem, r->c.size, &choice, error))
        pt_app_open(&runner, &r->station, &choice.config, error);
    if (pt_agree(&r->station, error, NULL) && runner.method)
        pt_app_do(&runner, runner.method->run, &host, r->buffer, error);
    if (pt_agree(&r->station, error, NULL) && runner.method && runner.method->collect)
        pt_app_do(&runner, runner.method->collect, &host, r->buffer, error);
    pt_app_close(&runner);
    free(memory.start);
    return error->status == PT_OK || pt_blame(error, "%s", r->c.problem.application);
}

void cli_save_application(cli_state *cli, cli_running *r)
{
    static const cli_option options[PT_APP_OUTPUTS] = {OPT_OUTPUT, OPT_VALUES_OUTPUT};
    pt_error *error = &cli->error;
    for (unsigned i = 0; i < PT_APP_OUTPUTS && r->buffer[PT_OUT + i] && r->c.rank == 0; i++) {
        const pt_app_array *array = &pt_app_of(&r->c)->out[i];
        size_t shape[2];
        pt_app_dimensions(&r->c, array, shape);
        const void *out = cli_map(r, PT_OUT + i, shape[0] * shape[1], CL_MAP_READ, error);
        if (out && cli->option[options[i]])
            pt_array_write(cli->option[options[i]], array->type, out, shape[0],
                           strchr(array->shape, ',') ? shape[1] : 0, error);
        if (out && cli_prints_result(&r->c))
            puts(pt_element_words(array->type, pt_load_bits(out, pt_types[array->type].size, 0))
                     .text);
    }
    cli_unmap_all(r, error);
}
