/* Evaluates a tree of sums and products modulo 2^64, by contraction (Abrahamson, Dadoun,
 * Kirkpatrick and Przytycka). Each node stands for a x + b of its value x. Raking a leaf removes it
 * and its parent, and folds both into the sibling's a and b. Leaves that are not neighbours can be
 * raked at once, so each round takes every other one, whatever the tree's shape. */
#include "parts.h"

#include <string.h>

/* A node is a row: its kind, and then its value or its two children. */
enum { LEAF, ADD, MULTIPLY };

// clang-format off
static const char kernels[] = OPENCL(
typedef struct { ulong a, b; int up, child[2]; } node_t; /* `up` is 2 parent + side, or -1 */

KERNEL void start(global const long *rows, global node_t *nodes, global int *next, ulong n)
{
    FOR_EACH (v, n) {
        const node_t node = {1, 0, -1, {rows[3 * v + 1], rows[3 * v + 2]}};
        nodes[v] = node;
        next[2 * v] = rows[3 * v] ? 2 * node.child[0] : 2 * v + 1;
        next[2 * v + 1] = -1;
    }
}

/* The Euler tour enters v at event 2v, and leaves it at 2v + 1. */
KERNEL void link(global const long *rows, global node_t *nodes, global int *next, ulong n)
{
    FOR_EACH (v, n) {
        for (uint side = 0; rows[3 * v] && side < 2; side++) {
            const long child = rows[3 * v + 1 + side];
            nodes[child].up = 2 * v + side;
            next[2 * child + 1] = side ? 2 * v + 1 : 2 * rows[3 * v + 2];
        }
    }
}

KERNEL void lay_out(global const long *rows, global const uint2 *ranks, global int *tour, ulong n)
{
    FOR_EACH (event, 2 * n)
        tour[ranks[event].x] = event % 2 || rows[event / 2 * 3] ? -1 : event / 2;
}

INLINE ulong value_of(global const long *rows, global const node_t *nodes, long leaf)
{
    return nodes[leaf].a * rows[3 * leaf + 1] + nodes[leaf].b;
}

KERNEL void rake(global const long *rows, global node_t *nodes, global const int *leaves,
                 ulong count, ulong stride, ulong side)
{
    FOR_EACH (i, count) {
        const int leaf = leaves[(2 * i + 1) * stride];
        if (nodes[leaf].up % 2 != side)
            continue;
        const long above = nodes[leaf].up / 2;
        global const node_t *parent = &nodes[above];
        const int other = parent->child[1 - side];
        global node_t *sibling = &nodes[other];
        const ulong x = value_of(rows, nodes, leaf);
        const bool adds = rows[3 * above] == 1;
        sibling->a = parent->a * (adds ? sibling->a : sibling->a * x);
        sibling->b = parent->a * (adds ? sibling->b + x : sibling->b * x) + parent->b;
        sibling->up = parent->up;
        nodes[parent->up / 2].child[parent->up % 2] = other;
    }
}

/* The first and last leaves are never raked, so they end up as the root's children. */
KERNEL void evaluate(global const long *rows, global const node_t *nodes, global const int *leaves,
                     ulong count, global ulong *result)
{
    FOR_OWN (only, 1) {
        const ulong x = value_of(rows, nodes, leaves[0]);
        const ulong y = value_of(rows, nodes, leaves[count - 1]);
        *result = count == 1 ? x : rows[nodes[leaves[0]].up / 2 * 3l] == 1 ? x + y : x * y;
    }
});
// clang-format on

static void run(const pt_app_call *c)
{
    const size_t n = c->n;
    const size_t count = (n + 1) / 2;
    cl_mem rows = c->in[0];
    cl_mem nodes = pt_app_scratch(c, n, 4 * sizeof(cl_ulong));
    cl_mem tour = pt_app_scratch(c, 2 * n, sizeof(cl_int));
    cl_mem ranks = pt_app_scratch(c, 2 * n, sizeof(cl_uint2));
    cl_mem leaves = ranks; /* once those have served */
    const pt_pack_args pack = {PT_I32,         2 * n,   {tour, 0}, .out = {leaves, 0},
                               {c->out[0], 0}, "x >= 0"};

    pt_for_each(c, "start", n, PT_ARGS(rows, nodes, tour, n));
    pt_for_each(c, "link", n, PT_ARGS(rows, nodes, tour, n));
    pt_rank_list(c, tour, 2 * n, ranks, NULL, NULL);
    pt_for_each(c, "lay_out", 2 * n, PT_ARGS(rows, ranks, tour, n));
    pt_app_ok(c, pt_pack(c->engine, c->queue, &pack, NULL));
    for (size_t stride = 1; stride + 1 < count; stride *= 2) {
        const size_t raked = pt_ceil_div(count - 1 - stride, 2 * stride);
        for (unsigned side = 0; side < 2; side++)
            pt_for_each(c, "rake", raked, PT_ARGS(rows, nodes, leaves, raked, stride, side));
    }
    pt_one_each(c, "evaluate", 1, PT_ARGS(rows, nodes, leaves, count, c->out[0]));
}

