/* Radix sort as a pipeline on an FPGA, least significant digit first. Each pass counts WIDTH keys a
 * cycle, each lane into an on-chip table of its own, and then scatters one record a cycle. Moves 3n
 * a pass.
 *
 * A table takes some cycles to show a write. The last DEPTH writes are also kept in a shift
 * register, and read from there, so the loops need not wait for it. */
#include "sort/records.cl"

#define DIGIT_BITS (T_BITS == 8 ? 4 : 8)
#define DIGITS (1 << DIGIT_BITS)

#ifdef INTELFPGA_CL
#define PRAGMA(text) _Pragma(#text)
#define SAFE_FOR(turns) PRAGMA(ivdep safelen(turns))
#else
#define SAFE_FOR(turns)
#endif

typedef struct {
    uint digit[DEPTH];
    ulong number[DEPTH]; /* the latest is last */
} recent_t;

INLINE void forget(recent_t *recent)
{
    UNROLL
    for (uint d = 0; d < DEPTH; d++) {
        recent->digit[d] = DIGITS;
        recent->number[d] = 0;
    }
}

/* Adds one to a digit's number, and returns what it was. */
INLINE ulong bump(ulong *table, recent_t *recent, uint which)
{
    ulong was = table[which];
    UNROLL
    for (uint d = 0; d < DEPTH; d++)
        was = recent->digit[d] == which ? recent->number[d] : was;
    UNROLL
    for (uint d = 1; d < DEPTH; d++) {
        recent->digit[d - 1] = recent->digit[d];
        recent->number[d - 1] = recent->number[d];
    }
    recent->digit[DEPTH - 1] = which;
    recent->number[DEPTH - 1] = table[which] = was + 1;
    return was;
}

INLINE uint digit_of(U bits, ulong pass)
{
    return (uint)(encode(bits) >> pass * DIGIT_BITS) % DIGITS;
}

KERNEL void sort_pass(RECORDS_PARAMS(from), RECORDS_PARAMS(to), ulong count, ulong pass)
{
    const records_t from = RECORDS(from);
    ulong counts[WIDTH][DIGITS];
    ulong places[DIGITS];
    recent_t recent[WIDTH];
    for (uint digit = 0; digit < DIGITS; digit++) {
        UNROLL
        for (uint lane = 0; lane < WIDTH; lane++)
            counts[lane][digit] = 0;
    }
    UNROLL
    for (uint lane = 0; lane < WIDTH; lane++)
        forget(&recent[lane]);

    SAFE_FOR(DEPTH)
    for (ulong first = 0; first < count; first += WIDTH) {
        UNROLL
        for (uint lane = 0; lane < WIDTH; lane++)
            if (first + lane < count)
                bump(counts[lane], &recent[lane], digit_of(from.key[first + lane], pass));
    }

    ulong next = 0;
    for (uint digit = 0; digit < DIGITS; digit++) {
        places[digit] = next;
        UNROLL
        for (uint lane = 0; lane < WIDTH; lane++)
            next += counts[lane][digit];
    }

    forget(&recent[0]);
    SAFE_FOR(DEPTH)
    for (ulong i = 0; i < count; i++)
        move_record(RECORDS(to), bump(places, &recent[0], digit_of(from.key[i], pass)), from, i);
}
