#include "ranks.h"

#include "clock.h"
#include "watchdog.h"

#include <stdlib.h>
#include <string.h>

static pt_cluster *cluster_of(pt_company *company)
{
    return ((pt_ranks *)company)->cluster;
}

static double largest(pt_company *company, double number)
{
    const double start = pt_begin_wait(cluster_of(company));
    MPI_Allreduce(MPI_IN_PLACE, &number, 1, MPI_DOUBLE, MPI_MAX, cluster_of(company)->comm);
    pt_end_wait(cluster_of(company), start);
    return number;
}

static bool agree(pt_company *company, pt_error *error, char **fault)
{
    const bool ok = pt_cluster_agree(cluster_of(company), error);
    if (fault) {
        pt_error verdict = {*fault ? PT_INVALID : PT_OK, *fault};
        pt_cluster_agree(cluster_of(company), &verdict);
        *fault = verdict.message;
    }
    return ok;
}

static bool submit(pt_company *company, pt_request request, pt_error *error)
{
    return pt_cluster_submit(cluster_of(company), request, &(pt_spread){.out_count = request.count},
                             error);
}

static void *gather(pt_company *company, const void *bytes, size_t *count)
{
    pt_cluster *c = cluster_of(company);
    MPI_Gather(&(uint64_t){*count}, 1, MPI_UINT64_T, c->counts, 1, MPI_UINT64_T, 0, c->comm);
    if (c->rank > 0) {
        pt_swap(c, bytes, *count, 0, NULL, 0, MPI_PROC_NULL);
        return NULL;
    }
    size_t total = 0;
    for (int rank = 0; rank < c->ranks; rank++)
        total += c->counts[rank];
    char *all = memcpy(pt_or_abort(malloc(total + 1)), bytes, *count);
    for (int rank = 1; rank < c->ranks; *count += c->counts[rank++])
        pt_swap(c, NULL, 0, MPI_PROC_NULL, all + *count, c->counts[rank], rank);
    return all;
}

pt_cluster *pt_watched_cluster(pt_engine *engine, cl_command_queue queue, pt_error *error)
{
    pt_cluster *cluster = NULL;
    const pt_status status = pt_mpi_create(MPI_COMM_WORLD, engine, queue, NULL, &cluster);
    if (status == PT_OK) {
        cluster->waits = &pt_waits;
        return cluster;
    }
    pt_fail(error, status, "%s", pt_mpi_message(cluster));
    pt_mpi_destroy(cluster);
    return NULL;
}

bool pt_ranks_open(pt_ranks *ranks, pt_station *station, const char *profile, pt_error *error)
{
    *ranks = (pt_ranks){{largest, agree, submit, gather, &pt_spread_subject, &pt_alone_subject},
                        pt_watched_cluster(station->engine, station->queue, error),
                        .profile = profile};
    station->company = &ranks->company;
    return ranks->cluster;
}

void pt_ranks_close(pt_ranks *ranks)
{
    pt_mpi_destroy(ranks->cluster);
    ranks->cluster = NULL;
}

void pt_ping_pong(pt_cluster *cluster, const void *in, void *out, size_t bytes)
{
    const int last = cluster->ranks - 1;
    if (cluster->rank == 0 && last > 0)
        pt_swap(cluster, in, bytes, last, NULL, 0, MPI_PROC_NULL);
    if (cluster->rank == 0 || cluster->rank == last)
        pt_swap(cluster, in, bytes, last ? MPI_PROC_NULL : 0, out, bytes, last - cluster->rank);
    if (cluster->rank == last && last > 0)
        pt_swap(cluster, out, bytes, 0, NULL, 0, MPI_PROC_NULL);
}

json_t *pt_measure_network(pt_ranks *ranks)
{
    enum { LONGEST = 8 << 20, SAMPLES = 15 };
    pt_cluster *cluster = ranks->cluster;
    if (cluster->ranks == 1)
        return NULL;
    char *words = memset(pt_or_abort(malloc((size_t)2 * LONGEST)), 1, (size_t)2 * LONGEST);
    json_t *points = json_array();
    for (size_t bytes = 8; bytes <= LONGEST; bytes *= 4) {
        double times[SAMPLES];
        for (size_t i = 0; i < SAMPLES; i++) {
            const double start = pt_now_ns();
            pt_ping_pong(cluster, words, words + LONGEST, bytes);
            times[i] = (pt_now_ns() - start) / 2;
        }
        json_array_append_new(
            points, json_pack("[I, f]", (json_int_t)bytes, pt_quantile(times, SAMPLES, 0.5)));
    }
    free(words);
    ranks->network = pt_fit_network(points);
    MPI_Bcast(&ranks->network, 2, MPI_DOUBLE, 0, cluster->comm);
    return json_pack("{s:f, s:f, s:o}", "start_ns", ranks->network.start_ns, "byte_ns",
                     ranks->network.byte_ns, "points", points);
}
