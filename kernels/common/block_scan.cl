/* The store step of scan and segscan on a CPU core: vectors scanned in registers.
 * The including file defines carry_fold and, unless IN_SCALARS, scan_lanes and take_carry. */

#include "common/compress.cl"

typedef struct {
    sum_t carry;
    bool stream;
    bool is_dense; /* TOTALS: the last block had many heads */
} cursor_t;

INLINE void open_tile(cursor_t *cursor, const job_t *job, ulong first, sum_t carry, bool stream)
{
    cursor->carry = carry;
    cursor->is_dense = false;
    cursor->stream = stream && is_aligned(job->out + (REVERSE ? job->count : 0),
                                          IN_SCALARS ? 64 : GREATER(VECTOR * sizeof(T), 64));
}

/* Each form of store_bulk stores the first part of a block, from a carry that has a value, and
 * returns how many elements that was. */
#if IN_SCALARS

/* Outputs gather in the first-level cache if they are to be streamed. */
INLINE uint store_bulk(cursor_t *cursor, const job_t *job, ulong first, uint count)
{
    sum_t carry = cursor->carry;
    *carry_fold(&carry) = fold_of(fold_value(*carry_fold(&carry))); /* now the compiler knows it */
    if (cursor->stream && count == BLOCK && !REVERSE && !TOTALS) {
        union {
            T at[BLOCK];
            uint16 line[BLOCK * sizeof(T) / 64];
        } held;
#if T_OWN || HAS_FLAGS
        for (uint i = 0; i < BLOCK; i++)
            held.at[i] =
                scan_element(job, &carry, load_element(job, first + i), load_flag(job, first + i));
#else /* the carry takes in pairs, which halves the wait for products */
        T pair[BLOCK / 2];
        for (ulong i = 0; i < BLOCK / 2; i++)
            pair[i] =
                combine(load_element(job, first + 2 * i), load_element(job, first + 2 * i + 1));
        for (uint i = 0; i < BLOCK; i += 2) {
            sum_t between = carry;
            carry = combine(carry, pair[i / 2]);
            held.at[i] = scan_element(job, &between, load_element(job, first + i), false);
            held.at[i + 1] = EXCLUSIVE ? between : carry;
        }
#endif
        for (uint i = 0; i < sizeof held / 64; i++)
            STREAM((global uint16 *)(job->out + first) + i, held.line[i]);
    } else {
        for (ulong i = first; i < first + count; i++)
            store_element(job, &carry, i, load_element(job, i), load_flag(job, i));
    }
    cursor->carry = carry;
    return count;
}

#else

/* A block takes two loops: one scans each vector by itself, and one passes the carry along. In one
 * loop, a core would wait on each vector's long chain of shuffles. */
#define FOR_EACH_VECTOR(lane)                                                                      \
    UNROLL                                                                                         \
    for (uint lane = 0; lane < FLAG_WORD; lane += VECTOR)

/* Compilers vectorise a map better in a loop of its own than among shuffles. */
#define MAPS_AHEAD (MAPPED && !TOTALS)

INLINE void scan_word(const job_t *job, ulong first, uint heads, T *scanned)
{
    FOR_EACH_VECTOR (lane) {
        const vec v = MAPS_AHEAD ? LOAD(scanned + lane) : load_vector(job, first + lane);
        STORE(scanned + lane, scan_lanes(to_working(v), heads, lane));
    }
}

INLINE vec finish_vector(const job_t *job, vec *carry, const T *scanned, uint heads, uint lane)
{
    return from_working(
        take_carry(job, carry, LOAD(scanned + lane), scanned[lane + VECTOR - 1], heads, lane));
}

#if TOTALS

/* Appends the places of a word's bits, and may write a vector of junk after them. Few are listed
 * one by one, four in any case, which keeps the branch predictable. */
INLINE void list_bits(uint word, uint base, bool is_dense, uint *place)
{
    if (!is_dense && popcount(word) <= 4) {
        UNROLL
        for (uint i = 0; i < 4; i++, word &= word - 1)
            place[i] = base + popcount(~word & (word - 1));
        return;
    }
    FOR_EACH_VECTOR (lane) {
        const uint bits = word >> lane & ALL_LANES;
        STORE(place, base + lane + COMPRESS(uint, LANE_NUMBERS(uint), bits));
        place += popcount(bits);
    }
}

