/* Known-answer probes of what a device does not say, or says and may not do. */
#include "common/subgroup.cl"

#if BACKEND_LOCAL

/* Counts a long loop's iterations, in a way that a compiler cannot work out. It requires no
 * work-group size, so that the device says what it allows a kernel as light as can be. */
kernel void probe(global uint *answers, ulong iterations)
{
    uint count = 0;
    for (uint state = 1; count < iterations && state != 0; count++)
        state = state * 1664525u + 1013904223u;
    answers[0] = count;
}

#else

/* Each work-item answers 1 if all that it saw of the sub-group layer was right. */
KERNEL void probe(global uint *answers, ulong iterations)
{
    local exchange_t exchange;
    local uint passed[GROUP];
    const uint id = item_id();
    const uint first = id - lane_id();
    lanes_t thirds = 0;
    lanes_t same = 0;
    for (uint lane = 0; lane < LANES; lane++) {
        thirds |= (lanes_t)((first + lane) % 3 == 0) << lane;
        same |= (lanes_t)((first + lane) % 5 == id % 5) << lane;
    }
    bool right = shuffle_word(&exchange, id, lane_id() - 1) == first + (id - 1) % LANES;
    right &= ballot(&exchange, id % 3 == 0) == thirds;
    right &= lanes_matching(&exchange, id % 5 * 51, 8) == same;
    passed[id] = id;
    subgroup_barrier();
    right &= passed[id ^ 1] == (id ^ 1);

    global uint *pair = answers + GROUP + 2 * id;
    store_state_pair(pair, id, ~id);
    store_state(pair, load_state_pair(pair).y);
    answers[id] = right && load_state(pair) == ~id;
}

#endif
