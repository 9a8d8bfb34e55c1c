/* The store step of scan and segscan on a CPU core: vectors scanned in registers.
 * The including file defines carry_fold and, unless IN_SCALARS, scan_vector. */
#include "common/compress.cl"

typedef struct {
    sum_t carry;
    bool stream;
} cursor_t;

INLINE void open_tile(cursor_t *cursor, const job_t *job, ulong first, sum_t carry, bool stream)
{
    cursor->carry = carry;
    cursor->stream = stream && is_aligned(job->out + (REVERSE ? job->count : 0), 64);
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
        for (uint i = 0; i < BLOCK; i++)
            held.at[i] =
                scan_element(job, &carry, load_element(job, first + i), load_flag(job, first + i));
        for (uint i = 0; i < sizeof held / 64; i++)
            STREAM((global uint16 *)(job->out + first) + i, held.line[i]);
    } else {
        for (ulong i = first; i < first + count; i++)
            store_element(job, &carry, i, load_element(job, i), load_flag(job, i));
    }
    cursor->carry = carry;
    return count;
}

#elif TOTALS

/* Each head gives out the sum that stands before it. The input's two ends are special, and are left
 * to store_element. */
INLINE uint store_bulk(cursor_t *cursor, const job_t *job, ulong first, uint count)
{
    if (first == 0 || first + count == job->count)
        return 0;
    U totals[BLOCK + VECTOR];
    VALUE head_keys[BLOCK + VECTOR];
    vec carry = WORKING(fold_value(cursor->carry.fold));
    uint heads = 0;
    for (ulong i = first; i < first + BLOCK; i += VECTOR) {
        const vec before = carry;
        const VEC(S) is_head = load_flag_mask(job, i);
        const vec scanned = scan_vector(job, &carry, to_working(load_vector(job, i)), is_head);
        const vec sums = from_working(SHIFT_UP(before, scanned, 1));
        const uint bits = lane_bits(is_head);
        STORE(totals + heads, COMPRESS(U, CAT(as_, VEC(U))(sums), bits));
        if (KEYED)
            STORE(head_keys + heads, COMPRESS(VALUE, LOAD(job->keys + i), bits));
        heads += popcount(bits);
    }
    for (uint i = 0; i < heads; i++) {
        job->out[cursor->carry.heads + i - 1] = from_bits(totals[i]);
        if (KEYED)
            job->keys_out[cursor->carry.heads + i] = head_keys[i];
    }
    cursor->carry.fold = fold_of(from_working(carry).s0);
    cursor->carry.heads += heads;
    return BLOCK;
}

#else

INLINE uint store_bulk(cursor_t *cursor, const job_t *job, ulong first, uint count)
{
    fold_t *fold = carry_fold(&cursor->carry);
    vec carry = WORKING(fold_value(*fold));
    uint i = 0;
    for (; i + VECTOR <= count; i += VECTOR) {
        const VEC(S) is_head = HAS_FLAGS ? load_flag_mask(job, first + i) : (VEC(S))0;
        const vec scanned =
            scan_vector(job, &carry, to_working(load_vector(job, first + i)), is_head);
        const vec v = in_other_order(from_working(scanned));
        global T *out = job->out + place_of_vector(job, first + i);
        if (cursor->stream && (sizeof(vec) <= 64 || is_aligned(out, sizeof(vec))))
            STREAM((global vec *)out, v);
        else
            STORE(out, v);
    }
    *fold = fold_of(from_working(carry).s0);
    return i;
}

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
