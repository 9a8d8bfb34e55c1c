/* Judges a distributed result without gathering it. Each rank asks the oracle about its own part,
 * with a summary of each part before it in front. */
#include "ranks.h"

#include "text.h"

#include <stdlib.h>
#include <string.h>

typedef struct summary {
    uint64_t count, bits, is_head;
} summary;

static summary *share(pt_cluster *cluster, summary own)
{
    summary *all = pt_or_abort(calloc((size_t)cluster->ranks, sizeof own));
    const double start = pt_begin_wait(cluster);
    MPI_Allgather(&own, sizeof own, MPI_BYTE, all, sizeof own, MPI_BYTE, cluster->comm);
    pt_end_wait(cluster, start);
    return all;
}

static char *says(const char *text)
{
    return pt_or_abort(strdup(text));
}

/* ---- Folds ---- */

static summary summarise(const pt_operands *part, pt_error *error)
{
    const size_t size = pt_element_size(&part->problem);
    size_t head = part->flags ? part->count : 0;
    while (head > 0 && !part->flags[--head])
        continue;
    uint64_t total = 0;
    if (part->count > 0)
        pt_oracle_solve(&(pt_operands){{PT_REDUCE, part->problem.type, .op = part->problem.op},
                                       part->count - head,
                                       (const char *)part->in + head * size,
                                       .out = &total},
                        error);
    return (summary){part->count, pt_load_bits(&total, size, 0),
                     part->count && part->flags && part->flags[head]};
}

/* A reduce's input is all the summaries. A scan's is the part, with those that it has met already.
 */
static char *judge_fold(pt_cluster *cluster, const pt_workload *w, pt_error *error)
{
    const pt_operands *part = &w->expected;
    const size_t size = pt_element_size(&part->problem);
    const bool scans = part->problem.primitive != PT_REDUCE;
    const size_t room = part->count + (size_t)cluster->ranks;
    summary *all = share(cluster, summarise(part, error));
    char *in = pt_or_abort(calloc(3 * room, size));
    uint8_t *flags = pt_or_abort(calloc(room, 1));
    pt_operands expected = *part;
    size_t own_place = 0;
    expected.count = 0;
    for (int rank = 0; rank < cluster->ranks; rank++) {
        if (scans && rank == cluster->rank) {
            own_place = expected.count;
            memcpy(in + own_place * size, part->in, part->count * size);
            if (part->flags)
                memcpy(flags + own_place, part->flags, part->count);
            expected.count += part->count;
        } else if (all[rank].count && (!scans || (rank > cluster->rank) == part->problem.reverse)) {
            pt_store_bits(in, size, expected.count, all[rank].bits);
            flags[expected.count++] = (uint8_t)all[rank].is_head;
        }
    }
    expected.in = in;
    expected.flags = part->flags ? flags : NULL;
    expected.out = in + room * size;
    pt_oracle_solve(&expected, error);
    pt_operands got = expected;
    got.out = memcpy(in + 2 * room * size, expected.out, room * size);
    memcpy((char *)got.out + own_place * size, pt_workload_host_array(w, PT_OUT, 0),
           (scans ? part->count : 1) * size);
    char *fault =
        pt_oracle_judge(&expected, &got, pt_rounds(&part->problem) ? PT_BLOCKED_SUMS : PT_EXACT);
    free(flags);
    free(in);
    free(all);
    return fault;
}

/* ---- Pack ---- */

static char *judge_pack(pt_cluster *cluster, const pt_workload *w, const pt_spread *spread)
{
    summary *all = share(cluster, (summary){.count = w->expected_kept});
    size_t first = 0;
    size_t total = 0;
    for (int rank = 0; rank < cluster->ranks; rank++) {
        first += rank < cluster->rank ? all[rank].count : 0;
        total += all[rank].count;
    }
    free(all);
    return first == spread->first && total == spread->total
               ? pt_workload_judge(w, PT_EXACT)
               : says("its place in the output is wrong");
}

/* ---- Sort: the same records, in order. It cannot see whether ties kept theirs ---- */

static uint64_t hash_records(const pt_problem *problem, const char *keys, const char *values,
                             size_t count)
{
    const size_t size = pt_element_size(problem);
    const size_t value_size = pt_value_size(problem);
    uint64_t sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += pt_random_at(values ? pt_hash(PT_HASH_SEED, values + i * value_size, value_size) : 0,
                            pt_load_bits(keys, size, i));
    return sum;
}

static char *judge_sort(pt_cluster *cluster, const pt_workload *w, pt_error *error)
{
    const pt_operands got = pt_workload_on_host(w, 0);
    const size_t size = pt_element_size(&got.problem);
    const uint64_t change =
        hash_records(&got.problem, got.out, got.values_out, got.count) -
        hash_records(&got.problem, w->expected.in, w->expected.values_in, got.count);
    summary *changes = share(cluster, (summary){.bits = change});
    summary *lasts = share(
        cluster,
        (summary){got.count, .bits = got.count ? pt_load_bits(got.out, size, got.count - 1) : 0});
    char *keys = pt_or_abort(calloc(2 * (got.count + (size_t)cluster->ranks), size));
    pt_operands again = {got.problem, .in = keys};
    uint64_t all_changes = 0;
    for (int rank = 0; rank < cluster->ranks; rank++) {
        all_changes += changes[rank].bits;
        if (rank < cluster->rank && lasts[rank].count)
            pt_store_bits(keys, size, again.count++, lasts[rank].bits);
    }
    memcpy(keys + again.count * size, got.out, got.count * size);
    again.count += got.count;
    again.out = keys + again.count * size;
    again.problem.value_type = PT_NO_TYPE;
    const bool is_sorted =
        !pt_oracle_solve(&again, error) || memcmp(keys, again.out, again.count * size) == 0;
    free(keys);
    free(lasts);
    free(changes);
    return !is_sorted    ? says("its keys are out of order")
           : all_changes ? says("the ranks' records are not those of the input")
                         : NULL;
}

char *pt_judge_spread(pt_cluster *cluster, pt_workload *w, const pt_spread *spread, pt_error *error)
{
    const pt_primitive primitive = w->c.problem.primitive;
    char *fault = primitive == PT_SORT   ? judge_sort(cluster, w, error)
                  : primitive == PT_PACK ? judge_pack(cluster, w, spread)
                                         : judge_fold(cluster, w, error);
    return fault ? fault : pt_workload_judge_guards(w, PT_EXACT);
}
