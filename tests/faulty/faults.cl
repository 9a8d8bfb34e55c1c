/* Kernels with planted faults, for the tests alone. One work-item walks the whole input. */
#include "scan/sum.cl"

#define TILE 1024

/* As in faulty/faults.c. */
#define DROPS_TILE 1
#define DROPS_PARTIAL_TILE 2
#define CRASHES 3
#define HANGS 4

#if FAULT == 5
#error this variant never builds
#endif

/* Of a reduce, `first` and `last` see one end, and that is the only tile whose loss is wrong. */
INLINE bool is_dropped(ulong i, ulong count, bool reduces)
{
    ulong tile = count / TILE / 2;
#if OP_FIRST
    tile = reduces ? 0 : tile;
#elif OP_LAST
    tile = reduces ? (count - 1) / TILE : tile;
#endif
    if (FAULT == DROPS_PARTIAL_TILE)
        return count > TILE && i / TILE == count / TILE;
    return FAULT == DROPS_TILE && count > 2 * TILE && i / TILE == tile;
}

KERNEL void walk(JOB_PARAMS, ulong reduces)
{
    const job_t job = JOB;
    if (FAULT == CRASHES)
        *(volatile global uint *)(size_t)(reduces + 8) = 1;
    while (FAULT == HANGS)
        *(volatile global T *)job.out = 0;
    sum_t carry = sum_start(&job);
    for (ulong i = 0; i < count; i++) {
        if (is_dropped(i, count, reduces))
            continue;
        const T result = scan_element(&job, &carry, job.in[i], false);
        if (!reduces)
            job.out[i] = result;
    }
    if (reduces)
        *job.out = fold_value(carry);
}
