#include "adapt/adapters.h"

#include "adapt/sorts.h"

static const pt_param each_params[] = {PT_EACH_PARAM_ROWS, {0}};

#define WITHOUT_KERNELS .params = PT_NO_PARAMS
#define WITH_KERNELS(file) .source = (file), .params = each_params, .suggest = pt_suggest_each

/* ---- argmin, argmax: a reduce of (index, rank) pairs, in which the least rank wins ---- */

static const char candidates[] =
    "typedef struct { ulong index, rank; } element;\n"
    "element combine(element a, element b)\n"
    "{\n"
    "    return a.rank < b.rank || (a.rank == b.rank && a.index < b.index) ? a : b;\n"
    "}\n"
    "ulong signed_rank(long x) { return (ulong)x ^ 1ul << 63; }\n"
    "ulong float_rank(long bits) { return signed_rank(bits < 0 ? bits ^ LONG_MAX : bits); }\n"
    "element candidate(ulong index, ulong rank) { element e = {index, rank}; return e; }\n";

/* A rank of up to 32 bits shares a word with the index, so that a built-in minimum finds the best
 * of each part of fewer than 2^32 elements. */
static bool ranks_share_a_word(const pt_problem *problem)
{
    return pt_element_size(problem) <= sizeof(cl_uint);
}

static pt_problem best_candidate(const pt_problem *problem)
{
// clang-format off
#define BOTH_WAYS(before, rank, after) {before rank after, before "~" rank after}
    static const char *const maps[][3][2] = {
        {BOTH_WAYS("candidate(i, ", "x", ")"),
         BOTH_WAYS("candidate(i, ", "signed_rank(x)", ")"),
         BOTH_WAYS("candidate(i, x != x ? 0 : ", "float_rank(as_long(x))", ")")},
        {BOTH_WAYS("upsample(", "(uint)x", ", (uint)i)"),
         BOTH_WAYS("upsample(", "((uint)x ^ 1u << 31)", ", (uint)i)"),
         BOTH_WAYS("upsample(x != x ? 0 : ", "(as_uint(x) ^ (as_int(x) >> 31 | 1u << 31))", ", (uint)i)")},
    };
    // clang-format on
    const pt_type type = problem->type;
    const unsigned kind = pt_types[type].kind == 'f' ? 2 : pt_types[type].kind == 'i';
    const char *map = maps[ranks_share_a_word(problem)][kind][problem->primitive == PT_ARGMAX];
    if (ranks_share_a_word(problem))
        return (pt_problem){PT_REDUCE, PT_U64, PT_MIN, .in_type = type, .map = map};
    return (pt_problem){PT_REDUCE,       PT_U64,      PT_OWN_OP,         .commutes = true,
                        .in_type = type, .fields = 2, .own = candidates, .map = map};
}

static void run_argmin(pt_launcher *l, const pt_job *job, const unsigned *value)
{
    const pt_problem *problem = job->problem;
    const size_t most = ranks_share_a_word(problem) ? UINT32_MAX : SIZE_MAX;
    const size_t parts = pt_max(pt_ceil_div(job->count, most), 1);
    const pt_span best = pt_scratch(l, parts + 1, sizeof(cl_ulong)); /* a pair takes two */
    for (size_t part = 0; part < parts; part++)
        pt_run_child(l, 0,
                     (pt_job){.count = pt_min(job->count - part * most, most),
                              .in = {job->in.buffer, job->in.offset + part * most},
                              .out = {best.buffer, part},
                              .initial = {{UINT64_MAX, UINT64_MAX}},
                              .seeded = true});
    pt_launch_stretches(
        l, "announce", 1, value,
        PT_ARGS(job->in, job->count, best.buffer, parts, job->out, job->kept,
                pt_identity(problem->type, problem->primitive == PT_ARGMAX ? PT_MAX : PT_MIN)));
}

static const pt_variant argmin = {.name = "argmin",
                                  WITH_KERNELS("adapt/argmin.cl"),
                                  .child = {best_candidate},
                                  .run = run_argmin};

/* ---- enumerate, copy-scan: scans by other names ---- */

static pt_problem count_of_flags(const pt_problem *problem)
{
    return (pt_problem){PT_SCAN, problem->type, .exclusive = true, .in_type = PT_U8,
                        .map = "x != 0"};
}

static void run_enumerate(pt_launcher *l, const pt_job *job, const unsigned *value)
{
    pt_run_child(l, 0, (pt_job){.count = job->count, .in = job->flags, .out = job->out});
}

static const pt_variant enumerate = {
    .name = "enumerate", WITHOUT_KERNELS, .child = {count_of_flags}, .run = run_enumerate};

static pt_problem first_of_segment(const pt_problem *problem)
{
    return (pt_problem){PT_SEGSCAN, problem->type, PT_FIRST, .in_place = problem->in_place};
}

static void run_as_it_is(pt_launcher *l, const pt_job *job, const unsigned *value)
{
    pt_run_child(l, 0, *job);
}

