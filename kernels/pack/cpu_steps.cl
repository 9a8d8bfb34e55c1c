/* Pack, a block at a time: what the CPU skeletons need to know of the primitive.
 *
 * Kept elements close ranks in a buffer in the first-level cache, and leave it as aligned vectors.
 * So they can be streamed, and nothing is written past the last of them. */
#include "common/compress.cl"
#include "pack/sum.cl"

#define SUMS_FLAGS 1

INLINE ulong sum_begin(const job_t *job, ulong begin, ulong end)
{
    return begin;
}

INLINE sum_t sum_block(const job_t *job, ulong first, uint count)
{
    global const uchar *flags = job->flags + first;
    uint kept = 0;
    uint i = 0;
    for (; i + VECTOR <= count; i += VECTOR)
        kept += popcount(load_flag_bits(flags + i));
    for (; i < count; i++)
        kept += flags[i] != 0;
    return kept;
}

typedef struct {
    T held[BLOCK + 2 * VECTOR];
    global T *out; /* where held[0] goes */
    uint count;
    bool stream;
} cursor_t;

INLINE void open_tile(cursor_t *cursor, const job_t *job, sum_t carry, bool stream)
{
    cursor->out = job->out + carry;
    cursor->count = 0;
    cursor->stream = stream;
}

/* Leaves less than a vector held. */
INLINE void flush(cursor_t *cursor, uint count)
{
    global T *out = cursor->out;
    uint i = 0;
    for (; i < count && !is_aligned(out + i, sizeof(vec)); i++)
        out[i] = cursor->held[i];
    for (; i + VECTOR <= count; i += VECTOR) {
        if (cursor->stream)
            STREAM((global vec *)(out + i), LOAD(cursor->held + i));
        else
            STORE(out + i, LOAD(cursor->held + i));
    }
    STORE(cursor->held, LOAD(cursor->held + i));
    cursor->out = out + i;
    cursor->count = count - i;
}

INLINE void store_block(cursor_t *cursor, const job_t *job, ulong first, uint count)
{
    global const T *in = job->in + first;
    global const uchar *flags = job->flags + first;
    uint held = cursor->count;
    uint i = 0;
    for (; i + VECTOR <= count; i += VECTOR) {
        const uint keep = load_flag_bits(flags + i);
        STORE(cursor->held + held, COMPRESS(T, LOAD(in + i), keep));
        held += popcount(keep);
    }
    for (; i < count; i++) {
        cursor->held[held] = in[i];
        held += flags[i] != 0;
    }
    flush(cursor, held);
}

INLINE void close_tile(cursor_t *cursor)
{
    for (uint i = 0; i < cursor->count; i++)
        cursor->out[i] = cursor->held[i];
}
