#include "cluster.h"

#include <string.h>

enum { NOBODY = MPI_PROC_NULL };

void pt_swap(pt_cluster *cluster, const void *sent, size_t sent_bytes, int to, void *received,
             size_t received_bytes, int from)
{
    const size_t piece = cluster->piece_bytes;
    for (size_t at = 0; at == 0 || at < pt_max(sent_bytes, received_bytes); at += piece) {
        MPI_Request requests[2];
        const size_t sent_at = pt_min(at, sent_bytes);
        const size_t received_at = pt_min(at, received_bytes);
        MPI_Irecv(received ? (char *)received + received_at : NULL,
                  (int)pt_min(received_bytes - received_at, piece), MPI_BYTE,
                  at == 0 || at < received_bytes ? from : NOBODY, 0, cluster->comm, &requests[0]);
        const void *start = sent ? (const char *)sent + sent_at : NULL;
        const int length = (int)pt_min(sent_bytes - sent_at, piece);
        const int taker = at == 0 || at < sent_bytes ? to : NOBODY;
        if (cluster->synchronous)
            MPI_Issend(start, length, MPI_BYTE, taker, 0, cluster->comm, &requests[1]);
        else
            MPI_Isend(start, length, MPI_BYTE, taker, 0, cluster->comm, &requests[1]);
        MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    }
}

static size_t bytes_of(pt_payload p)
{
    return p.count * p.size;
}

static void send_to(pt_cluster *c, pt_payload p, int to)
{
    pt_swap(c, p.out, bytes_of(p), to, NULL, 0, NOBODY);
}

static void receive_from(pt_cluster *c, pt_payload p, int from)
{
    pt_swap(c, NULL, 0, NOBODY, p.out, bytes_of(p), from);
}

/* `to` becomes `from` op `to`. */
static void fold(pt_payload p, const void *from, void *to)
{
    if (p.count > 0)
        MPI_Reduce_local(from, to, (int)p.count, p.type, p.op);
}

/* Sends `sent` to `to`, and folds what `from` sends into `p`. */
static void swap_and_fold(pt_cluster *c, pt_payload sent, int to, pt_payload p, int from)
{
    pt_swap(c, sent.out, bytes_of(sent), to, c->piece, bytes_of(p), from);
    fold(p, c->piece, p.out);
}

static pt_payload slice(pt_payload p, size_t first, size_t end)
{
    p.in += p.in ? first * p.size : 0;
    p.out += p.out ? first * p.size : 0;
    p.count = end - first;
    return p;
}

/* ---- Broadcast: ranks are numbered from the root ---- */

static int from_root(const pt_cluster *c, pt_payload p)
{
    return (c->rank - p.root + c->ranks) % c->ranks;
}

static int rank_at(const pt_cluster *c, pt_payload p, int number)
{
    return number < 0 || number >= c->ranks ? NOBODY : (number + p.root) % c->ranks;
}

static void broadcast_by_mpi(pt_cluster *c, pt_payload p)
{
    MPI_Bcast(p.out, (int)p.count, p.type, p.root, c->comm);
}

static void broadcast_by_line(pt_cluster *c, pt_payload p)
{
    const size_t step = pt_max(PT_SEGMENT_BYTES / p.size, 1);
    for (size_t first = 0; first < p.count; first += step) {
        const pt_payload segment = slice(p, first, pt_min(first + step, p.count));
        receive_from(c, segment, rank_at(c, p, from_root(c, p) - 1));
        send_to(c, segment, rank_at(c, p, from_root(c, p) + 1));
    }
}

int pt_mesh_columns(int ranks)
{
    int columns = 1;
    while (columns * columns < ranks)
        columns++;
    return columns;
}

/* Along the first row, and down each column. */
static void broadcast_by_mesh(pt_cluster *c, pt_payload p)
{
    const int columns = pt_mesh_columns(c->ranks);
    const int me = from_root(c, p);
    receive_from(c, p, rank_at(c, p, me < columns ? me - 1 : me - columns));
    if (me + 1 < columns)
        send_to(c, p, rank_at(c, p, me + 1));
    send_to(c, p, rank_at(c, p, me + columns));
}

/* In each dimension, those that have it pass it across. */
static void broadcast_by_hypercube(pt_cluster *c, pt_payload p)
{
    const int me = from_root(c, p);
    for (int bit = 1; bit < c->ranks; bit *= 2) {
        if (me < bit)
            send_to(c, p, rank_at(c, p, me + bit));
        else if (me < 2 * bit)
            receive_from(c, p, rank_at(c, p, me - bit));
    }
}

