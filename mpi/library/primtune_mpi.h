/* primtune's primitives over an array that is spread across MPI ranks, in the order of the ranks.
 *
 *     pt_cluster *cluster;
 *     pt_mpi_create(MPI_COMM_WORLD, engine, queue, NULL, &cluster);
 *     pt_mpi_scan(cluster, &(pt_scan_args){.type = PT_U32, .count = mine, .in = {in}, .out =
 * {out}}); pt_mpi_destroy(cluster);
 *
 * Every rank makes every call, with the same arguments but for its own count and buffers. A part
 * may be empty. A call returns when the rank's output is complete. If a primitive fails on one rank
 * it fails on all, with one status and a message that names the rank. */
#ifndef PT_PRIMTUNE_MPI_H
#define PT_PRIMTUNE_MPI_H

#include "primtune.h"

#include <mpi.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct pt_cluster pt_cluster;

typedef struct pt_mpi_options {
    /* Such as "allreduce/ring,barrier/tree". The others are as the profile of rank 0's engine says,
     * and failing that MPI's own. */
    const char *collectives;
    bool synchronous; /* no send completes before its receive has begun: for tests */
} pt_mpi_options;

/* The engine and the queue must outlast it. `options` may be NULL. After a failure *cluster serves
 * only pt_mpi_message and pt_mpi_destroy. Use it from one thread at a time. */
pt_status pt_mpi_create(MPI_Comm comm, pt_engine *engine, cl_command_queue queue,
                        const pt_mpi_options *options, pt_cluster **cluster);
void pt_mpi_destroy(pt_cluster *cluster);
const char *pt_mpi_message(const pt_cluster *cluster);

/* ---- Primitives. The `i` of a map or a predicate counts through the whole array ---- */

/* Every rank gets the result. */
pt_status pt_mpi_reduce(pt_cluster *cluster, const pt_reduce_args *args);

pt_status pt_mpi_scan(pt_cluster *cluster, const pt_scan_args *args);
pt_status pt_mpi_segscan(pt_cluster *cluster, const pt_segscan_args *args);

/* What a rank keeps stays with it, and is counted in its `kept`. `first` receives where that starts
 * in the whole output, and `total` the length of that. Either may be NULL. */
pt_status pt_mpi_pack(pt_cluster *cluster, const pt_pack_args *args, size_t *first, size_t *total);

/* Each rank gets exactly `out_count` records, whatever the keys: usually as many as it gave. The
 * ranks' must add up to their counts. Stable across ranks. There is no segmented form. */
pt_status pt_mpi_sort(pt_cluster *cluster, const pt_sort_args *args, size_t out_count);

/* ---- Collectives on the host, by the tuned variant. A type must have no gaps, and `in` and `out`
 * must not overlap. MPI's errors go to the communicator's handler ---- */

void pt_mpi_allreduce(pt_cluster *cluster, const void *in, void *out, size_t count,
                      MPI_Datatype type, MPI_Op op);

/* As MPI_Scan. */
void pt_mpi_prefix(pt_cluster *cluster, const void *in, void *out, size_t count, MPI_Datatype type,
                   MPI_Op op);

void pt_mpi_broadcast(pt_cluster *cluster, void *data, size_t count, MPI_Datatype type, int root);
void pt_mpi_barrier(pt_cluster *cluster);

#ifdef __cplusplus
}
#endif

#endif
