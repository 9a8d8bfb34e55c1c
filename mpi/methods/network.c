/* The network suite: each collective on n 64-bit words, with its time by the model. */
#include "ranks.h"

#include <limits.h>
#include <math.h>
#include <string.h>
#include <time.h>

static pt_cluster *cluster_of(const pt_app_call *c)
{
    return pt_ranks_of(c)->cluster;
}

/* ---- Data: a rank's input says whose it is ---- */

static uint64_t word(size_t rank, size_t i)
{
    return pt_random_at(rank + 1, i);
}

static void fill(const pt_app_data *d, size_t count)
{
    for (size_t i = 0; i < count; i++)
        ((uint64_t *)d->in[0])[i] = word(d->rank, i);
}

static void generate_one(const pt_app_data *d, pt_app_form form, pt_random *random)
{
    fill(d, d->n);
}

static void generate_each(const pt_app_data *d, pt_app_form form, pt_random *random)
{
    fill(d, d->ranks * d->n);
}

/* Block `block` of the output must be the sum of `count` ranks' inputs, from `offset` on. */
static const char *judge_block(const pt_app_data *d, size_t block, size_t first, size_t count,
                               size_t offset)
{
    for (size_t i = 0; i < d->n; i++) {
        uint64_t sum = 0;
        for (size_t rank = first; rank < first + count; rank++)
            sum += word(rank, offset + i);
        if (((const uint64_t *)d->out[0])[block * d->n + i] != sum)
            return "a word is not what was sent";
    }
    return NULL;
}

static const char *judge_blocks(const pt_app_data *d, size_t offset)
{
    const char *fault = NULL;
    for (size_t rank = 0; !fault && rank < d->ranks; rank++)
        fault = judge_block(d, rank, rank, 1, offset);
    return fault;
}

// clang-format off
static const char *judge_echo(const pt_app_data *d)       { return d->rank ? NULL : judge_block(d, 0, 0, 1, 0); }
static const char *judge_broadcast(const pt_app_data *d)  { return d->rank ? judge_block(d, 0, 0, 1, 0) : NULL; }
static const char *judge_scatter(const pt_app_data *d)    { return judge_block(d, 0, 0, 1, d->rank * d->n); }
static const char *judge_gather(const pt_app_data *d)     { return d->rank ? NULL : judge_blocks(d, 0); }
static const char *judge_allgather(const pt_app_data *d)  { return judge_blocks(d, 0); }
static const char *judge_all_to_all(const pt_app_data *d) { return judge_blocks(d, d->rank * d->n); }
static const char *judge_allreduce(const pt_app_data *d)  { return judge_block(d, 0, 0, d->ranks, 0); }
static const char *judge_prefix(const pt_app_data *d)     { return judge_block(d, 0, 0, d->rank + 1, 0); }
// clang-format on

static const char *judge_barrier(const pt_app_data *d)
{
    return *(const uint64_t *)d->out[0] == 0 ? NULL
                                             : "another rank left the barrier before this one came";
}

/* ---- Running ---- */

static void run_ping_pong(const pt_app_call *c)
{
    const double start = pt_begin_wait(cluster_of(c));
    pt_ping_pong(cluster_of(c), c->host->in[0], c->host->out[0], c->n * sizeof(uint64_t));
    pt_end_wait(cluster_of(c), start);
}

/* Those that have only MPI's own variant. */
static void run_exchange(const pt_app_call *c)
{
    const char *name = c->launcher->stage->variant->application;
    const int n = (int)c->n;
    MPI_Comm comm = cluster_of(c)->comm;
    const double start = pt_begin_wait(cluster_of(c));
    if (*name == 's' || *name == 'g')
        (*name == 's' ? MPI_Scatter : MPI_Gather)(c->host->in[0], n, MPI_UINT64_T, c->host->out[0],
                                                  n, MPI_UINT64_T, 0, comm);
    else
        (strcmp(name, "allgather") == 0 ? MPI_Allgather : MPI_Alltoall)(
            c->host->in[0], n, MPI_UINT64_T, c->host->out[0], n, MPI_UINT64_T, comm);
    pt_end_wait(cluster_of(c), start);
}

/* The search by name takes a good part of a barrier's time, so a turn's untimed run does it. */
static size_t algorithm_of(const pt_variant *variant)
{
    static const pt_variant *known;
    static size_t algorithm;
    if (variant != known)
        algorithm = pt_algorithm_of(variant->application, variant->name);
    known = variant;
    return algorithm;
}

