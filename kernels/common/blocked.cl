/* The reduce-then-scan skeleton for CPUs: sum each tile, then store each from the sums before it.
 * Reads the input twice, but no core reads what another writes, so it works in place. */
#include "common/cpu_tile.cl"

/* The tiles of this work-group, which are consecutive. */
INLINE walk_t own_tiles(ulong tiles)
{
    const ulong groups = get_num_groups(0);
    const walk_t walk = {tiles * get_group_id(0) / groups, tiles * (get_group_id(0) + 1) / groups};
    return walk;
}

KERNEL void sum_tiles(JOB_PARAMS, global sum_t *sums, ulong tile, ulong tiles)
{
    const job_t job = JOB;
    for (walk_t own = own_tiles(tiles); own.next < own.end; own.next++)
        sums[own.next] = sum_tile(&job, own.next, tile);
}

/* A lone tile sums itself, so it needs only this launch. */
KERNEL void scan_tiles(JOB_PARAMS, global const sum_t *sums, ulong tile, ulong tiles, ulong stream)
{
    const job_t job = JOB;
    walk_t own = own_tiles(tiles);
    sum_t carry = sum_start(&job);
    for (ulong number = 0; number < own.next; number++)
        carry = sum_join(carry, sums[number]);
    for (; own.next < own.end; own.next++) {
        const sum_t before = carry;
        if (tiles == 1)
            carry = sum_join(carry, sum_tile(&job, 0, tile));
        else
            carry = sum_join(carry, sums[own.next]);
        store_tile(&job, own.next, tile, before, stream);
    }
    if (own.end == tiles)
        store_total(&job, carry);
    finish_streaming();
}
