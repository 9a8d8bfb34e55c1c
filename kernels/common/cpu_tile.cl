/* A CPU core's tile of a scan: `tile` elements, taken BLOCK at a time.
 * The including file defines the block steps: see scan/cpu_steps.cl. */

/* A range that is being summed or stored. */
typedef struct {
    ulong next, end;
    ulong fold_from; /* no earlier element shows in the sum */
} walk_t;

INLINE walk_t walk_tile(const job_t *job, ulong number, ulong tile)
{
    const ulong begin = LESSER(number * tile, job->count);
    const walk_t walk = {begin, LESSER(begin + tile, job->count)};
    return walk;
}

INLINE walk_t walk_to_sum(const job_t *job, ulong number, ulong tile)
{
    walk_t walk = walk_tile(job, number, tile);
    walk.fold_from = sum_begin(job, walk.next, walk.end);
    walk.next = TOTALS ? walk.next : walk.fold_from; /* which count the heads before it too */
    return walk;
}

/* Processors prefetch only within a page, and so stall at the start of each. This asks for the
 * block that lies AHEAD elements on, unless that is another core's. */
INLINE void prefetch_block(const job_t *job, const walk_t *walk, global const void *array,
                           uint element_size)
{
    if (AHEAD > 0 && walk->next + AHEAD + BLOCK <= walk->end) {
        const ulong place = place_of(job, walk->next + AHEAD + REVERSE * (BLOCK - 1));
        UNROLL
        for (uint line = 0; line < BLOCK * element_size; line += 64)
            PREFETCH((global const uchar *)array + place * element_size + line);
    }
}

/* These two take the walk's next block, if it has one. A full block has a constant length, which
 * spares its loops their remainders. */

INLINE void sum_step(const job_t *job, walk_t *walk, sum_t *sum)
{
    if (SUMS_FLAGS && KEYED)
        prefetch_block(job, walk, job->keys, sizeof(VALUE));
    else if (SUMS_FLAGS && PLAIN_FLAGS)
        prefetch_block(job, walk, job->flags, 1);
    else
        prefetch_block(job, walk, job->in, sizeof(IN));
    if (walk->next + BLOCK <= walk->end)
        *sum = sum_join(*sum, sum_block(job, walk->next, BLOCK, walk->fold_from));
    else if (walk->next < walk->end)
        *sum = sum_join(
            *sum, sum_block(job, walk->next, (uint)(walk->end - walk->next), walk->fold_from));
    walk->next += BLOCK;
}

INLINE void store_step(const job_t *job, walk_t *walk, cursor_t *cursor)
{
    prefetch_block(job, walk, job->in, sizeof(IN));
    if (walk->next + BLOCK <= walk->end)
        store_block(cursor, job, walk->next, BLOCK);
    else if (walk->next < walk->end)
        store_block(cursor, job, walk->next, (uint)(walk->end - walk->next));
    walk->next += BLOCK;
}

INLINE sum_t sum_tile(const job_t *job, ulong number, ulong tile)
{
    sum_t sum = sum_empty();
    for (walk_t walk = walk_to_sum(job, number, tile); walk.next < walk.end;)
        sum_step(job, &walk, &sum);
    return sum;
}

INLINE void store_tile(const job_t *job, ulong number, ulong tile, sum_t carry, bool stream)
{
    cursor_t cursor;
    open_tile(&cursor, job, number * tile, carry, stream);
    for (walk_t walk = walk_tile(job, number, tile); walk.next < walk.end;)
        store_step(job, &walk, &cursor);
    close_tile(&cursor);
}
