/* The reduce-then-scan skeleton for work-groups: sum each chunk of tiles, scan those sums, then
 * scan each chunk from its carry. Reads the input twice. No group waits for another or reads what
 * another writes, so it works in place and on any device. */

INLINE ulong chunk_end(const job_t *job, ulong chunk_tiles)
{
    return LESSER((get_group_id(0) + 1) * chunk_tiles, CEIL_DIV(job->count, TILE));
}

KERNEL void sum_chunks(JOB_PARAMS, global sum_t *sums, ulong chunk_tiles)
{
    local group_t group;
    const job_t job = JOB;
    const ulong end = chunk_end(&job, chunk_tiles);
    sum_t sum = sum_empty();
    for (ulong number = get_group_id(0) * chunk_tiles; number < end; number++) {
        tile_t tile;
        load_tile(&group, &job, number, &tile);
        sum = sum_join(sum, tile.total);
    }
    if (item_id() == 0)
        sums[get_group_id(0)] = sum;
}

/* One work-group turns each chunk's sum into the sum of the chunks before it. */
KERNEL void scan_sums(global sum_t *sums, ulong chunks)
{
    local group_t group;
    const ulong share = CEIL_DIV(chunks, GROUP);
    const ulong begin = LESSER(item_id() * share, chunks);
    const ulong end = LESSER(begin + share, chunks);
    sum_t sum = sum_empty();
    for (ulong chunk = begin; chunk < end; chunk++)
        sum = sum_join(sum, sums[chunk]);
    sum_t total;
    sum_t before = group_scan(&group, sum, &total);
    for (ulong chunk = begin; chunk < end; chunk++) {
        sum = sums[chunk];
        sums[chunk] = before;
        before = sum_join(before, sum);
    }
}

/* The first chunk does not read `sums`, so one chunk alone needs only this launch. */
KERNEL void scan_chunks(JOB_PARAMS, global const sum_t *sums, ulong chunk_tiles)
{
    local group_t group;
    local stage_t stage;
    const job_t job = JOB;
    const ulong end = chunk_end(&job, chunk_tiles);
    sum_t carry = sum_start(&job);
    if (get_group_id(0) > 0)
        carry = sum_join(carry, sums[get_group_id(0)]);
    for (ulong number = get_group_id(0) * chunk_tiles; number < end; number++) {
        tile_t tile;
        load_tile(&group, &job, number, &tile); /* its barrier frees the stage */
        stage_tile(&stage, &tile);
        group_barrier();
        store_tile(&stage, &job, &tile, carry);
        carry = sum_join(carry, tile.total);
    }
    if (item_id() == 0 && get_group_id(0) == get_num_groups(0) - 1)
        store_total(&job, carry);
}
