/* The ranks as the company of a distributed trial. */
#ifndef PT_RANKS_H
#define PT_RANKS_H

#include "cluster.h"
#include "network.h"
#include "subject.h"

typedef struct pt_ranks {
    pt_company company; /* first, so that a method can get from it to the rest */
    pt_cluster *cluster;
    pt_network network;
    const char *profile; /* or NULL */
} pt_ranks;

/* Every rank calls these. After a failure it still needs closing. */
bool pt_ranks_open(pt_ranks *ranks, pt_station *station, const char *profile, pt_error *error);
void pt_ranks_close(pt_ranks *ranks);

/* Times messages between the first rank and the last. Rank 0 gets a result file's "network", and
 * every rank the fit. With one rank there is none. */
json_t *pt_measure_network(pt_ranks *ranks);

/* There and back between those two. */
void pt_ping_pong(pt_cluster *cluster, const void *in, void *out, size_t bytes);

/* A cluster that the watchdog can see into. */
pt_cluster *pt_watched_cluster(pt_engine *engine, cl_command_queue queue, pt_error *error);

static inline pt_ranks *pt_ranks_of(const pt_app_call *c)
{
    return (pt_ranks *)c->company;
}

/* ---- spread_subject.c ---- */

extern const pt_subject_kind pt_spread_subject, pt_alone_subject;

/* ---- spread_oracle.c: what is wrong with the output on the host, or NULL. Every rank calls it
 * ---- */

char *pt_judge_spread(pt_cluster *cluster, pt_workload *w, const pt_spread *spread,
                      pt_error *error);

#endif