/* ---- Reduction and scan. But for MPI's own, `out` starts as a copy of `in` ---- */

static void allreduce_by_mpi(pt_cluster *c, pt_payload p)
{
    MPI_Allreduce(p.in, p.out, (int)p.count, p.type, p.op, c->comm);
}

static pt_payload share(const pt_cluster *c, pt_payload p, int number)
{
    const size_t ranks = (size_t)c->ranks;
    const size_t which = (size_t)(number + 2 * c->ranks) % ranks;
    return slice(p, p.count * which / ranks, p.count * (which + 1) / ranks);
}

/* Each share goes round once to be summed, and once more to be passed on. */
static void allreduce_by_ring(pt_cluster *c, pt_payload p)
{
    const int next = (c->rank + 1) % c->ranks;
    const int previous = (c->rank + c->ranks - 1) % c->ranks;
    for (int step = 0; step < 2 * (c->ranks - 1); step++) {
        const pt_payload sent = share(c, p, c->rank - step);
        const pt_payload coming = share(c, p, c->rank - step - 1);
        if (step < c->ranks - 1)
            swap_and_fold(c, sent, next, coming, previous);
        else
            pt_swap(c, sent.out, bytes_of(sent), next, coming.out, bytes_of(coming), previous);
    }
}

static void allreduce_by_tree(pt_cluster *c, pt_payload p)
{
    for (int bit = 1; bit < c->ranks && c->rank % bit == 0; bit *= 2) {
        if (c->rank & bit)
            send_to(c, p, c->rank - bit);
        else if (c->rank + bit < c->ranks)
            swap_and_fold(c, slice(p, 0, 0), NOBODY, p, c->rank + bit);
    }
    broadcast_by_hypercube(c, p);
}

/* A rank beyond the largest cube has a partner within it that acts for both. */
static void allreduce_by_hypercube(pt_cluster *c, pt_payload p)
{
    const int cube = (int)pt_power_within((size_t)c->ranks, 1, 1U << 30);
    if (c->rank >= cube) {
        send_to(c, p, c->rank - cube);
        receive_from(c, p, c->rank - cube);
        return;
    }
    const bool has_partner = c->rank + cube < c->ranks;
    if (has_partner)
        swap_and_fold(c, slice(p, 0, 0), NOBODY, p, c->rank + cube);
    for (int bit = 1; bit < cube; bit *= 2)
        swap_and_fold(c, p, c->rank ^ bit, p, c->rank ^ bit);
    if (has_partner)
        send_to(c, p, c->rank + cube);
}

static void prefix_by_mpi(pt_cluster *c, pt_payload p)
{
    MPI_Scan(p.in, p.out, (int)p.count, p.type, p.op, c->comm);
}

/* Neighbours exchange their subcubes' totals. A lower subcube is always whole, so missing ranks
 * spoil no total that is used. */
static void prefix_by_hypercube(pt_cluster *c, pt_payload p)
{
    pt_payload total = p;
    total.out = memcpy(c->piece + PT_FOLDED_BYTES, p.out, bytes_of(p));
    for (int bit = 1; bit < c->ranks; bit *= 2) {
        if ((c->rank ^ bit) >= c->ranks)
            continue;
        swap_and_fold(c, total, c->rank ^ bit, total, c->rank ^ bit);
        if (c->rank & bit)
            fold(p, c->piece, p.out);
    }
}

/* ---- Barrier: a tree or a butterfly is a reduction of nothing ---- */

static void barrier_by_mpi(pt_cluster *c, pt_payload p)
{
    MPI_Barrier(c->comm);
}

static void barrier_by_counter(pt_cluster *c, pt_payload p)
{
    for (int other = 1; c->rank == 0 && other < c->ranks; other++)
        receive_from(c, p, other);
    for (int other = 1; c->rank == 0 && other < c->ranks; other++)
        send_to(c, p, other);
    send_to(c, p, c->rank > 0 ? 0 : NOBODY);
    receive_from(c, p, c->rank > 0 ? 0 : NOBODY);
}

/* ---- Choosing ---- */

enum { ALLREDUCE = 0, PREFIX = 4, BROADCAST = 6, BARRIER = 10 };

