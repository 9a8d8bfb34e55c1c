/* Numbers a tree by its Euler tour (Tarjan and Vishkin). The tour enters node v at event 2v and
 * leaves it at 2v + 1. A sort by parent puts siblings side by side, which links the events; ranking
 * that list orders them; and a scan along it counts the nodes that came before.
 *
 * Children go in the order of their numbers. In-order visits a node after its first child. */
#include "parts.h"

#include <string.h>

enum { PRE, IN, POST, DEPTH, CHILDREN, SIZE, COLUMNS };

// clang-format off
static const char kernels[] = OPENCL(
KERNEL void start_as_leaves(global int *next, global uint2 *children, ulong n)
{
    FOR_EACH (v, n) {
        next[2 * v] = 2 * v + 1;
        children[v] = 0;
    }
}

/* `children` gets the stretch of `nodes` that each one's children take. */
KERNEL void link(global const int *parents, global const uint *nodes, global int *next,
                 global uint *children, ulong n)
{
    FOR_EACH (i, n) {
        const long parent = parents[i];
        const bool is_last = i + 1 == n || parents[i + 1] != parent;
        next[2 * nodes[i] + 1] = is_last ? 2 * parent + 1 : 2 * nodes[i + 1];
        if (i > 0 && parents[i - 1] != parent) {
            next[2 * parent] = 2 * nodes[i];
            children[2 * parent] = i;
        }
        if (i > 0 && is_last)
            children[2 * parent + 1] = i + 1;
    }
}

/* A leaf is visited as it is entered, and any other node as its first child is. */
INLINE uint visit(global const int *next, global const uint2 *ranks, ulong v)
{
    return next[2 * v] % 2 ? ranks[2 * v].x : ranks[next[2 * v] + 1].x;
}

/* An event's low word counts an entry, and its high word a visit. */
KERNEL void mark(global const int *next, global const uint2 *ranks, global uint2 *events, ulong n)
{
    FOR_EACH (v, n) {
        events[ranks[2 * v].x].x = 1;
        events[visit(next, ranks, v)].y = 1;
    }
}

KERNEL void number(global const int *next, global const uint2 *ranks, global const uint2 *before,
                   global const uint2 *children, global uint *out, ulong n)
{
    FOR_EACH (v, n) {
        const uint entry = ranks[2 * v].x;
        const uint pre = before[entry].x;
        const uint depth = 2 * pre - entry;
        const uint size = (ranks[2 * v + 1].x - entry + 1) / 2;
        vstore3((uint3)(pre, before[visit(next, ranks, v)].y, pre + size - 1 - depth), 2 * v, out);
        vstore3((uint3)(depth, children[v].y - children[v].x, size), 2 * v + 1, out);
    }
}

KERNEL void clear(global ulong *events, ulong count)
{
    FOR_EACH (i, count)
        events[i] = 0;
});
// clang-format on

static void run(const pt_app_call *c)
{
    const size_t n = c->n;
    cl_mem parents = pt_app_scratch(c, n, sizeof(cl_int));
    cl_mem nodes = pt_app_scratch(c, n, sizeof(cl_uint));
    cl_mem children = pt_app_scratch(c, n, sizeof(cl_uint2));
    cl_mem next = pt_app_scratch(c, 2 * n, sizeof(cl_int));
    cl_mem ranks = pt_app_scratch(c, 2 * n, sizeof(cl_uint2));
    cl_mem events = pt_app_scratch(c, 2 * n, sizeof(cl_uint2));
    const pt_argsort_args sort = {PT_I32, n, {c->in[0], 0}, {nodes, 0}, .out = {parents, 0}};
    const pt_scan_args scan = {PT_U64, PT_ADD, 2 * n, {events, 0}, {events, 0}, .exclusive = true};

    pt_app_ok(c, pt_argsort(c->engine, c->queue, &sort, NULL));
    pt_for_each(c, "start_as_leaves", n, PT_ARGS(next, children, n));
    pt_for_each(c, "link", n, PT_ARGS(parents, nodes, next, children, n));
    pt_rank_list(c, next, 2 * n, ranks, NULL, NULL);
    pt_for_each(c, "clear", 2 * n, PT_ARGS(events, 2 * n));
    pt_for_each(c, "mark", n, PT_ARGS(next, ranks, events, n));
    pt_app_ok(c, pt_scan(c->engine, c->queue, &scan, NULL));
    pt_for_each(c, "number", n, PT_ARGS(next, ranks, events, children, c->out[0], n));
}

static const char *check(const pt_app_data *d)
{
    const int32_t *parent = d->in[0];
    size_t roots = 0;
    for (size_t v = 0; v < d->n; v++) {
        if (parent[v] < -1 || parent[v] >= (int64_t)d->n)
            return "a parent is neither a node's number nor -1, which marks the root";
        roots += parent[v] < 0;
    }
    return roots == 1 ? NULL : "exactly one node, the root, must have the parent -1";
}

/* Depth first, without a stack. */
static const char *serial(const pt_app_data *d)
{
    const int32_t *parent = d->in[0];
    uint32_t(*out)[COLUMNS] = memset(d->out[0], 0, d->n * sizeof *out);
    struct {
        int32_t child, sibling;
    } *link = memset(pt_app_memory(d, d->n * sizeof *link), -1, d->n * sizeof *link);
    int32_t v = 0;
    for (int32_t u = (int32_t)d->n; u-- > 0;) {
        if (parent[u] < 0) {
            v = u;
            continue;
        }
        link[u].sibling = link[parent[u]].child;
        link[parent[u]].child = u;
    }
    uint32_t pre = 0;
    uint32_t in = 0;
    uint32_t post = 0;
    for (uint32_t depth = 0; v >= 0;) {
        out[v][PRE] = pre++;
        out[v][DEPTH] = depth;
        if (link[v].child >= 0) {
            v = link[v].child;
            depth++;
            continue;
        }
        for (out[v][IN] = in++; v >= 0; v = parent[v], depth--) {
            out[v][POST] = post++;
            out[v][SIZE] = pre - out[v][PRE];
            if (parent[v] >= 0 && out[parent[v]][CHILDREN]++ == 0)
                out[parent[v]][IN] = in++;
            if (link[v].sibling >= 0)
                break;
        }
        v = v < 0 ? v : link[v].sibling;
    }
    return pre == d->n ? NULL : PT_HAS_A_CYCLE;
}

static void generate(const pt_app_data *d, pt_app_form form, pt_random *random)
{
    int32_t *parent = d->in[0];
    const int32_t *order = pt_draw_order(d, d->n, random);
    parent[order[0]] = -1;
    for (size_t i = 1; i < d->n; i++)
        parent[order[i]] = order[form == PT_APP_CHAIN  ? i - 1
                                 : form == PT_APP_STAR ? 0
                                                       : pt_draw(random) % i];
}

static const pt_app tree = {
    .summary = "each node's pre-, in- and post-order number, depth, children and subtree size",
    .in = {{"parents", PT_I32, .shape = "n"}},
    .out = {{"numbers", PT_U32, .shape = "n,6"}},
    .forms = PT_APP_STAR,
    .most = INT32_MAX / 2,
    .scratch = 72,
    .generate = generate,
    .check = check,
    .serial = serial,
};

const pt_method pt_tree_euler_tour = {
    {PT_METHOD("tree", "euler-tour", PT_CLASS_PORTABLE, "rank the Euler tour, and scan along it"),
     .params = pt_list_params, .suggest = pt_list_suggest, .text = {pt_list_kernels, kernels}},
    &tree,
    .run = run,
};
