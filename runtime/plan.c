#include "engine.h"
bool pt_plan_build(pt_plan *plan, pt_engine *engine, const pt_config *config, pt_error *error)
{
    const pt_limits *limits = &engine->device.limits;
    *plan = (pt_plan){.engine = engine, .root = config->root};
    if (!pt_config_accepts(config, limits, error))
        return false;
    for (unsigned i = 0; i < config->count; i++) {
        const pt_setting *setting = &config->stage[i];
        pt_stage *stage = &plan->stage[i];
        pthread_mutex_lock(&engine->build_lock);
        const bool built = pt_build_stage(&engine->programs, setting, limits, stage, error);
        pthread_mutex_unlock(&engine->build_lock);
        if (!built)
            return pt_blame(error, "%s", pt_config_format(config).text);
        for (unsigned c = 0; c < PT_MAX_CHILDREN && setting->variant->child[c]; c++)
            stage->child[c] = &plan->stage[setting->child[c]];
    }
    return true;
}

bool pt_plan_run(const pt_plan *plan, cl_command_queue queue, const pt_job *job,
                 const pt_events *events, pt_run_report *report, pt_error *error)
{
    pt_engine *engine = plan->engine;
    const pt_events none = {0};
    events = events ? events : &none;
    cl_command_queue_properties properties = 0;
    if (!pt_cl_ok(
            error,
            clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties, NULL),
            "clGetCommandQueueInfo"))
        return false;
    pthread_mutex_lock(&engine->lock);
    pt_lease *lease = pt_lease_take(&engine->leases, queue, error);
    pthread_mutex_unlock(&engine->lock);
    if (!lease)
        return false;

    pt_launcher l = {
        .context = engine->context,
        .queue = queue,
        .in_order = !(properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE),
        .limits = &engine->device.limits,
        .workspace = &lease->workspace,
        .wait_count = events->wait_count,
        .wait_list = events->wait_list,
        .error = error,
    };
    const bool ok = pt_enqueue(&l, &plan->stage[plan->root], *job);
    pthread_mutex_lock(&engine->lock);
    pt_lease_return(lease, &l);
    pthread_mutex_unlock(&engine->lock);

    report->enqueued = l.last != NULL;
    report->launches = l.launches;
    report->scratch_bytes = l.peak_scratch_bytes;
    if (ok && events->done)
        clRetainEvent(*events->done = l.last);
    if (ok && report->first)
        clRetainEvent(*report->first = l.first);
    pt_launcher_release(&l);
    return ok;
}