static const char *check(const pt_app_data *d)
{
    const uint64_t(*row)[3] = d->in[0];
    bool *is_child = memset(pt_app_memory(d, d->n), 0, d->n);
    size_t children = 0;
    for (size_t v = 0; v < d->n; v++) {
        if (row[v][0] > MULTIPLY)
            return "a node's kind is not 0 (a leaf), 1 (a sum) or 2 (a product)";
        for (unsigned side = 1; row[v][0] != LEAF && side <= 2; side++, children++) {
            if (row[v][side] >= d->n)
                return "a child is not a node's number";
            if (is_child[row[v][side]])
                return "a node is used twice, and a tree's nodes have one parent each";
            is_child[row[v][side]] = true;
        }
    }
    return children + 1 == d->n ? NULL : "exactly one node, the root, must be no other's child";
}

static const char *serial(const pt_app_data *d)
{
    const uint64_t(*row)[3] = d->in[0];
    struct {
        uint64_t node, left;
        bool has_left;
    } *stack = pt_app_memory(d, (d->n / 2 + 1) * sizeof *stack);
    uint64_t v = d->n * (d->n - 1) / 2;
    for (size_t u = 0; u < d->n; u++)
        v -= row[u][0] == LEAF ? 0 : row[u][1] + row[u][2];
    for (size_t top = 0, leaves = 1;; leaves++) {
        for (; row[v][0] != LEAF; v = row[v][1]) {
            stack[top].node = v;
            stack[top++].has_left = false;
        }
        uint64_t x = row[v][1];
        for (; top > 0 && stack[top - 1].has_left; top--)
            x = row[stack[top - 1].node][0] == ADD ? stack[top - 1].left + x
                                                   : stack[top - 1].left * x;
        if (top == 0) {
            *(uint64_t *)d->out[0] = x;
            return 2 * leaves == d->n + 1 ? NULL : PT_HAS_A_CYCLE;
        }
        stack[top - 1].left = x;
        stack[top - 1].has_left = true;
        v = row[stack[top - 1].node][2];
    }
}

static void extents(pt_app_data *d)
{
    d->n |= 1;
}

/* Grows the tree by splitting leaves. Even factors would hide a mistake, so a split keeps its
 * leaf's parity, and only an odd one becomes a product. */
static void generate(const pt_app_data *d, pt_app_form form, pt_random *random)
{
    uint64_t(*row)[3] = d->in[0];
    uint64_t *leaves = pt_app_memory(d, d->n * sizeof *leaves);
    memcpy(row[0], (uint64_t[]){LEAF, pt_draw(random) | 1, 0}, sizeof *row);
    leaves[0] = 0;
    for (size_t count = 1, v = 1; v < d->n; count++, v += 2) {
        const size_t which = form == PT_APP_CHAIN ? count - 1 : pt_draw(random) % count;
        const uint64_t is_odd = row[leaves[which]][1] & 1;
        const uint64_t kind = is_odd && pt_draw(random) % 2 ? MULTIPLY : ADD;
        const uint64_t swaps = pt_draw(random) % 2;
        memcpy(row[v], (uint64_t[]){LEAF, pt_draw(random) << 1 | (kind == MULTIPLY || !is_odd), 0},
               sizeof *row);
        memcpy(row[v + 1], (uint64_t[]){LEAF, pt_draw(random) | 1, 0}, sizeof *row);
        memcpy(row[leaves[which]], (uint64_t[]){kind, v + swaps, v + 1 - swaps}, sizeof *row);
        leaves[which] = v;
        leaves[count] = v + 1;
    }
}

static const pt_app expression = {
    .summary = "the value of a tree of sums and products, modulo 2^64",
    .in = {{"nodes", PT_I64, .shape = "n,3"}},
    .out = {{"value", PT_U64, .shape = "1"}},
    .forms = PT_APP_CHAIN,
    .most = INT32_MAX / 2,
    .scratch = 60,
    .extents = extents,
    .generate = generate,
    .check = check,
    .serial = serial,
};

const pt_method pt_expression_rake = {
    {PT_METHOD("expression", "rake", PT_CLASS_PORTABLE,
               "order the leaves, and rake every other one"),
     .params = pt_list_params, .suggest = pt_list_suggest, .text = {pt_list_kernels, kernels}},
    &expression,
    .run = run,
};