static const struct {
    const char *name;
    size_t family; /* the index of MPI's own */
    void (*run)(pt_cluster *c, pt_payload p);
} algorithms[PT_ALGORITHMS] = {
    [ALLREDUCE] = {"allreduce/mpi", ALLREDUCE, allreduce_by_mpi},
    {"allreduce/ring", ALLREDUCE, allreduce_by_ring},
    {"allreduce/tree", ALLREDUCE, allreduce_by_tree},
    {"allreduce/hypercube", ALLREDUCE, allreduce_by_hypercube},
    [PREFIX] = {"prefix/mpi", PREFIX, prefix_by_mpi},
    {"prefix/hypercube", PREFIX, prefix_by_hypercube},
    [BROADCAST] = {"broadcast/mpi", BROADCAST, broadcast_by_mpi},
    {"broadcast/line", BROADCAST, broadcast_by_line},
    {"broadcast/mesh", BROADCAST, broadcast_by_mesh},
    {"broadcast/hypercube", BROADCAST, broadcast_by_hypercube},
    [BARRIER] = {"barrier/mpi", BARRIER, barrier_by_mpi},
    {"barrier/counter", BARRIER, barrier_by_counter},
    {"barrier/tree", BARRIER, allreduce_by_tree},
    {"barrier/butterfly", BARRIER, allreduce_by_hypercube},
};

size_t pt_find_algorithm(const char *name, size_t length)
{
    size_t i = 0;
    while (i < PT_ALGORITHMS && !(strlen(algorithms[i].name) == length &&
                                  strncmp(algorithms[i].name, name, length) == 0))
        i++;
    return i;
}

size_t pt_algorithm_of(const char *collective, const char *variant)
{
    char name[32];
    char *end = stpcpy(stpcpy(stpcpy(name, collective), "/"), variant);
    return pt_find_algorithm(name, (size_t)(end - name));
}

void pt_run_algorithm(pt_cluster *cluster, size_t algorithm, pt_payload payload)
{
    const bool copies = payload.in && algorithm != algorithms[algorithm].family;
    const size_t step = pt_max((copies ? PT_FOLDED_BYTES : cluster->piece_bytes) / payload.size, 1);
    const double start = pt_begin_wait(cluster);
    for (size_t first = 0; first == 0 || first < payload.count; first += step) {
        const pt_payload piece = slice(payload, first, pt_min(first + step, payload.count));
        if (copies)
            memcpy(piece.out, piece.in, bytes_of(piece));
        algorithms[algorithm].run(cluster, piece);
    }
    pt_end_wait(cluster, start);
}

/* Only MPI's own keep the order of an operator's operands, and take elements of any size. */
static void run_family(pt_cluster *cluster, size_t family, pt_payload payload)
{
    int size = 0;
    int commutes = 1;
    MPI_Type_size(payload.type, &size);
    if (family < BROADCAST)
        MPI_Op_commutative(payload.op, &commutes);
    payload.size = pt_max((size_t)size, 1);
    const size_t words = pt_ceil_div(bytes_of(payload), sizeof(uint64_t));
    size_t algorithm = family;
    for (size_t i = cluster->pick_count; commutes && size <= PT_FOLDED_BYTES && i-- > 0;) {
        const struct pt_pick *pick = &cluster->picks[i];
        if (algorithms[pick->algorithm].family == family &&
            (family == BARRIER || (pick->least_words <= words && words <= pick->most_words)))
            algorithm = pick->algorithm;
    }
    if (payload.count > 0 || family == BARRIER)
        pt_run_algorithm(cluster, algorithm, payload);
}

void pt_mpi_allreduce(pt_cluster *cluster, const void *in, void *out, size_t count,
                      MPI_Datatype type, MPI_Op op)
{
    run_family(cluster, ALLREDUCE, (pt_payload){in, out, count, .type = type, op});
}

void pt_mpi_prefix(pt_cluster *cluster, const void *in, void *out, size_t count, MPI_Datatype type,
                   MPI_Op op)
{
    run_family(cluster, PREFIX, (pt_payload){in, out, count, .type = type, op});
}

void pt_mpi_broadcast(pt_cluster *cluster, void *data, size_t count, MPI_Datatype type, int root)
{
    run_family(cluster, BROADCAST, (pt_payload){.out = data, count, .type = type, .root = root});
}

void pt_mpi_barrier(pt_cluster *cluster)
{
    run_family(cluster, BARRIER, (pt_payload){.type = MPI_BYTE});
}
