#include "cluster.h"

#include "clock.h"
#include "text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

double pt_begin_wait(pt_cluster *cluster)
{
    if (cluster->waits)
        atomic_store_explicit(cluster->waits, *cluster->waits | 1, memory_order_relaxed);
    return pt_now_ns();
}

void pt_end_wait(pt_cluster *cluster, double start)
{
    cluster->waited_ns += pt_now_ns() - start;
    if (cluster->waits)
        atomic_store_explicit(cluster->waits, (*cluster->waits | 1) + 1, memory_order_relaxed);
}

static bool agree_in(MPI_Comm comm, pt_error *error)
{
    int rank = 0;
    MPI_Comm_rank(comm, &rank);
    int first = error->status == PT_OK ? INT32_MAX : rank;
    MPI_Allreduce(MPI_IN_PLACE, &first, 1, MPI_INT, MPI_MIN, comm);
    if (first == INT32_MAX)
        return true;
    struct {
        pt_status status;
        char text[1 << 14];
    } news = {.status = error->status};
    if (rank == first)
        snprintf(news.text, sizeof news.text, "%s", pt_error_text(error));
    MPI_Bcast(&news, sizeof news, MPI_BYTE, first, comm);
    pt_error_clear(error);
    return strncmp(news.text, "rank ", 5) == 0
               ? pt_fail(error, news.status, "%s", news.text) /* agreed before */
               : pt_fail(error, news.status, "rank %d: %s", first, news.text);
}

bool pt_cluster_agree(pt_cluster *cluster, pt_error *error)
{
    const double start = pt_begin_wait(cluster);
    const bool ok = agree_in(cluster->comm, error);
    pt_end_wait(cluster, start);
    return ok;
}

/* ---- Life ---- */

static void add_pick(pt_cluster *cluster, size_t algorithm, size_t least, size_t most)
{
    if (algorithm < PT_ALGORITHMS && cluster->pick_count < PT_MOST_PICKS)
        cluster->picks[cluster->pick_count++] = (struct pt_pick){algorithm, least, most};
}

static void pick_algorithms(pt_cluster *cluster, const char *named, pt_error *error)
{
    for (; *named; named += strspn(named, ", ")) {
        const size_t length = strcspn(named, ", ");
        const size_t algorithm = pt_find_algorithm(named, length);
        if (algorithm == PT_ALGORITHMS)
            pt_fail(error, PT_INVALID,
                    "there is no collective '%.*s'; see 'primtune-mpi list network'", (int)length,
                    named);
        add_pick(cluster, algorithm, 0, SIZE_MAX);
        named += length;
    }
    const pt_tuning *tuning = &cluster->engine->chooser.tuning;
    const pt_model model = pt_model_of(&cluster->engine->device);
    for (const pt_profile_entry *e = tuning->entries; e < tuning->entries + tuning->count; e++)
        if (e->problem.application && e->problem.ranks == (unsigned)cluster->ranks &&
            pt_model_fits(&e->model, &model))
            add_pick(cluster, pt_find_algorithm(e->config, strlen(e->config)), e->min_size,
                     e->max_size);
}

static void set_up(pt_cluster *made, const pt_mpi_options *options, pt_error *error)
{
    const size_t ranks = (size_t)made->ranks;
    if (!made->engine || !made->engine->usable || !made->queue) {
        pt_fail(error, PT_INVALID, "pt_mpi_create needs an engine that works, and a queue");
        return;
    }
    cl_int code = CL_SUCCESS;
    made->totals = clCreateBuffer(made->engine->context, CL_MEM_READ_WRITE,
                                  (ranks + 2) * PT_MOST_ELEMENT_BYTES, NULL, &code);
    pt_cl_ok(error, code, "clCreateBuffer");
    made->piece = pt_calloc(error, 2, PT_FOLDED_BYTES);
    made->parts = pt_calloc(error, 2 * ranks + 1, sizeof *made->parts);
    made->counts = pt_calloc(error, 6 * (ranks + 1), sizeof *made->counts);
    pick_algorithms(made, options->collectives ? options->collectives : "", error);
}

pt_status pt_mpi_create(MPI_Comm comm, pt_engine *engine, cl_command_queue queue,
                        const pt_mpi_options *options, pt_cluster **cluster)
{
    pt_cluster made = {.engine = engine,
                       queue,
                       .synchronous = options && options->synchronous,
                       .piece_bytes = 1 << 30};
    pt_error *error = &made.error;
    MPI_Comm_dup(comm, &made.comm);
    MPI_Comm_rank(comm, &made.rank);
    MPI_Comm_size(comm, &made.ranks);
    *cluster = pt_calloc(error, 1, sizeof made);
    if (*cluster)
        set_up(&made, options ? options : &(pt_mpi_options){0}, error);
    if (agree_in(made.comm, error)) { /* ranks that chose differently would wait for ever */
        MPI_Bcast(made.picks, sizeof made.picks, MPI_BYTE, 0, made.comm);
        MPI_Bcast(&made.pick_count, sizeof made.pick_count, MPI_BYTE, 0, made.comm);
    } else {
        MPI_Comm_free(&made.comm);
    }
    const pt_status status = error->status;
    if (*cluster)
        **cluster = made;
    else
        pt_error_clear(error);
    return status;
}

