/* Sort across ranks, with exact splitting. Each rank sorts its
 * part. Together they bisect the keys, a bit at a time, for where each rank's output starts, and
 * ties are dealt out in the order of the ranks. So no key moves twice, the sort is stable, and each
 * rank gets exactly its count. Then each merges the runs that it got. */
#include "cluster.h"

#include "clock.h"
#include "sort/records.h"

enum { KEYS, VALUES };

typedef struct sorting {
    pt_cluster *cluster;
    const pt_problem *problem;
    pt_error *error;
    pt_launcher launcher;
    size_t size[2]; /* of a key and of a value */
    size_t count, out_count;
    pt_records sorted, received;
    char *sorted_on_host[2], *received_on_host[2];
    uint64_t *cuts;   /* where each rank's share of `sorted` starts, and the last ends */
    uint64_t *starts; /* the same for the runs in `received` */
} sorting;

/* ---- Splitting ---- */

static uint64_t mask_of(const pt_problem *problem)
{
    const unsigned end =
        problem->end_bit ? problem->end_bit : 8 * (unsigned)pt_element_size(problem);
    return UINT64_MAX >> (64 - end) >> problem->begin_bit << problem->begin_bit;
}

/* ENCODE in sort/records.cl, and then only the bits that count. */
static uint64_t order_of(const sorting *s, size_t i)
{
    const uint64_t sign = UINT64_C(1) << (8 * pt_types[s->problem->type].size - 1);
    const uint64_t bits = pt_load_bits(s->sorted_on_host[KEYS], s->size[KEYS], i);
    const char kind = pt_types[s->problem->type].kind;
    const uint64_t rising = kind == 'u' ? bits : kind == 'f' && bits & sign ? ~bits : bits ^ sign;
    return (s->problem->descending ? ~rising : rising) & mask_of(s->problem);
}

