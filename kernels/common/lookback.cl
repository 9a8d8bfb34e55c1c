/* Decoupled look-back (Merrill and Garland, "Single-pass parallel prefix scan with decoupled
 * look-back") with fallback (Smith, Levien and Owens, "Decoupled fallback").
 *
 * Each tile posts its aggregate, and later its inclusive prefix. To find its carry, a work-group
 * reads back WINDOW tiles at a time until it meets a prefix, then folds forward from there. Folding
 * left to right gives the same float bits whichever prefix it meets. A tile that stays silent for
 * `patience` polls is summed here from the input, so no group depends on another's progress.
 *
 * The including file defines sum_t and its functions, and sum_tile_again with its tile_memory_t. */
#include "common/subgroup.cl"

/* A state word is a status above 16 bits of the sum. A state counts only if all its words have
 * the same status, so a reader that meets a half-written one sees nothing. */
#define SILENT 0
#define AGGREGATE 1
#define PREFIX 2

/* A state has a 32-byte sector to itself. Shared sectors cost an H100 a seventh of its speed. */
#define STATE_WORDS (CEIL_DIV(2 * SUM_WORDS, 8) * 8)

/* What stands before the tiles' states in their buffer. A cache line, to keep them apart. */
#define TICKET_WORDS 16

typedef struct {
    sum_t sum[WINDOW];
    uint status[WINDOW];
    uint past_prefix; /* the slot after the nearest prefix; 0 if there is none */
    uint past_silent; /* the same for the nearest silent tile */
} window_t;

KERNEL void clear_states(global uint *states, ulong tiles)
{
    for (ulong i = get_global_id(0); i < TICKET_WORDS + tiles * STATE_WORDS;
         i += get_global_size(0))
        states[i] = SILENT;
}

INLINE void post(global uint *states, ulong tile, uint status, sum_t sum)
{
    uint word[SUM_WORDS];
    put_sum(word, sum);
    global uint *state = states + TICKET_WORDS + tile * STATE_WORDS;
    UNROLL
    for (uint i = 0; i < SUM_WORDS; i++)
        store_state_pair(state + 2 * i, status << 16 | (word[i] & 0xffff),
                         status << 16 | word[i] >> 16);
}

INLINE uint poll(global uint *states, ulong tile, sum_t *sum)
{
    global uint *state = states + TICKET_WORDS + tile * STATE_WORDS;
    uint word[SUM_WORDS];
    uint status = AGGREGATE | PREFIX;
    UNROLL
    for (uint i = 0; i < SUM_WORDS; i++) {
        const uint2 halves = load_state_pair(state + 2 * i);
        word[i] = (halves.x & 0xffff) | halves.y << 16;
        status &= (halves.x & halves.y) >> 16;
    }
    *sum = get_sum(word);
    return status;
}

INLINE void read_window(local window_t *window, const job_t *job, global uint *states, long first,
                        uint patience)
{
    const uint slot = item_id();
    group_barrier(); /* the previous window has been read */
    if (slot == 0) {
        window->past_prefix = 0;
        window->past_silent = 0;
    }
    group_barrier();
    if (slot < WINDOW) {
        sum_t sum = sum_start(job);
        uint status = first + slot < 0 ? PREFIX : SILENT;
        for (uint polls = 0; status == SILENT && polls < patience; polls++)
            status = poll(states, first + slot, &sum);
        window->sum[slot] = sum;
        window->status[slot] = status;
        local uint *past = status == PREFIX ? &window->past_prefix : &window->past_silent;
        if (status != AGGREGATE && WINDOW == 1)
            *past = 1;
        else if (status != AGGREGATE)
            atomic_max(past, slot + 1);
    }
    group_barrier();
}

/* Takes in the window's sums, or starts again from its prefix if it has one, before slot `from`.
 * Where grouping cannot change the bits, they are folded as a tree. Valid in work-item 0. */
INLINE sum_t fold_window(local window_t *window, local tile_memory_t *memory, uint from,
                         sum_t carry)
{
#if WINDOW > 1 && !ROUNDS
    sum_t own = sum_empty();
    group_barrier(); /* the sums of the silent tiles are written */
    if (item_id() < WINDOW && item_id() + 1 >= from)
        own = window->sum[item_id()];
    if (from > 0)
        carry = sum_empty();
    return sum_join(carry, group_total(memory, own));
#else
    if (item_id() == 0) {
        if (from > 0)
            carry = window->sum[from - 1];
        for (uint slot = from; slot < WINDOW; slot++)
            carry = sum_join(carry, window->sum[slot]);
    }
    return carry;
#endif
}

/* The carry into `tile`. Valid in work-item 0. */
INLINE sum_t look_back(local window_t *window, local tile_memory_t *memory, const job_t *job,
                       global uint *states, ulong tile, uint patience)
{
    sum_t carry = sum_start(job);
    bool forward = false;
    for (long first = (long)tile - WINDOW; first < (long)tile;
         first += forward ? WINDOW : -WINDOW) {
        read_window(window, job, states, first, patience);
        const uint from = window->past_prefix;
        forward |= from > 0;
        const uint past_silent = forward ? window->past_silent : 0;
        for (uint slot = from; slot < past_silent; slot++) {
            if (window->status[slot] == SILENT) {
                const sum_t sum = sum_tile_again(memory, job, first + slot);
                if (item_id() == 0)
                    window->sum[slot] = sum;
            }
        }
        if (forward)
            carry = fold_window(window, memory, from, carry);
    }
    return carry;
}
