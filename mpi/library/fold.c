/* Reduce, scan, segscan and pack across ranks. Each rank reduces its part, all get the totals, and
 * each scans its part from the totals before it. Only a device can apply the user's operator, so
 * the totals are folded there too, in the order of the ranks. */
#include "cluster.h"

#include <string.h>

static void read_back(pt_cluster *c, pt_buffer from, void *to, size_t size, pt_error *error)
{
    if (error->status == PT_OK)
        pt_cl_ok(error,
                 clEnqueueReadBuffer(c->queue, from.buffer, CL_TRUE, from.offset * size, size, to,
                                     0, NULL, NULL),
                 "clEnqueueReadBuffer");
}

/* Elements `begin` up to `end`, as a request for `primitive`. */
static pt_request part_of(pt_request request, pt_primitive primitive, size_t begin, size_t end)
{
    request.problem.primitive = primitive;
    request.count = end - begin;
    request.first_index += begin;
    for (unsigned i = 0; i < PT_ARRAYS; i++)
        request.array[i].offset += begin;
    if (primitive != PT_SEGSCAN)
        request.array[PT_FLAGS] = (pt_buffer){0};
    return request;
}

/* A reduce without an initial value, whose result comes to the host. */
static void reduce_to_host(pt_cluster *c, pt_request request, void *result, pt_error *error)
{
    request.problem.exclusive = request.problem.reverse = false;
    request.initial = NULL;
    request.array[PT_OUT] = (pt_buffer){c->totals, (size_t)c->ranks + 1};
    pt_run_locally(c, request, error);
    read_back(c, request.array[PT_OUT], result, pt_element_size(&request.problem), error);
}

/* The first or the last true flag, or else the count. It is seldom far from that end, so the search
 * starts there and widens. */
static size_t find_head(pt_cluster *c, const pt_request *request, bool last, pt_error *error)
{
    const size_t count = request->count;
    const pt_request search = {
        {PT_REDUCE, PT_U64, PT_MAX, .in_type = PT_U8, .map = last ? "x ? i + 1 : 0" : "x ? ~i : 0"},
        count,
        .array = {[PT_IN] = request->array[PT_FLAGS]}};
    uint64_t found = 0;
    for (size_t near = 0, far = 0; !found && near < count; near = far) {
        far = pt_min(16 * near + 4096, count);
        reduce_to_host(
            c, part_of(search, PT_REDUCE, last ? count - far : near, last ? count - near : far),
            &found, error);
    }
    return !found ? count : last ? found - 1 : ~found;
}

static void share_parts(pt_cluster *c, const pt_request *request, size_t last_head, pt_error *error)
{
    const pt_problem *problem = &request->problem;
    const bool is_last =
        problem->primitive != PT_REDUCE && c->rank == (problem->reverse ? 0 : c->ranks - 1);
    pt_part own = {request->count > 0 && !is_last, last_head < request->count, {0}};
    if (own.has_total)
        reduce_to_host(c,
                       part_of(*request, PT_REDUCE, own.has_head ? last_head : 0, request->count),
                       own.total, error);
    const double start = pt_begin_wait(c);
    MPI_Allgather(&own, sizeof own, MPI_BYTE, c->parts, sizeof own, MPI_BYTE, c->comm);
    pt_end_wait(c, start);
}

/* Puts what bears on this rank's output on the device, in order, and returns its reduce. A scan's
 * initial value is among that. */
static pt_request gather_totals(pt_cluster *c, pt_request request, pt_error *error)
{
    pt_problem *problem = &request.problem;
    const bool scans = problem->primitive != PT_REDUCE;
    const size_t size = pt_element_size(problem);
    const int end = scans && !problem->reverse ? c->rank : c->ranks;
    int begin = problem->reverse ? c->rank + 1 : 0;
    for (int rank = begin; rank < end; rank++)
        begin = c->parts[rank].has_head ? rank : begin;
    char *list = (char *)(c->parts + c->ranks);
    size_t count = 0;
    if (scans && request.initial && !problem->reverse)
        memcpy(list + size * count++, request.initial, size);
    for (int rank = begin; rank < end; rank++)
        if (c->parts[rank].has_total)
            memcpy(list + size * count++, c->parts[rank].total, size);
    if (request.initial && problem->reverse)
        memcpy(list + size * count++, request.initial, size);
    if (count > 0 && error->status == PT_OK)
        pt_cl_ok(error,
                 clEnqueueWriteBuffer(c->queue, c->totals, CL_TRUE, 0, count * size, list, 0, NULL,
                                      NULL),
                 "clEnqueueWriteBuffer");
    request = part_of(request, PT_REDUCE, 0, count);
    problem->map = NULL;
    problem->in_type = PT_NO_TYPE;
    request.array[PT_IN] = (pt_buffer){c->totals, 0};
    return request;
}

void pt_spread_fold(pt_cluster *cluster, pt_request request, pt_error *error)
{
    const size_t first_head = request.problem.primitive == PT_SEGSCAN
                                  ? find_head(cluster, &request, false, error)
                                  : request.count;
    share_parts(cluster, &request,
                first_head < request.count ? find_head(cluster, &request, true, error)
                                           : request.count,
                error);
    const pt_request totals = gather_totals(cluster, request, error);
    if (request.problem.primitive == PT_REDUCE) {
        pt_run_locally(cluster, totals, error);
        return;
    }
    /* What comes before the first head carries on from the other ranks. */
    pt_request lead = part_of(request, PT_SCAN, 0, first_head);
    unsigned char carry[PT_MOST_ELEMENT_BYTES];
    if (totals.count > 0) {
        reduce_to_host(cluster, totals, carry, error);
        lead.initial = carry;
    }
    pt_run_locally(cluster, lead, error);
    if (first_head < request.count)
        pt_run_locally(cluster, part_of(request, PT_SEGSCAN, first_head, request.count), error);
}

void pt_spread_pack(pt_cluster *cluster, pt_request request, pt_spread *spread, pt_error *error)
{
    uint64_t kept = 0;
    uint64_t end = 0;
    uint64_t total = 0;
    pt_run_locally(cluster, request, error);
    read_back(cluster, request.array[PT_KEPT], &kept, sizeof kept, error);
    pt_mpi_prefix(cluster, &kept, &end, 1, MPI_UINT64_T, MPI_SUM);
    pt_mpi_allreduce(cluster, &kept, &total, 1, MPI_UINT64_T, MPI_SUM);
    spread->first = end - kept;
    spread->total = total;
}
