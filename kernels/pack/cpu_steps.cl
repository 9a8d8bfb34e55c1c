/* Pack, a block at a time: what the CPU skeletons need to know of the primitive.
 *
 * Kept elements close ranks in a buffer in the first-level cache, and leave it as aligned vectors.
 * So they can be streamed, and nothing is written past the last of them. */
#include "common/compress.cl"
#include "common/vector_job.cl"
#include "pack/sum.cl"

#define SUMS_FLAGS 1

INLINE ulong sum_begin(const job_t *job, ulong begin, ulong end)
{
    return begin;
}

INLINE sum_t sum_block(const job_t *job, ulong first, uint count, ulong fold_from)
{
    return count_flags(job, first, count);
}

#if UNPACK

typedef sum_t cursor_t;

INLINE void open_tile(cursor_t *cursor, const job_t *job, ulong first, sum_t carry, bool stream)
{
    *cursor = carry;
}

INLINE void store_block(cursor_t *cursor, const job_t *job, ulong first, uint count)
{
    ulong i = first;
#if !T_OWN
    sum_t taken = *cursor;
    for (; i + FLAG_WORD <= first + count && taken + FLAG_WORD <= job->available; i += FLAG_WORD) {
        const uint word = load_flag_word(job, i);
        FOR_EACH_VECTOR (lane) {
            const uint chosen = word >> lane & ALL_LANES;
            STORE(job->out + i + lane,
                  expand(LOAD(job->in + taken), chosen, (vec)fold_value(job->seed)));
            taken += popcount(chosen);
        }
    }
    *cursor = taken;
#endif
    for (; i < first + count; i++)
        store_element(job, cursor, i, load_element(job, i), load_flag(job, i));
}

INLINE void close_tile(cursor_t *cursor)
{
}

#else

typedef struct {
    T held[BLOCK + 2 * VECTOR];
    global T *out; /* where held[0] goes */
    uint count;
} outlet_t;

typedef struct {
    outlet_t side[1 + PARTITION]; /* for the elements that are kept, and for the others */
    bool stream;
} cursor_t;

INLINE void open_tile(cursor_t *cursor, const job_t *job, ulong first, sum_t carry, bool stream)
{
    for (uint side = 0; side <= PARTITION; side++) {
        cursor->side[side].out = job->out + (side ? place_if_dropped(job, carry, first) : carry);
        cursor->side[side].count = 0;
    }
    cursor->stream = stream;
}

/* Leaves less than a vector held. */
INLINE void flush(outlet_t *outlet, uint count, bool stream)
{
    global T *out = outlet->out;
    uint i = 0;
    for (; i < count && !is_aligned(out + i, sizeof(vec)); i++)
        out[i] = outlet->held[i];
    for (; i + VECTOR <= count; i += VECTOR) {
        if (stream)
            STREAM((global vec *)(out + i), LOAD(outlet->held + i));
        else
            STORE(out + i, LOAD(outlet->held + i));
    }
    STORE(outlet->held, LOAD(outlet->held + i));
    outlet->out = out + i;
    outlet->count = count - i;
}

INLINE void store_block(cursor_t *cursor, const job_t *job, ulong first, uint count)
{
    const uint in_words = FLAGS_START_ANYWHERE || first > 0 ? count - count % FLAG_WORD : 0;
    /* Flags that come from comparing the input are loaded ahead. Beside the elements' own loads, a
     * compiler would piece those together from theirs. */
    uint words[BLOCK / FLAG_WORD];
    for (uint i = 0; UNIQUE && i < in_words; i += FLAG_WORD)
        words[i / FLAG_WORD] = load_flag_word(job, first + i);
    UNROLL
    for (uint side = 0; side <= PARTITION; side++) {
        outlet_t *outlet = &cursor->side[side];
        uint held = outlet->count;
        uint i = 0;
        for (; i < in_words; i += FLAG_WORD) {
            const uint word =
                UNIQUE ? words[i / FLAG_WORD] : load_flag_word(job, first + i) ^ -side;
            FOR_EACH_VECTOR (lane) {
                const uint chosen = word >> lane & ALL_LANES;
                STORE(outlet->held + held, COMPRESS(T, load_vector(job, first + i + lane), chosen));
                held += popcount(chosen);
            }
        }
        for (; i < count; i++) {
            outlet->held[held] = load_element(job, first + i);
            held += load_flag(job, first + i) != side;
        }
        flush(outlet, held, cursor->stream);
    }
}

INLINE void close_tile(cursor_t *cursor)
{
    for (const outlet_t *outlet = cursor->side; outlet <= cursor->side + PARTITION; outlet++)
        for (uint i = 0; i < outlet->count; i++)
            outlet->out[i] = outlet->held[i];
}

#endif
