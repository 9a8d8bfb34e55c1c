/* A primitive across the ranks as a subject, named by the config of its local kernels. The case's
 * size is each rank's. Its baseline is the same on rank 0 alone, so the speed-up is the efficiency
 * of weak scaling. */
#include "ranks.h"

#include "clock.h"
#include "generate.h"

#include <math.h>
#include <stdlib.h>

typedef struct state {
    pt_engine *engine; /* bound to the config */
    pt_cluster *cluster;
    pt_spread spread;
    json_t *local, *merge; /* samples of this rank's own time */
} state;

static bool prepare(pt_subject *subject, const char *name, pt_error *error)
{
    const pt_station *station = subject->station;
    const pt_case *c = &subject->workload->c;
    state *own = subject->state = pt_or_abort(calloc(1, sizeof *own));
    own->local = json_array();
    own->merge = json_array();
    if (pt_case_is_from_files(c) || c->problem.own || c->problem.predicate ||
        pt_is_mapped(&c->problem) || !pt_input_is_exact(c))
        return pt_fail(error, PT_REFUSED,
                       "across ranks, only built-in operators on exact, generated data are "
                       "verified; 'run' takes the rest");
    const pt_options options = {((pt_ranks *)station->company)->profile, name,
                                station->engine->programs.cache_folder, .may_block = true};
    const pt_status status =
        pt_create(station->context, station->engine->device.id, &options, &own->engine);
    if (status != PT_OK)
        pt_fail(error, status, "%s", pt_message(own->engine));
    return pt_agree(station, error, NULL) &&
           (own->cluster = pt_watched_cluster(own->engine, station->queue, error));
}

static bool restore(pt_subject *subject, unsigned copy, pt_error *error)
{
    return pt_workload_restore(subject->workload, true, copy, error);
}

static bool run(pt_subject *subject, unsigned copy, pt_error *error)
{
    state *own = subject->state;
    pt_cluster *cluster = own->cluster;
    const pt_workload *w = subject->workload;
    const pt_job job = pt_workload_job(w, copy);
    uint64_t initial = 0;
    pt_store_bits(&initial, pt_element_size(&w->c.problem), 0, w->initial.word[0]);
    pt_request request = {w->c.problem, job.count, .initial = job.seeded ? &initial : NULL};
    for (unsigned i = 0; i < PT_ARRAYS; i++)
        request.array[i] = (pt_buffer){job.span[i].buffer, job.span[i].offset};
    own->spread.out_count = job.count;
    cluster->waited_ns = cluster->merged_ns = 0;
    const double start = pt_now_ns();
    const bool ok = pt_cluster_submit(cluster, request, &own->spread, error);
    json_array_append_new(own->local,
                          json_real(pt_now_ns() - start - cluster->waited_ns - cluster->merged_ns));
    json_array_append_new(own->merge,
                          json_real(cluster->merged_ns / fmax(ceil(log2(cluster->ranks)), 1)));
    return ok;
}

static bool verify(pt_subject *subject, char **fault, pt_error *error)
{
    state *own = subject->state;
    pt_workload *w = subject->workload;
    if (pt_workload_poison(w, true, error))
        restore(subject, 0, error);
    if (run(subject, 0, error))
        pt_workload_download(w, error);
    if (pt_agree(subject->station, error, NULL))
        *fault = pt_judge_spread(own->cluster, w, &own->spread, error);
    return error->status == PT_OK;
}

static void describe(pt_subject *subject, json_t *outcome)
{
    const state *own = subject->state;
    if (!json_object_get(outcome, "samples_ns") || own->cluster->ranks == 1)
        return;
    json_object_set_new(outcome, "local_ns",
                        json_integer((json_int_t)pt_summarize(own->local).median));
    if (subject->workload->c.problem.primitive == PT_SORT)
        json_object_set_new(outcome, "merge_ns",
                            json_integer((json_int_t)pt_summarize(own->merge).median));
}

static void release(pt_subject *subject)
{
    state *own = subject->state;
    pt_mpi_destroy(own->cluster);
    pt_destroy(own->engine);
    json_decref(own->local);
    json_decref(own->merge);
}

const pt_subject_kind pt_spread_subject = {"plan",  prepare,  run,    verify,
                                           restore, describe, release};

/* ---- Alone ---- */

static bool prepare_alone(pt_subject *subject, const char *name, pt_error *error)
{
    return subject->workload->c.rank > 0 || pt_plan_subject.prepare(subject, name, error);
}

static bool run_alone(pt_subject *subject, unsigned copy, pt_error *error)
{
    return subject->workload->c.rank > 0 || pt_plan_subject.run(subject, copy, error);
}

static bool verify_alone(pt_subject *subject, char **fault, pt_error *error)
{
    return subject->workload->c.rank > 0 || pt_plan_subject.verify(subject, fault, error);
}

const pt_subject_kind pt_alone_subject = {"routine", prepare_alone, run_alone, verify_alone,
                                          .restore = restore};