/* Those that the library has, under the same names. */
static void run_algorithm(const pt_app_call *c)
{
    const pt_variant *variant = c->launcher->stage->variant;
    pt_payload payload = {c->host->in[0], c->host->out[0], c->n, sizeof(uint64_t),
                          MPI_UINT64_T,   MPI_SUM,         0};
    if (strcmp(variant->application, "broadcast") == 0)
        payload = (pt_payload){NULL, c->host->rank ? c->host->out[0] : c->host->in[0], c->n,
                               payload.size, .type = payload.type};
    if (strcmp(variant->application, "barrier") == 0)
        payload = (pt_payload){.size = 1};
    pt_run_algorithm(cluster_of(c), algorithm_of(variant), payload);
}

/* The first, a middle and the last rank are each late in turn, and count the others who say by then
 * that they are through. */
static void test_barrier(const pt_app_call *c)
{
    enum { THROUGH = 1 };
    pt_cluster *cluster = cluster_of(c);
    uint64_t *early = c->host->out[0];
    *early = 0;
    for (int turn = 0; turn < 3; turn++) {
        const int late = (cluster->ranks - 1) * turn / 2;
        for (int poll = 0, has_come = 0; cluster->rank == late && poll < 4;
             poll++, *early += (uint64_t)has_come) {
            nanosleep(&(struct timespec){0, 500000}, NULL);
            MPI_Iprobe(MPI_ANY_SOURCE, THROUGH, cluster->comm, &has_come, MPI_STATUS_IGNORE);
        }
        run_algorithm(c);
        for (int other = 1; cluster->rank == late && other < cluster->ranks; other++)
            MPI_Recv(NULL, 0, MPI_BYTE, MPI_ANY_SOURCE, THROUGH, cluster->comm, MPI_STATUS_IGNORE);
        if (cluster->rank != late)
            MPI_Send(NULL, 0, MPI_BYTE, late, THROUGH, cluster->comm);
    }
}

/* ---- The model (Grama, Gupta, Karypis and Kumar, "Introduction to parallel computing") ---- */

/* So many messages, one after another, each with this share of the n words. */
static double messages(const pt_app_call *c, double count, double share)
{
    return count *
           pt_message_ns(pt_ranks_of(c)->network, share * (double)(c->n * sizeof(uint64_t)));
}

static double p(const pt_app_call *c)
{
    return (double)c->host->ranks;
}

static double levels(const pt_app_call *c)
{
    return ceil(log2(p(c)));
}

/* Ranks beyond the largest cube add a step at each end. */
static double cube_steps(const pt_app_call *c)
{
    return exp2(levels(c)) == p(c) ? levels(c) : levels(c) + 1;
}

static double by_line(const pt_app_call *c)
{
    const double segments = (double)pt_ceil_div(c->n * sizeof(uint64_t), PT_SEGMENT_BYTES);
    return messages(c, p(c) - 2 + segments, 1 / segments);
}

static double by_mesh(const pt_app_call *c)
{
    const double columns = pt_mesh_columns((int)p(c));
    return messages(c, columns + ceil(p(c) / columns) - 2, 1);
}

// clang-format off
static double there_and_back(const pt_app_call *c) { return messages(c, 2, 1); }
static double by_doubling(const pt_app_call *c)    { return messages(c, levels(c), 1); }
static double by_halving(const pt_app_call *c)     { return messages(c, levels(c), (p(c) - 1) / fmax(levels(c), 1)); }
static double by_pairs(const pt_app_call *c)       { return messages(c, p(c) - 1, 1); }
static double by_ring(const pt_app_call *c)        { return messages(c, 2 * (p(c) - 1), 1 / p(c)); }
static double by_tree(const pt_app_call *c)        { return messages(c, 2 * levels(c), 1); }
static double by_cube(const pt_app_call *c)        { return messages(c, cube_steps(c), 1); }
static double by_either(const pt_app_call *c)      { return fmin(by_ring(c), by_cube(c)); }
static double by_counter(const pt_app_call *c)     { return messages(c, 2 * (p(c) - 1), 1); }
// clang-format on

/* ---- The table ---- */

static void one_word(pt_app_data *d)
{
    d->n = 1;
}

// clang-format off
#define COLLECTIVE(name, what, from, to, maker, its_judge) \
    .summary = (what), .in = {{"in", PT_U64, .shape = (from)}}, .out = {{"out", PT_U64, .shape = (to)}}, .most = INT_MAX, \
    .generate = (maker), .judge = (its_judge), .baseline = name "/mpi"

