/* Counting sort: each share of the keys gets a histogram, a scan of those in the order (key, share)
 * says where each share's keys go, and each share scatters its own. It is stable. */
#include "app.h"

#include <string.h>

// clang-format off
static const char kernels[] = OPENCL(
/* A share counts in a row of its own, so that no two cores write to one cache line. */
KERNEL void count(global const ushort *keys, global uint *rows, global uint *counts, ulong n,
                  ulong range, ulong shares)
{
    FOR_OWN (share, shares) {
        global uint *row = rows + share * range;
        for (ulong key = 0; key < range; key++)
            row[key] = 0;
        for (ulong i = n * share / shares, end = n * (share + 1) / shares; i < end; i++)
            row[keys[i]]++;
        for (ulong key = 0; key < range; key++)
            counts[key * shares + share] = row[key];
    }
}

KERNEL void scatter(global const ushort *keys, global uint *rows, global const uint *places,
                    global ushort *sorted, global uint *order, ulong n, ulong range, ulong shares)
{
    FOR_OWN (share, shares) {
        global uint *row = rows + share * range;
        for (ulong key = 0; key < range; key++) {
            const uint place = places[key * shares + share];
            for (ulong i = 0, count = row[key]; i < count; i++)
                sorted[place + i] = key;
            row[key] = place;
        }
        for (ulong i = n * share / shares, end = n * (share + 1) / shares; i < end; i++)
            order[row[keys[i]]++] = i;
    }
});
// clang-format on

enum { SHARES = PT_APP_PARAMS };

static void run(const pt_app_call *c)
{
    cl_ushort greatest = 0;
    const pt_reduce_args max = {PT_U16, PT_MAX, c->n, {c->in[0], 0}, .out = {c->out[0], 0}};
    pt_app_ok(c, pt_reduce(c->engine, c->queue, &max, NULL));
    pt_app_read(c, c->out[0], 0, &greatest, sizeof greatest);

    const size_t range = greatest + (size_t)1;
    const size_t shares =
        pt_min((size_t)c->value[SHARES] * c->limits->cores, c->n / (4 * range) + 1);
    cl_mem rows = pt_app_scratch(c, range * shares, sizeof(cl_uint));
    cl_mem counts = pt_app_scratch(c, range * shares, sizeof(cl_uint));
    const pt_scan_args scan = {PT_U32,      PT_ADD,      range * shares,
                               {counts, 0}, {counts, 0}, .exclusive = true};

    pt_one_each(c, "count", shares, PT_ARGS(c->in[0], rows, counts, c->n, range, shares));
    pt_app_ok(c, pt_scan(c->engine, c->queue, &scan, NULL));
    pt_one_each(c, "scatter", shares,
                PT_ARGS(c->in[0], rows, counts, c->out[0], c->out[1], c->n, range, shares));
}

FOR_EACH_VECTOR_WIDTH static const char *serial(const pt_app_data *d)
{
    enum { RANGE = 1 << 16 };
    const uint16_t *keys = d->in[0];
    uint16_t *sorted = d->out[0];
    uint32_t *order = d->out[1];
    uint32_t *place = memset(pt_app_memory(d, RANGE * sizeof *place), 0, RANGE * sizeof *place);
    const size_t n = d->n;
    for (size_t i = 0; i < n; i++)
        place[keys[i]]++;
    for (size_t key = 0, next = 0; next < n; key++) {
        const size_t end = next + place[key];
        for (place[key] = (uint32_t)next; next < end; next++)
            sorted[next] = (uint16_t)key;
    }
    for (size_t i = 0; i < n; i++)
        order[place[keys[i]]++] = (uint32_t)i;
    return NULL;
}

static void generate(const pt_app_data *d, pt_app_form form, pt_random *random)
{
    uint16_t *keys = d->in[0];
    for (size_t i = 0; i < d->n; i++)
        keys[i] = (uint16_t)(pt_draw(random) % 1000);
}

static const pt_app counting_sort = {
    .summary = "sort small whole numbers, and give their order",
    .in = {{"keys", PT_U16, .shape = "n"}},
    .out = {{"sorted", PT_U16, .shape = "n"}, {"order", PT_U32, .shape = "n"}},
    .most = UINT32_MAX,
    .scratch = 2,
    .generate = generate,
    .serial = serial,
};

static const pt_param params[] = {
    PT_APP_PARAM_ROWS, {"shares", "for each core, at most", NULL, {1, 2, 4, 16, 64, 256}, 0}, {0}};

static void suggest(const pt_limits *limits, const pt_problem *problem, unsigned *value)
{
    pt_app_suggest(limits, problem, value);
    value[SHARES] = limits->kind == PT_GPU ? 256 : 2;
}

const pt_method pt_counting_sort_shares = {
    {PT_METHOD("counting-sort", "shares", PT_CLASS_PORTABLE, "histogram, scan, scatter"),
     .params = params, .suggest = suggest, .text = {kernels}},
    &counting_sort,
    .run = run,
};
