/* List ranking, and sums along a linked list, in both directions.
 *
 * Pointer jumping halves every distance in each round, for n log n work (Wyllie). To do only O(n),
 * every SPACING-th node starts a sublist, each sublist is walked, and the jumping is among those
 * (Helman and JaJa). With a spacing of 1 this is plain pointer jumping. */
#include "parts.h"

#include <string.h>

// clang-format off
const char pt_list_kernels[] = OPENCL(
typedef struct { int next; uint count; ulong sum; } sublist_t;
typedef struct { int at; uint sublist, count; ulong sum; } walk_t;

/* A step waits on memory, so a work-item has WALKS of them under way. Until `finish`, a node's
 * rank holds its sublist and its place in that. The head's sublist is the last, if it needs one. */
KERNEL void walk(global const int *next, global const ulong *values, global uint2 *ranks,
                 global ulong *sums, global sublist_t *sublists, ulong n, ulong count, ulong head,
                 ulong each, ulong has_values)
{
    walk_t walks[WALKS];
    uint busy = 0;
    ulong waiting = get_global_id(0) * each;
    for (const ulong end = LESSER(waiting + each, count); waiting < end || busy > 0;) {
        for (; waiting < end && busy < WALKS; waiting++) {
            const walk_t fresh = {waiting * SPACING < n ? waiting * SPACING : head, waiting, 0, 0};
            walks[busy++] = fresh;
        }
        for (uint i = 0; i < busy; i++) {
            walk_t *w = &walks[i];
            ranks[w->at] = (uint2)(w->sublist, w->count++);
            if (has_values)
                sums[2 * (ulong)w->at] = w->sum += values[w->at];
            w->at = next[w->at];
            if (w->at < 0 || w->at % SPACING == 0) {
                const sublist_t whole = {w->at < 0 ? -1 : w->at / SPACING, w->count, w->sum};
                sublists[w->sublist] = whole;
                *w = walks[--busy];
                continue;
            }
            PREFETCH(next + w->at);
            PREFETCH(ranks + w->at);
            if (has_values)
                PREFETCH(values + w->at);
        }
    }
}

KERNEL void jump(global const sublist_t *from, global sublist_t *to, ulong count)
{
    FOR_EACH (i, count) {
        sublist_t own = from[i];
        if (own.next >= 0) {
            const sublist_t rest = from[own.next];
            own.next = rest.next;
            own.count += rest.count;
            own.sum += rest.sum;
        }
        to[i] = own;
    }
}

KERNEL void finish(global const sublist_t *to_tail, global const ulong *values, global uint2 *ranks,
                   global ulong2 *sums, ulong n, ulong total, ulong has_values)
{
    FOR_EACH (i, n) {
        const sublist_t rest = to_tail[ranks[i].x];
        const uint behind = rest.count - 1 - ranks[i].y;
        ranks[i] = (uint2)(n - 1 - behind, behind);
        if (has_values)
            sums[i] = (ulong2)(total - rest.sum + sums[i].x, rest.sum - sums[i].x + values[i]);
    }
});
// clang-format on

enum { SPACING = PT_APP_PARAMS, WALKS };

/* The head is the one node that no link names, and the tail's link is -1. */
static size_t find_head(const pt_app_call *c, cl_mem next, size_t n, cl_mem one)
{
    const pt_reduce_args add = {PT_I64, PT_ADD, n, {next, 0}, {one, 0}, .in_type = PT_I32};
    cl_ulong named = 0;
    pt_app_ok(c, pt_reduce(c->engine, c->queue, &add, NULL));
    pt_app_read(c, one, 0, &named, sizeof named);
    return n * (n - 1) / 2 - (named + 1);
}

void pt_rank_list(const pt_app_call *c, cl_mem next, size_t count, cl_mem ranks, cl_mem values,
                  cl_mem sums)
{
    struct {
        cl_int next;
        cl_uint count;
        cl_ulong sum;
    } whole;
    const size_t spacing = c->value[SPACING];
    cl_mem lists[2];
    for (unsigned i = 0; i < 2; i++)
        lists[i] = pt_app_scratch(c, count / spacing + 2, sizeof whole);
    const size_t head = find_head(c, next, count, lists[0]);
    const size_t sublists = pt_ceil_div(count, spacing) + (head % spacing != 0);
    const size_t each = c->value[WALKS] > 1 ? 32 * (size_t)c->value[WALKS] : 1;

    pt_one_each(
        c, "walk", pt_ceil_div(sublists, each),
        PT_ARGS(next, values, ranks, sums, lists[0], count, sublists, head, each, values != NULL));
    unsigned round = 0;
    for (; (size_t)1 << round < sublists; round++)
        pt_for_each(c, "jump", sublists, PT_ARGS(lists[round % 2], lists[1 - round % 2], sublists));
    pt_app_read(c, lists[round % 2], head % spacing ? sublists - 1 : head / spacing, &whole,
                sizeof whole);
    if (whole.count != count)
        pt_fail(c->error, PT_INVALID, PT_HAS_A_CYCLE);
    pt_for_each(c, "finish", count,
                PT_ARGS(lists[round % 2], values, ranks, sums, count, whole.sum, values != NULL));
}

