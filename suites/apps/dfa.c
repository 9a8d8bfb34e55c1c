/* Regular-language matching: the state of a DFA after each byte of a text. A block of text is a
 * function from states to states, and a scan that composes those gives each block its first state
 * (Hillis and Steele, "Data parallel algorithms"). The work grows with the number of states. */
#include "app.h"
#include "dfa_table.h"

#include <stdio.h>

// clang-format off
static const char functions[] = OPENCL(
typedef struct { uchar to[STATES]; } element;

element combine(element f, element g)
{
    for (int state = 0; state < STATES; state++)
        f.to[state] = g.to[f.to[state]];
    return f;
});

/* A look-up waits on the one before it, so each kernel keeps several chains going. */
static const char kernels[] = OPENCL(
KERNEL void try_16_states(global const uchar *text, global const uchar *table, global uchar16 *to,
                          ulong n, ulong states, ulong length)
{
    FOR_OWN (block, CEIL_DIV(n, length)) {
        uchar16 state = min((uchar16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15),
                            (uchar16)(states - 1));
        for (ulong i = block * length; i < LESSER((block + 1) * length, n); i++)
            state = look_up(table + text[i] * states, state);
        to[block] = state;
    }
}

KERNEL void try_all_states(global const uchar *text, global const uchar *table, global uchar *to,
                           ulong n, ulong states, ulong width, ulong length)
{
    FOR_OWN (task, CEIL_DIV(n, length) * width / 8) {
        const ulong block = task * 8 / width;
        ulong state[8];
        UNROLL for (uint s = 0; s < 8; s++)
            state[s] = LESSER(task * 8 % width + s, states - 1);
        for (ulong i = block * length; i < LESSER((block + 1) * length, n); i++) {
            global const uchar *row = table + text[i] * states;
            UNROLL for (uint s = 0; s < 8; s++)
                state[s] = row[state[s]];
        }
        UNROLL for (uint s = 0; s < 8; s++)
            to[task * 8 + s] = state[s];
    }
}

KERNEL void run_blocks(global const uchar *text, global const uchar *table, global const uchar *to,
                       global uchar *out, ulong n, ulong states, ulong width, ulong length)
{
    FOR_OWN (task, CEIL_DIV(n, 4 * length)) {
        const ulong start = table[256 * states];
        ulong state[4];
        UNROLL for (ulong b = 0; b < 4; b++) {
            const ulong block = 4 * task + b;
            state[b] = block > 0 && block * length < n ? to[(block - 1) * width + start] : start;
        }
        const bool whole = 4 * (task + 1) * length <= n;
        for (ulong i = 4 * task * length; i < (4 * task + 1) * length; i++) {
            UNROLL for (ulong b = 0; b < 4; b++)
                if (whole || i + b * length < n)
                    out[i + b * length] = state[b] = table[text[i + b * length] * states + state[b]];
        }
    }
});
// clang-format on

enum { LENGTH = PT_APP_PARAMS };

static void run(const pt_app_call *c)
{
    const size_t length = c->value[LENGTH];
    const size_t blocks = pt_ceil_div(c->n, length);
    const size_t width = pt_ceil_div(c->k, 16) * 16;
    cl_mem each = pt_app_scratch(c, blocks, width);
    cl_mem so_far = pt_app_scratch(c, blocks, width);
    char text[sizeof functions + 32];
    snprintf(text, sizeof text, "#define STATES %zu\n%s", width, functions);
    const pt_scan_args scan = {
        .count = blocks, {each, 0}, {so_far, 0}, .own = &(pt_operator){text, .size = width}};

    if (width == 16)
        pt_one_each(c, "try_16_states", blocks,
                    PT_ARGS(c->in[0], c->in[1], each, c->n, c->k, length));
    else
        pt_one_each(c, "try_all_states", blocks * width / 8,
                    PT_ARGS(c->in[0], c->in[1], each, c->n, c->k, width, length));
    pt_app_ok(c, pt_scan(c->engine, c->queue, &scan, NULL));
    pt_one_each(c, "run_blocks", pt_ceil_div(blocks, 4),
                PT_ARGS(c->in[0], c->in[1], so_far, c->out[0], c->n, c->k, width, length));
}

static const char *serial(const pt_app_data *d)
{
    const uint8_t *text = d->in[0];
    const uint8_t *table = d->in[1];
    uint8_t *out = d->out[0];
    const uint8_t *row[256];
    for (size_t byte = 0; byte < 256; byte++)
        row[byte] = table + byte * d->k;
    size_t state = table[PT_START_ROW * d->k];
    for (size_t i = 0, n = d->n; i < n; i++) {
        state = row[text[i]][state];
        out[i] = (uint8_t)state;
    }
    return NULL;
}

static void extents(pt_app_data *d)
{
    d->k = 8;
}

/* Each byte permutes the states, so the automaton forgets nothing. */
static void generate(const pt_app_data *d, pt_app_form form, pt_random *random)
{
    uint8_t *text = d->in[0];
    uint8_t *table = d->in[1];
    for (size_t i = 0; i < d->n; i++)
        text[i] = (uint8_t)pt_draw(random);
    for (size_t byte = 0; byte < PT_TABLE_ROWS; byte++) {
        const int32_t *order = pt_draw_order(d, d->k, random);
        for (size_t state = 0; state < d->k; state++)
            table[byte * d->k + state] = (uint8_t)order[state];
    }
}

static const pt_app dfa = {
    .summary = "the state of an automaton after each byte",
    .in = {{"text", PT_U8, "n", .is_text = true}, {"table", PT_U8, "272,k", .load = pt_load_dfa}},
    .out = {{"states", PT_U8, .shape = "n"}},
    .scratch = 1,
    .extents = extents,
    .generate = generate,
    .serial = serial,
};

/* Blocks that lie a power of two apart would share cache sets. */
static const pt_param params[] = {
    PT_APP_PARAM_ROWS,
    {"length", "of a block", NULL, {16, 64, 320, 1088, 4160, 16448}, PT_SPANS_TILE},
    {0}};

static void suggest(const pt_limits *limits, const pt_problem *problem, unsigned *value)
{
    pt_app_suggest(limits, problem, value);
    value[LENGTH] = limits->kind == PT_GPU ? 64 : 4160;
}

const pt_method pt_dfa_scan = {
    {PT_METHOD("dfa", "scan", PT_CLASS_PORTABLE, "a scan of each block's transition function"),
     .params = params, .suggest = suggest, .text = {kernels}},
    &dfa,
    .run = run,
};