/* How many of this rank's keys are below `key` or, with `or_equal`, not above it. */
static uint64_t count_below(const sorting *s, uint64_t key, bool or_equal)
{
    size_t low = 0;
    for (size_t high = s->count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (order_of(s, middle) < key || (or_equal && order_of(s, middle) == key))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void add_up(const sorting *s, const uint64_t *own, uint64_t *all)
{
    pt_mpi_allreduce(s->cluster, own, all, (size_t)s->cluster->ranks + 1, MPI_UINT64_T, MPI_SUM);
}

/* For each boundary, the greatest key that no more than `wanted` keys are below. */
static void find_cuts(sorting *s)
{
    pt_cluster *c = s->cluster;
    const size_t count = (size_t)c->ranks + 1;
    uint64_t *wanted = s->starts + count;
    uint64_t *key = wanted + count;
    uint64_t *own = key + count;
    uint64_t *all = own + count;
    for (size_t i = 0; i < count; i++) {
        own[i] = i > (size_t)c->rank ? s->out_count : 0;
        key[i] = 0;
    }
    add_up(s, own, wanted);
    for (uint64_t bit = UINT64_C(1) << 63; bit; bit >>= 1) {
        if (!(bit & mask_of(s->problem)))
            continue;
        for (size_t i = 0; i < count; i++)
            own[i] = count_below(s, key[i] | bit, false);
        add_up(s, own, all);
        for (size_t i = 0; i < count; i++)
            key[i] |= all[i] <= wanted[i] ? bit : 0;
    }
    for (size_t i = 0; i < count; i++) {
        s->cuts[i] = count_below(s, key[i], false);
        own[i] = count_below(s, key[i], true) - s->cuts[i];
    }
    add_up(s, s->cuts, all);
    for (size_t i = 0; i < count; i++)
        wanted[i] -= all[i];
    pt_mpi_prefix(c, own, all, count, MPI_UINT64_T, MPI_SUM);
    for (size_t i = 0; i < count; i++)
        s->cuts[i] += pt_min(own[i], wanted[i] - pt_min(wanted[i], all[i] - own[i]));
}

/* ---- The exchange ---- */

static void map(sorting *s, pt_records records, size_t count, cl_map_flags how, char **host)
{
    for (unsigned i = KEYS; i <= VALUES && s->size[i] && s->error->status == PT_OK; i++) {
        cl_int code = CL_SUCCESS;
        host[i] = clEnqueueMapBuffer(
            s->cluster->queue, i == KEYS ? records.keys.buffer : records.values.buffer, CL_TRUE,
            how, 0, pt_max(count * s->size[i], 1), 0, NULL, NULL, &code);
        pt_cl_ok(s->error, code, "clEnqueueMapBuffer");
    }
}

static void unmap(sorting *s, pt_records records, char **host)
{
    for (unsigned i = KEYS; i <= VALUES && host[i]; i++)
        pt_cl_ok(s->error,
                 clEnqueueUnmapMemObject(s->cluster->queue,
                                         i == KEYS ? records.keys.buffer : records.values.buffer,
                                         host[i], 0, NULL, NULL),
                 "clEnqueueUnmapMemObject");
    pt_cl_ok(s->error, clFinish(s->cluster->queue), "clFinish");
}

/* A rank's own run stays where it is, and leaves its place in `received` empty. */
static void exchange(sorting *s)
{
    pt_cluster *c = s->cluster;
    uint64_t *sent = s->starts + c->ranks + 1;
    for (int rank = 0; rank < c->ranks; rank++)
        sent[rank] = s->cuts[rank + 1] - s->cuts[rank];
    const double start = pt_begin_wait(c);
    MPI_Alltoall(sent, 1, MPI_UINT64_T, s->starts + 1, 1, MPI_UINT64_T, c->comm);
    s->starts[0] = 0;
    for (int rank = 0; rank < c->ranks; rank++)
        s->starts[rank + 1] += s->starts[rank];
    for (int step = 1; step < c->ranks; step++) {
        const int to = (c->rank + step) % c->ranks;
        const int from = (c->rank - step + c->ranks) % c->ranks;
        for (unsigned i = KEYS; i <= VALUES && s->size[i]; i++)
            pt_swap(c, s->sorted_on_host[i] + s->cuts[to] * s->size[i], sent[to] * s->size[i], to,
                    s->received_on_host[i] + s->starts[from] * s->size[i],
                    (s->starts[from + 1] - s->starts[from]) * s->size[i], from);
    }
    pt_end_wait(c, start);
}

/* ---- Merging ---- */

enum { GROUP, CHAINS, STRETCH, MASKED };

static const pt_param merge_params[] = {{"group", "", "GROUP", {0}, 0},
                                        {"chains", "", "CHAINS", {0}, 0},
                                        {"stretch", "", "STRETCH", {0}, 0},
                                        {"masked", "", "MASKED", {0}, 0},
                                        {0}};
static const pt_variant merger = {PT_SORT, "merge", PT_CLASS_PORTABLE, .source = "merge/merge.cl",
                                  merge_params};

/* Stretches that lay a power of two apart would share cache sets. */
static bool build_merge(pt_engine *engine, const pt_problem *problem, pt_stage *stage,
                        pt_error *error)
{
    const pt_limits *limits = &engine->device.limits;
    const bool on_cores = limits->kind == PT_CPU && !limits->caps_loops;
    const pt_setting setting = {&merger, *problem,
                                .value = {on_cores ? 1 : pt_suggest_group(limits, 128),
                                          on_cores ? 4 : 1, on_cores ? 8336 : 16,
                                          problem->end_bit > 0}};
    pthread_mutex_lock(&engine->build_lock);
    const bool built = pt_build_stage(&engine->programs, &setting, limits, stage, error);
    pthread_mutex_unlock(&engine->build_lock);
    return built;
}

static pt_records from_place(pt_records records, size_t place)
{
    records.keys.offset += place;
    records.values.offset += place;
    return records;
}

/* Neighbouring runs merge, level by level, from `received` to `out` and back. After an even number
 * of levels, one more only copies. */
static void merge_runs(sorting *s, pt_records out)
{
    const unsigned *value = s->launcher.stage->value;
    const size_t ranks = (size_t)s->cluster->ranks;
    const size_t own = (size_t)s->cluster->rank;
    pt_records from = s->received;
    for (size_t width = 1, level = 0; width < ranks || level % 2 == 0; width *= 2, level++) {
        const pt_records to = level % 2 ? s->received : out;
        for (size_t a = 0; a < ranks; a += 2 * width) {
            const size_t b = pt_min(a + width, ranks);
            const uint64_t *at = s->starts;
            const size_t end = at[pt_min(b + width, ranks)];
            const pt_records mine = from_place(s->sorted, s->cuts[own]);
            const pt_records first = width == 1 && a == own ? mine : from_place(from, at[a]);
            const pt_records second = width == 1 && b == own ? mine : from_place(from, at[b]);
            const pt_records target = from_place(to, at[a]);
            pt_launch(
                &s->launcher, "merge",
                pt_ceil_div(end - at[a], (size_t)value[GROUP] * value[CHAINS] * value[STRETCH]),
                value[GROUP],
                PT_ARGS(PT_RECORDS_ARGS(first), at[b] - at[a], PT_RECORDS_ARGS(second), end - at[b],
                        PT_RECORDS_ARGS(target), mask_of(s->problem)));
        }
        from = to;
    }
}

static void check_counts(pt_cluster *c, size_t count, size_t out_count, pt_error *error)
{
    uint64_t sums[2] = {0};
    pt_mpi_allreduce(c, (uint64_t[]){count, out_count}, sums, 2, MPI_UINT64_T, MPI_SUM);
    if (sums[0] != sums[1])
        pt_fail(error, PT_INVALID, "the ranks give %llu records, and ask for %llu",
                (unsigned long long)sums[0], (unsigned long long)sums[1]);
}

static pt_buffer buffer_of(pt_span span)
{
    return (pt_buffer){span.buffer, span.offset};
}

void pt_spread_sort(pt_cluster *cluster, pt_request request, size_t out_count, pt_error *error)
{
    const pt_problem *problem = &request.problem;
    pt_buffer *array = request.array;
    pt_stage stage = {0};
    check_counts(cluster, request.count, out_count, error);
    if (cluster->ranks == 1) {
        pt_run_locally(cluster, request, error);
        return;
    }
    const pt_records out = {{array[PT_OUT].buffer, array[PT_OUT].offset},
                            {array[PT_VALUES_OUT].buffer, array[PT_VALUES_OUT].offset}};
    sorting s = {cluster,
                 problem,
                 error,
                 {cluster->engine->context, cluster->queue, false, &cluster->engine->device.limits,
                  &cluster->workspace, .error = error, .stage = &stage},
                 {pt_element_size(problem), pt_value_size(problem)},
                 request.count,
                 out_count,
                 .cuts = cluster->counts,
                 cluster->counts + cluster->ranks + 1};
    if (error->status == PT_OK && build_merge(cluster->engine, problem, &stage, error)) {
        s.sorted = pt_scratch_records(&s.launcher, &(pt_job){.problem = problem}, request.count);
        s.received = pt_scratch_records(&s.launcher, &(pt_job){.problem = problem}, out_count);
    }
    array[PT_OUT] = buffer_of(s.sorted.keys);
    array[PT_VALUES_OUT] = s.size[VALUES] ? buffer_of(s.sorted.values) : (pt_buffer){0};
    pt_run_locally(cluster, request, error);
    map(&s, s.sorted, request.count, CL_MAP_READ, s.sorted_on_host);
    map(&s, s.received, out_count, CL_MAP_WRITE, s.received_on_host);
    if (pt_cluster_agree(cluster, error)) {
        find_cuts(&s);
        exchange(&s);
    }
    unmap(&s, s.sorted, s.sorted_on_host);
    unmap(&s, s.received, s.received_on_host);
    const double start = pt_now_ns();
    if (error->status == PT_OK && stage.program)
        merge_runs(&s, out);
    pt_launcher_release(&s.launcher);
    pt_cl_ok(error, clFinish(cluster->queue), "clFinish");
    cluster->merged_ns += pt_now_ns() - start;
}
