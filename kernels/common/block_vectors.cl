/* A block of vectors takes two loops: one scans each vector by itself, and one passes the carry
 * along. In one loop, a core would wait on each vector's long chain of shuffles.
 *
 * The primitive gives scan_lanes for the first, and take_carry for the second. That moves `carry`,
 * which is the same in every lane, past a scanned vector, and returns the outputs. All are in
 * working form. */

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

#if !TOTALS

/* `heads` is NULL for a block that has none. */
INLINE void store_vectors(cursor_t *cursor, const job_t *job, ulong first, uint count,
                          const uint *heads)
{
    T scanned[BLOCK] __attribute__((aligned(64)));
#pragma unroll 1
    for (uint i = 0; MAPS_AHEAD && i < count; i++)
        scanned[i] = load_element(job, first + i);
    for (uint i = 0; i < count; i += FLAG_WORD)
        scan_word(job, first + i, heads ? heads[i / FLAG_WORD] : 0, scanned + i);

    fold_t *fold = carry_fold(&cursor->carry);
    vec carry = WORKING(fold_value(*fold));
    for (uint i = 0; i < count; i += FLAG_WORD) {
        const uint word = heads ? heads[i / FLAG_WORD] : 0;
        FOR_EACH_VECTOR (lane) {
            const vec v = in_other_order(finish_vector(job, &carry, scanned + i, word, lane));
            global T *out = job->out + place_of_vector(job, first + i + lane);
            if (cursor->stream)
                STREAM((global vec *)out, v);
            else
                STORE(out, v);
        }
    }
    *fold = fold_of(from_working(carry).s0);
}

INLINE uint store_bulk(cursor_t *cursor, const job_t *job, ulong first, uint count)
{
    count -= count % FLAG_WORD;
    uint heads[BLOCK / FLAG_WORD];
    uint all_heads = 0;
    for (uint i = 0; HAS_FLAGS && i < count; i += FLAG_WORD)
        all_heads |= heads[i / FLAG_WORD] = load_flag_word(job, first + i);
    if (all_heads)
        store_vectors(cursor, job, first, count, heads);
    else
        store_vectors(cursor, job, first, count, 0);
    return count;
}

#endif