static void run(const pt_app_call *c)
{
    pt_rank_list(c, c->in[0], c->n, c->out[c->in[1] != NULL], c->in[1],
                 c->in[1] ? c->out[0] : NULL);
}

static const char *check(const pt_app_data *d)
{
    const int32_t *next = d->in[0];
    bool *named = memset(pt_app_memory(d, d->n + 1), 0, d->n + 1);
    for (size_t i = 0; i < d->n; i++) {
        if (next[i] < -1 || next[i] >= (int64_t)d->n)
            return "a link is neither a node's number nor -1, which ends the list";
        if (named[next[i] + 1])
            return next[i] < 0 ? "several nodes end the list" : "two links lead to one node";
        named[next[i] + 1] = true;
    }
    return named[0] ? NULL : "no link is -1, so " PT_HAS_A_CYCLE;
}

static const char *serial(const pt_app_data *d)
{
    const int32_t *next = d->in[0];
    const uint64_t *values = d->in[1];
    uint64_t(*sums)[2] = d->out[0];
    uint32_t(*ranks)[2] = d->out[values != NULL];
    const size_t n = d->n;
    uint64_t head = n * (n - 1) / 2 - 1;
    uint64_t total = 0;
    for (size_t i = 0; i < n; i++) {
        head -= (uint64_t)next[i];
        total += values ? values[i] : 0;
    }
    uint64_t sum = 0;
    uint32_t rank = 0;
    for (int32_t at = (int32_t)head; at >= 0; at = next[at], rank++) {
        ranks[at][0] = rank;
        ranks[at][1] = (uint32_t)n - 1 - rank;
        if (values) {
            sums[at][1] = total - sum;
            sums[at][0] = sum += values[at];
        }
    }
    return rank == n ? NULL : PT_HAS_A_CYCLE;
}

static void generate(const pt_app_data *d, pt_app_form form, pt_random *random)
{
    int32_t *next = d->in[0];
    uint64_t *values = d->in[1];
    int32_t *order = pt_draw_order(d, d->n, random);
    for (size_t i = 0; form == PT_APP_CHAIN && i < d->n; i++)
        order[i] = (int32_t)i;
    for (size_t i = 0; i < d->n; i++) {
        next[order[i]] = i + 1 < d->n ? order[i + 1] : -1;
        if (values)
            values[i] = pt_draw(random);
    }
}

#define LIST                                                                                       \
    .forms = PT_APP_CHAIN, .most = INT32_MAX, .scratch = 32, .generate = generate, .check = check, \
    .serial = serial

static const pt_app rank = {
    .summary = "each node's distances from the head and to the tail",
    .in = {{"next", PT_I32, .shape = "n"}},
    .out = {{"ranks", PT_U32, .shape = "n,2"}},
    LIST,
};

static const pt_app prefix = {
    .summary = "each node's sums from the head and to the tail",
    .in = {{"next", PT_I32, .shape = "n"}, {"values", PT_I64, .shape = "n"}},
    .out = {{"sums", PT_I64, .shape = "n,2"}, {"ranks", PT_U32, .shape = "n,2"}},
    LIST,
};

const pt_param pt_list_params[] = {
    PT_APP_PARAM_ROWS,
    {"spacing", "nodes in a sublist, on average", "SPACING", {16, 64, 256, 1024}, 0},
    {"walks", "that a work-item has under way", "WALKS", {1, 4, 8, 16, 32}, 0},
    {0}};

void pt_list_suggest(const pt_limits *limits, const pt_problem *problem, unsigned *value)
{
    pt_app_suggest(limits, problem, value);
    value[SPACING] = limits->kind == PT_GPU ? 64 : 256;
    value[WALKS] = limits->kind == PT_GPU ? 1 : 16;
}

static const pt_param jumping_params[] = {PT_APP_PARAM_ROWS,
                                          {"spacing", "every node jumps", "SPACING", {1}, 0},
                                          {"walks", "of one step each", "WALKS", {4}, 0},
                                          {0}};

static void suggest_jumping(const pt_limits *limits, const pt_problem *problem, unsigned *value)
{
    pt_app_suggest(limits, problem, value);
    value[SPACING] = 1;
    value[WALKS] = 4;
}

// clang-format off
#define SUBLISTS(app) PT_METHOD(app, "sublists", PT_CLASS_PORTABLE, "walk sublists, then jump among them"), \
    .params = pt_list_params, .suggest = pt_list_suggest, .text = {pt_list_kernels}
#define JUMPING(app) PT_METHOD(app, "jumping", PT_CLASS_TEXTBOOK, "pointer jumping, with n log n work"), \
    .params = jumping_params, .suggest = suggest_jumping, .text = {pt_list_kernels}
// clang-format on

const pt_method pt_list_rank_sublists = {{SUBLISTS("list-rank")}, &rank, .run = run};
const pt_method pt_list_rank_jumping = {{JUMPING("list-rank")}, &rank, .run = run};
const pt_method pt_list_prefix_sublists = {{SUBLISTS("list-prefix")}, &prefix, .run = run};
const pt_method pt_list_prefix_jumping = {{JUMPING("list-prefix")}, &prefix, .run = run};