void pt_mpi_destroy(pt_cluster *cluster)
{
    if (!cluster)
        return;
    if (cluster->comm != MPI_COMM_NULL)
        MPI_Comm_free(&cluster->comm);
    if (cluster->totals)
        clReleaseMemObject(cluster->totals);
    pt_workspace_release(&cluster->workspace);
    pt_error_clear(&cluster->error);
    free(cluster->piece);
    free(cluster->parts);
    free(cluster->counts);
    free(cluster);
}

const char *pt_mpi_message(const pt_cluster *cluster)
{
    return pt_error_text(cluster ? &cluster->error : &(pt_error){PT_NO_MEMORY, NULL});
}

/* ---- Calls ---- */

bool pt_run_locally(pt_cluster *cluster, pt_request request, pt_error *error)
{
    return error->status == PT_OK &&
           pt_submit(cluster->engine, cluster->queue, request, NULL, error) &&
           pt_cl_ok(error, clFinish(cluster->queue), "clFinish");
}

/* A sort's output has a length of its own, so where that differs each side is checked by itself. */
static void check(const pt_cluster *cluster, pt_request request, size_t out_count, pt_error *error)
{
    if (request.problem.primitive == PT_SEGSORT)
        pt_fail(error, PT_REFUSED, "a segmented sort is not distributed");
    if (request.problem.primitive == PT_SORT && out_count != request.count) {
        pt_request output = request;
        output.count = out_count;
        output.array[PT_IN] = request.array[PT_OUT];
        output.array[PT_VALUES_IN] = request.array[PT_VALUES_OUT];
        pt_request_check(cluster->engine, output, error);
        request.array[PT_OUT] = request.array[PT_IN];
        request.array[PT_VALUES_OUT] = request.array[PT_VALUES_IN];
    }
    pt_request_check(cluster->engine, request, error);
}

bool pt_cluster_submit(pt_cluster *cluster, pt_request request, pt_spread *spread, pt_error *error)
{
    const pt_primitive primitive = request.problem.primitive;
    request.problem.ranks = 0;
    check(cluster, request, spread->out_count, error);
    pt_cl_ok(error, clFinish(cluster->queue), "clFinish");
    if (!pt_cluster_agree(cluster, error))
        return false;
    if (request.problem.map || request.problem.predicate) {
        uint64_t end = 0;
        pt_mpi_prefix(cluster, &(uint64_t){request.count}, &end, 1, MPI_UINT64_T, MPI_SUM);
        request.first_index += end - request.count;
    }
    if (primitive == PT_SORT)
        pt_spread_sort(cluster, request, spread->out_count, error);
    else if (primitive == PT_PACK)
        pt_spread_pack(cluster, request, spread, error);
    else
        pt_spread_fold(cluster, request, error);
    return pt_cluster_agree(cluster, error);
}

static pt_status call(pt_cluster *cluster, pt_request request, pt_spread *spread)
{
    if (!cluster || cluster->comm == MPI_COMM_NULL)
        return PT_INVALID;
    pt_error_clear(&cluster->error);
    pt_cluster_submit(cluster, request, spread, &cluster->error);
    return cluster->error.status;
}

pt_status pt_mpi_reduce(pt_cluster *cluster, const pt_reduce_args *args)
{
    return call(cluster, pt_reduce_request(args), &(pt_spread){0});
}

pt_status pt_mpi_scan(pt_cluster *cluster, const pt_scan_args *args)
{
    return call(cluster, pt_scan_request(args), &(pt_spread){0});
}

pt_status pt_mpi_segscan(pt_cluster *cluster, const pt_segscan_args *args)
{
    return call(cluster, pt_segscan_request(args), &(pt_spread){0});
}

pt_status pt_mpi_pack(pt_cluster *cluster, const pt_pack_args *args, size_t *first, size_t *total)
{
    pt_spread spread = {0};
    const pt_status status = call(cluster, pt_pack_request(args), &spread);
    if (first)
        *first = spread.first;
    if (total)
        *total = spread.total;
    return status;
}

pt_status pt_mpi_sort(pt_cluster *cluster, const pt_sort_args *args, size_t out_count)
{
    return call(cluster, pt_sort_request(args), &(pt_spread){.out_count = out_count});
}
