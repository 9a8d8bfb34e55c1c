#include "app_runner.h"

#include <string.h>

bool pt_app_open(pt_app_runner *runner, const pt_station *station, const pt_config *config,
                 pt_error *error)
{
    pt_engine *engine = station->engine;
    const pt_limits *limits = &engine->device.limits;
    *runner = (pt_app_runner){station, .method = pt_method_of(config->stage[0].variant)};
    if (!pt_config_accepts(config, limits, error) ||
        !pt_build_stage(&engine->programs, &config->stage[0], limits, &runner->stage, error))
        return false;
    const pt_config_text text = pt_config_format(config);
    const char *child = strchr(text.text, '+');
    if (!child)
        return true;
    const pt_options options = {"", child + 1, engine->programs.cache_folder, .may_block = true};
    const pt_status status =
        pt_create(station->context, engine->device.id, &options, &runner->own_engine);
    return status == PT_OK || pt_fail(error, status, "%s", pt_message(runner->own_engine));
}

void pt_app_close(pt_app_runner *runner)
{
    pt_workspace_release(&runner->workspace);
    pt_destroy(runner->own_engine);
    *runner = (pt_app_runner){0};
}

bool pt_app_do(pt_app_runner *runner, void (*step)(const pt_app_call *), const pt_app_data *host,
               const cl_mem *arrays, pt_error *error)
{
    const pt_station *station = runner->station;
    pt_launcher launcher = pt_station_launcher(station, &runner->stage, &runner->workspace, error);
    const pt_app_call call = {
        runner->own_engine ? runner->own_engine : station->engine,
        station->queue,
        host->n,
        host->m,
        host->k,
        {arrays[0], arrays[1], arrays[2], arrays[3]},
        {arrays[PT_OUT], arrays[PT_OUT + 1]},
        runner->stage.value,
        host,
        launcher.limits,
        &launcher,
        error,
        station->company,
    };
    if (host->n > 0)
        step(&call);
    pt_launcher_release(&launcher);
    if (runner->stage.program)
        pt_cl_ok(error, clFinish(station->queue), "clFinish");
    return error->status == PT_OK;
}