static const pt_app
    ping_pong = {COLLECTIVE("ping-pong", "from the first rank to the last, and back", "n", "n", generate_one, judge_echo)},
    broadcast = {COLLECTIVE("broadcast", "from rank 0 to all", "n", "n", generate_one, judge_broadcast)},
    scatter = {COLLECTIVE("scatter", "a block from rank 0 to each", "p,n", "n", generate_each, judge_scatter)},
    gather = {COLLECTIVE("gather", "a block from each to rank 0", "n", "p,n", generate_one, judge_gather)},
    allgather = {COLLECTIVE("allgather", "a block from each to all", "n", "p,n", generate_one, judge_allgather)},
    all_to_all = {COLLECTIVE("all-to-all", "a block from each to each", "p,n", "p,n", generate_each, judge_all_to_all)},
    allreduce = {COLLECTIVE("allreduce", "the sum over all ranks, to all", "n", "n", generate_one, judge_allreduce)},
    prefix = {COLLECTIVE("prefix", "the sum over the ranks up to each", "n", "n", generate_one, judge_prefix)},
    barrier = {COLLECTIVE("barrier", "none leaves until all have come", "n", "n", generate_one, judge_barrier), .extents = one_word};

#define VARIANT(app, method, its_rank, what) \
    {.primitive = PT_APPLICATION, .application = (app), .name = (method), .class = PT_CLASS_PORTABLE, .summary = (what), \
     .params = PT_NO_PARAMS, .rank = (its_rank), .distributed = true}
#define MPIS(app) VARIANT(app, "mpi", 0, "MPI's own")

const pt_method pt_ping_pong_mpi = {MPIS("ping-pong"), &ping_pong, run_ping_pong, NULL, there_and_back};
const pt_method pt_scatter_mpi = {MPIS("scatter"), &scatter, run_exchange, NULL, by_halving};
const pt_method pt_gather_mpi = {MPIS("gather"), &gather, run_exchange, NULL, by_halving};
const pt_method pt_allgather_mpi = {MPIS("allgather"), &allgather, run_exchange, NULL, by_halving};
const pt_method pt_all_to_all_mpi = {MPIS("all-to-all"), &all_to_all, run_exchange, NULL, by_pairs};

const pt_method pt_broadcast_mpi = {MPIS("broadcast"), &broadcast, run_algorithm, NULL, by_doubling};
const pt_method pt_broadcast_line = {VARIANT("broadcast", "line", 1, "from rank to rank, in segments"), &broadcast, run_algorithm, NULL, by_line};
const pt_method pt_broadcast_mesh = {VARIANT("broadcast", "mesh", 1, "along a row, and down each column"), &broadcast, run_algorithm, NULL, by_mesh};
const pt_method pt_broadcast_hypercube = {VARIANT("broadcast", "hypercube", 1, "across each dimension"), &broadcast, run_algorithm, NULL, by_doubling};

const pt_method pt_allreduce_mpi = {MPIS("allreduce"), &allreduce, run_algorithm, NULL, by_either};
const pt_method pt_allreduce_ring = {VARIANT("allreduce", "ring", 1, "each share goes round twice"), &allreduce, run_algorithm, NULL, by_ring};
const pt_method pt_allreduce_tree = {VARIANT("allreduce", "tree", 1, "up a binomial tree, and down"), &allreduce, run_algorithm, NULL, by_tree};
const pt_method pt_allreduce_hypercube = {VARIANT("allreduce", "hypercube", 1, "an exchange in each dimension"), &allreduce, run_algorithm, NULL, by_cube};

const pt_method pt_prefix_mpi = {MPIS("prefix"), &prefix, run_algorithm, NULL, by_doubling};
const pt_method pt_prefix_hypercube = {VARIANT("prefix", "hypercube", 1, "an exchange in each dimension"), &prefix, run_algorithm, NULL, by_doubling};

const pt_method pt_barrier_mpi = {MPIS("barrier"), &barrier, run_algorithm, test_barrier, by_cube};
const pt_method pt_barrier_counter = {VARIANT("barrier", "counter", 1, "rank 0 counts the others in"), &barrier, run_algorithm, test_barrier, by_counter};
const pt_method pt_barrier_tree = {VARIANT("barrier", "tree", 1, "up a binomial tree, and down"), &barrier, run_algorithm, test_barrier, by_tree};
const pt_method pt_barrier_butterfly = {VARIANT("barrier", "butterfly", 1, "an exchange in each dimension"), &barrier, run_algorithm, test_barrier, by_cube};
// clang-format on