/* A total of integers is the difference between two sums of a plain scan, which is the faster. */
#if OP_ADD && !T_FLOAT
#define BY_DIFFERENCE 1
#else
#define BY_DIFFERENCE 0
#endif

/* Each head gives out the sum that stands before it. The input's two ends are special, and are left
 * to store_element. */
INLINE uint store_bulk(cursor_t *cursor, const job_t *job, ulong first, uint count)
{
    if (first == 0 || first + count == job->count)
        return 0;
    uint heads[BLOCK / FLAG_WORD];
    uint place[BLOCK + VECTOR];
    uint places = 0;
    T held[VECTOR + BLOCK] __attribute__((aligned(64)));
    T *sums = held + VECTOR;
    for (uint i = 0; i < BLOCK; i += FLAG_WORD) {
        const uint word = load_flag_word(job, first + i);
        list_bits(word, i, cursor->is_dense, place + places);
        places += popcount(word);
        heads[i / FLAG_WORD] = word;
        scan_word(job, first + i, BY_DIFFERENCE ? 0 : word, sums + i);
    }
    sums[-1] = fold_value(cursor->carry.fold);
    vec carry = WORKING(sums[-1]);
    for (uint i = 0; i < BLOCK; i += FLAG_WORD) {
        const uint word = BY_DIFFERENCE ? 0 : heads[i / FLAG_WORD];
        FOR_EACH_VECTOR (lane)
            STORE(sums + i + lane, finish_vector(job, &carry, sums + i, word, lane));
    }

    T surplus = 0;
    for (uint i = 0; i < places; i++) {
        const T sum = (sums - 1)[place[i]];
        job->out[cursor->carry.heads + i - 1] = BY_DIFFERENCE ? sum - surplus : sum;
        surplus = sum - fold_value(job->seed);
        if (KEYED)
            job->keys_out[cursor->carry.heads + i] = job->keys[first + place[i]];
    }
    cursor->carry.fold = fold_of(BY_DIFFERENCE ? sums[BLOCK - 1] - surplus : sums[BLOCK - 1]);
    cursor->carry.heads += places;
    cursor->is_dense = places > BLOCK / 16;
    return BLOCK;
}

#else

INLINE void store_vectors(const job_t *job, vec *carry, ulong first, uint count, const T *scanned,
                          const uint *heads, bool stream)
{
    for (uint i = 0; i < count; i += FLAG_WORD) {
        const uint word = heads[i / FLAG_WORD];
        FOR_EACH_VECTOR (lane) {
            const vec v = in_other_order(finish_vector(job, carry, scanned + i, word, lane));
            global T *out = job->out + place_of_vector(job, first + i + lane);
            if (stream)
                STREAM((global vec *)out, v);
            else
                STORE(out, v);
        }
    }
}

INLINE uint store_bulk(cursor_t *cursor, const job_t *job, ulong first, uint count)
{
    count -= count % FLAG_WORD;
    uint heads[BLOCK / FLAG_WORD];
    T scanned[BLOCK] __attribute__((aligned(64)));
    for (uint i = 0; i < count; i += FLAG_WORD)
        heads[i / FLAG_WORD] = HAS_FLAGS ? load_flag_word(job, first + i) : 0;
#pragma unroll 1
    for (uint i = 0; MAPS_AHEAD && i < count; i++)
        scanned[i] = load_element(job, first + i);
    for (uint i = 0; i < count; i += FLAG_WORD)
        scan_word(job, first + i, heads[i / FLAG_WORD], scanned + i);
    fold_t *fold = carry_fold(&cursor->carry);
    vec carry = WORKING(fold_value(*fold));
    if (cursor->stream)
        store_vectors(job, &carry, first, count, scanned, heads, true);
    else
        store_vectors(job, &carry, first, count, scanned, heads, false);
    *fold = fold_of(from_working(carry).s0);
    return count;
}

#endif
#endif

INLINE void store_block(cursor_t *cursor, const job_t *job, ulong first, uint count)
{
    const bool has_value = fold_has_value(*carry_fold(&cursor->carry));
    for (ulong i = first + (has_value ? store_bulk(cursor, job, first, count) : 0);
         i < first + count; i++)
        store_element(job, &cursor->carry, i, load_element(job, i), load_flag(job, i));
}

INLINE void close_tile(cursor_t *cursor)
{
}
