/* The store step of scan and segscan on a CPU core.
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
#include "common/block_scalars.cl"
#else
#include "common/block_vectors.cl"
#if TOTALS
#include "common/block_totals.cl"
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
