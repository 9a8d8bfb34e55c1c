/* Big-integer addition by carry look-ahead. Each block of limbs is added as if no carry came in,
 * and either kills a carry, generates one or propagates it. A scan of those gives each block's true
 * carry, which then seldom gets past the first limb. */
#include "app.h"

/* 0 kills, 1 generates, 2 propagates. */
static const pt_operator look_ahead = {
    .text = "element combine(element low, element high) { return high == 2 ? low : high; }"};

// clang-format off
static const char kernels[] = OPENCL(
KERNEL void add_blocks(global const ulong *a, global const ulong *b, global ulong *sum,
                       global uchar *states, ulong n, ulong limbs, ulong stream)
{
    FOR_OWN (block, CEIL_DIV(n, limbs)) {
        const ulong end = LESSER((block + 1) * limbs, n);
        uint carry = 0;
        bool propagates = true;
        ulong i = block * limbs;
        for (; i + VECTOR <= end; i += VECTOR) { /* an addition of masks looks ahead over lanes */
            const vec s = LOAD(a + i) + LOAD(b + i);
            const uint passes = lane_bits(s == ULONG_MAX);
            const uint carries = (lane_bits(s < LOAD(a + i)) << 1 | carry) + passes;
            PUT(ulong, sum + i, s + ((vec)(carries ^ passes) >> LANE_NUMBERS(ulong) & 1), stream);
            carry = carries >> VECTOR;
            propagates &= passes == ALL_LANES;
        }
        for (; i < end; i++) {
            const ulong s = a[i] + b[i];
            sum[i] = s + carry;
            carry = s == ULONG_MAX ? carry : s < a[i];
            propagates &= s == ULONG_MAX;
        }
        states[block] = propagates ? 2 : carry;
    }
    finish_streaming();
}

KERNEL void add_carries(global ulong *sum, global const uchar *carries, ulong n, ulong limbs)
{
    FOR_OWN (block, CEIL_DIV(n, limbs)) {
        const ulong end = LESSER((block + 1) * limbs, n);
        bool carry = block > 0 && carries[block - 1] == 1;
        for (ulong i = block * limbs; carry && i < end; i++)
            carry = ++sum[i] == 0;
        if (end == n)
            sum[n] = carries[block] == 1;
    }
});
// clang-format on

enum { LIMBS = PT_APP_PARAMS };

static void run(const pt_app_call *c)
{
    const size_t limbs = c->value[LIMBS];
    const size_t blocks = pt_ceil_div(c->n, limbs);
    cl_mem states = pt_app_scratch(c, blocks, 1);
    cl_mem carries = pt_app_scratch(c, blocks, 1);
    const pt_scan_args scan = {
        PT_U8, .count = blocks, {states, 0}, {carries, 0}, .own = &look_ahead};

    pt_one_each(
        c, "add_blocks", blocks,
        PT_ARGS(c->in[0], c->in[1], c->out[0], states, c->n, limbs, pt_app_streams(c, 16 * c->n)));
    pt_app_ok(c, pt_scan(c->engine, c->queue, &scan, NULL));
    pt_one_each(c, "add_carries", blocks, PT_ARGS(c->out[0], carries, c->n, limbs));
}

static const char *ripple(const pt_app_data *d)
{
    const uint64_t *a = d->in[0];
    const uint64_t *b = d->in[1];
    uint64_t *sum = d->out[0];
    uint64_t carry = 0;
    for (size_t i = 0, n = d->n; i < n; i++) {
        const uint64_t s = a[i] + b[i];
        const uint64_t t = s + carry;
        carry = (uint64_t)(s < a[i]) + (t < s);
        sum[i] = t;
    }
    sum[d->n] = carry;
    return NULL;
}

/* In a chain, the first limb's carry passes through every other. */
static void generate(const pt_app_data *d, pt_app_form form, pt_random *random)
{
    uint64_t *a = d->in[0];
    uint64_t *b = d->in[1];
    for (size_t i = 0; i < d->n; i++) {
        a[i] = pt_draw(random) | 1;
        b[i] = form == PT_APP_CHAIN ? ~a[i] + (i == 0) : a[i] & 2 ? ~a[i] : pt_draw(random);
    }
}

static const pt_app addition = {
    .summary = "add two big integers, least significant limb first",
    .in = {{"a", PT_U64, "n", .is_of_words = true}, {"b", PT_U64, "n", .is_of_words = true}},
    .out = {{"sum", PT_U64, .shape = "n+1"}},
    .forms = PT_APP_CHAIN,
    .generate = generate,
    .serial = ripple,
};

static const pt_param params[] = {
    PT_APP_PARAM_ROWS,
    {"limbs", "in a block", NULL, {1, 4, 16, 256, 4096, 32768}, PT_SPANS_TILE},
    {0}};

static void suggest(const pt_limits *limits, const pt_problem *problem, unsigned *value)
{
    pt_app_suggest(limits, problem, value);
    value[LIMBS] = limits->kind == PT_GPU ? 4 : 4096;
}

const pt_method pt_addition_look_ahead = {
    {PT_METHOD("addition", "look-ahead", PT_CLASS_PORTABLE, "a scan of each block's carry"),
     .params = params, .suggest = suggest, .text = {kernels}},
    &addition,
    .run = run,
};
