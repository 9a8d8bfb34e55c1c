/* The store step of scan and segscan on a CPU core: vectors scanned in registers.
 * The including file defines carry_fold and scan_vector. */

typedef struct {
    sum_t carry;
    bool stream;
} cursor_t;

INLINE void open_tile(cursor_t *cursor, const job_t *job, sum_t carry, bool stream)
{
    cursor->carry = carry;
    cursor->stream = stream && is_aligned(job->out, sizeof(vec));
}

INLINE void store_block(cursor_t *cursor, const job_t *job, ulong first, uint count)
{
    global const T *in = job->in + first;
    global const uchar *flags = job->flags + (HAS_FLAGS ? first : 0);
    global T *out = job->out + first;
    fold_t *fold = carry_fold(&cursor->carry);
    uint i = 0;
    if (fold_has_value(*fold)) {
        vec carry = fold_value(*fold);
        for (; i + VECTOR <= count; i += VECTOR) {
            const vec v = scan_vector(job, &carry, LOAD(in + i), flags + (HAS_FLAGS ? i : 0));
            if (cursor->stream)
                STREAM((global vec *)(out + i), v);
            else
                STORE(out + i, v);
        }
        *fold = fold_of(carry.s0);
    }
    for (; i < count; i++)
        out[i] = scan_element(job, &cursor->carry, in[i], HAS_FLAGS && flags[i]);
}

INLINE void close_tile(cursor_t *cursor)
{
}
