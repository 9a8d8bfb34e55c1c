/* Jacobi's iteration across ranks: each takes a block of rows, and all gather x after each step. */
#include "apps/parts.h"
#include "ranks.h"

#include <math.h>

static size_t first_row(const pt_app_call *c, size_t rank)
{
    return c->n * rank / c->host->ranks;
}

static double largest(const pt_app_call *c, double norm)
{
    pt_cluster *cluster = pt_ranks_of(c)->cluster;
    double all = 0;
    pt_cluster_agree(cluster, c->error);
    pt_mpi_allreduce(cluster, &(double){isnan(norm) ? INFINITY : norm}, &all, 1, MPI_DOUBLE,
                     MPI_MAX);
    return all;
}

static void share(const pt_app_call *c)
{
    pt_cluster *cluster = pt_ranks_of(c)->cluster;
    const size_t ranks = c->host->ranks;
    double *x = pt_app_memory(c->host, c->n * sizeof *x + 2 * ranks * sizeof(int));
    int *counts = (int *)(x + c->n);
    for (size_t rank = 0; rank < ranks; rank++) {
        counts[rank] = (int)(first_row(c, rank + 1) - first_row(c, rank));
        counts[ranks + rank] = (int)first_row(c, rank);
    }
    pt_app_read(c, c->out[0], 0, x, c->n * sizeof *x);
    const double start = pt_begin_wait(cluster);
    MPI_Allgatherv(MPI_IN_PLACE, 0, MPI_DOUBLE, x, counts, counts + ranks, MPI_DOUBLE,
                   cluster->comm);
    pt_end_wait(cluster, start);
    pt_app_write(c, c->out[0], x, c->n * sizeof *x);
}

static void run(const pt_app_call *c)
{
    const size_t first = first_row(c, c->host->rank);
    pt_iterate(c, first, first_row(c, c->host->rank + 1) - first, largest, share);
}

const pt_method pt_jacobi_allgather = {
    {PT_METHOD("jacobi", "allgather", PT_CLASS_PORTABLE, "a block of rows for each rank"),
     .params = pt_product_params, .suggest = pt_product_suggest, .distributed = true,
     .text = {pt_product_kernels, pt_jacobi_kernels}},
    &pt_jacobi,
    .run = run,
};