static const pt_variant copy_scan = {
    .name = "copy-scan", WITHOUT_KERNELS, .child = {first_of_segment}, .run = run_as_it_is};

/* ---- reduce-by-key, run-length: a segmented reduce whose segments are runs of its values ---- */

static pt_problem totals_of_runs(const pt_problem *problem)
{
    pt_problem totals = {PT_SEGREDUCE, problem->value_type, problem->op,
                         .value_type = problem->type};
    if (problem->primitive == PT_RUN_LENGTH) {
        totals.in_type = pt_unsigned_type(pt_element_size(problem));
        totals.map = "1";
    }
    return totals;
}

static void run_by_key(pt_launcher *l, const pt_job *job, const unsigned *value)
{
    pt_run_child(l, 0,
                 (pt_job){.count = job->count,
                          .in = job->problem->primitive == PT_RUN_LENGTH ? job->in : job->values_in,
                          .out = job->values_out,
                          .values_in = job->in,
                          .values_out = job->out,
                          .kept = job->kept});
}

static const pt_variant by_key = {
    .name = "by-key", WITHOUT_KERNELS, .child = {totals_of_runs}, .run = run_by_key};

/* ---- segreduce by offsets: by flags, and then the empty segments are filled in ---- */

static pt_problem totals_by_flags(const pt_problem *problem)
{
    pt_problem totals = *problem;
    totals.primitive = PT_SEGREDUCE;
    return totals;
}

static pt_problem spread_totals(const pt_problem *problem)
{
    return (pt_problem){PT_UNPACK, problem->type, .fields = problem->fields};
}

static void run_by_offsets(pt_launcher *l, const pt_job *job, const unsigned *value)
{
    const pt_problem *problem = job->problem;
    if (job->segments == 0)
        return;
    pt_job by_flags = *job;
    const size_t most_totals = pt_min(job->segments, job->count);
    const pt_span filled = pt_scratch(l, job->segments, 1);
    by_flags.flags = pt_scratch(l, job->count, 1);
    by_flags.out =
        pt_scratch(l, most_totals + 1, pt_element_size(problem)); /* in case offsets[0] is not 0 */
    by_flags.kept = pt_scratch(l, 1, sizeof(cl_ulong));
    pt_launch_stretches(l, "clear_heads", job->count, value,
                        PT_ARGS(by_flags.flags.buffer, job->count));
    pt_launch_stretches(
        l, "mark_heads", job->segments, value,
        PT_ARGS(job->offsets, job->segments, job->count, by_flags.flags.buffer, filled.buffer));
    pt_run_child(l, 0, by_flags);
    pt_run_child(l, 1,
                 (pt_job){.count = job->segments,
                          .in = by_flags.out,
                          .flags = filled,
                          .out = job->out,
                          .segments = most_totals,
                          .initial = job->seeded
                                         ? job->initial
                                         : (pt_element){{pt_identity(problem->type, problem->op)}},
                          .seeded = true});
}

static const pt_variant by_offsets = {.name = "by-offsets",
                                      WITH_KERNELS("adapt/offsets.cl"),
                                      .child = {totals_by_flags, spread_totals},
                                      .run = run_by_offsets};

/* ---- partition: the elements that are not kept start where the others end, so those are counted
 * first ---- */

static pt_problem same_problem(const pt_problem *problem)
{
    return *problem;
}

static pt_problem count_of_kept(const pt_problem *problem)
{
    return problem->predicate ? (pt_problem){PT_REDUCE, PT_U64, .in_type = problem->type,
                                             .predicate = problem->predicate}
                              : (pt_problem){PT_REDUCE, PT_U64, .in_type = PT_U8, .map = "x != 0"};
}

static void run_partition(pt_launcher *l, const pt_job *job, const unsigned *value)
{
    pt_run_child(l, 1,
                 (pt_job){.count = job->count,
                          .first_index = job->first_index,
                          .in = job->problem->predicate ? job->in : job->flags,
                          .out = job->kept});
    pt_run_child(l, 0, *job);
}

static const pt_variant partition = {.name = "partition",
                                     WITHOUT_KERNELS,
                                     .child = {same_problem, count_of_kept},
                                     .run = run_partition};

const pt_variant *pt_adapter_for(const pt_problem *problem)
{
    static const pt_variant *const adapters[PT_APPLICATION + 1] = {
        [PT_ARGMIN] = &argmin,
        [PT_ARGMAX] = &argmin,
        [PT_ENUMERATE] = &enumerate,
        [PT_COPY_SCAN] = &copy_scan,
        [PT_REDUCE_BY_KEY] = &by_key,
        [PT_RUN_LENGTH] = &by_key,
        [PT_SEGREDUCE_OFFSETS] = &by_offsets,
        [PT_PARTITION] = &partition,
    };
    return pt_family(problem) == PT_SORT ? pt_sort_adapter_for(problem)
                                         : adapters[problem->primitive];
}
