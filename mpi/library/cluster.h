/* The cluster, as the library's files and primtune-mpi see it. */
#ifndef PT_CLUSTER_H
#define PT_CLUSTER_H

#include "collectives.h"
#include "primtune_mpi.h"
#include "request.h"

#include <stdatomic.h>

enum { PT_MOST_PICKS = 64 };

struct pt_cluster {
    MPI_Comm comm;
    int rank, ranks;
    pt_engine *engine;
    cl_command_queue queue;
    pt_error error;

    bool synchronous;
    size_t piece_bytes; /* MPI counts in ints, so a longer message goes in pieces */
    struct pt_pick {    /* the first that covers a call decides it */
        size_t algorithm, least_words, most_words;
    } picks[PT_MOST_PICKS];
    size_t pick_count;

    pt_workspace workspace;
    cl_mem totals; /* room for an element of each rank, and two more */
    char *piece;   /* for a collective's own use */
    struct pt_part *parts;
    uint64_t *counts; /* six for each rank and for one more */

    atomic_uint *waits; /* if not NULL, goes up as a wait begins and ends, so is odd during one */
    double waited_ns, merged_ns;
};

/* What a rank tells the others of its elements. */
typedef struct pt_part {
    bool has_total, has_head;
    unsigned char total[PT_MOST_ELEMENT_BYTES]; /* from its last head on */
} pt_part;

/* MPI calls that wait go between these. */
double pt_begin_wait(pt_cluster *cluster);
void pt_end_wait(pt_cluster *cluster, double start);

/* Gives every rank the error of the first that has one. Returns whether there is none. */
bool pt_cluster_agree(pt_cluster *cluster, pt_error *error);

/* Sends to `to` while it receives from `from`. Either may be MPI_PROC_NULL. */
void pt_swap(pt_cluster *cluster, const void *sent, size_t sent_bytes, int to, void *received,
             size_t received_bytes, int from);

/* To completion, unless there is an error already. */
bool pt_run_locally(pt_cluster *cluster, pt_request request, pt_error *error);

/* What the five public calls come down to. */
typedef struct pt_spread {
    size_t out_count;    /* of a sort */
    size_t first, total; /* set by pack */
} pt_spread;

bool pt_cluster_submit(pt_cluster *cluster, pt_request request, pt_spread *spread, pt_error *error);

/* For that: each takes a request that every rank has checked. */
void pt_spread_fold(pt_cluster *cluster, pt_request request, pt_error *error);
void pt_spread_pack(pt_cluster *cluster, pt_request request, pt_spread *spread, pt_error *error);
void pt_spread_sort(pt_cluster *cluster, pt_request request, size_t out_count, pt_error *error);

#endif
