/* Pack by routing on a hypercube (Nassimi and Sahni's concentration): after the flags are numbered,
 * step k puts bit k of each element's address right. Taken from the lowest bit up, no two elements
 * ever meet at a node. */
#include "pack/enumerate.cl"

#define NOWHERE ULONG_MAX

KERNEL void board(JOB_PARAMS, global const ulong *places, global T *cargo, global ulong *goals,
                  ulong size)
{
    const job_t job = JOB;
    const ulong i = get_global_id(0);
    const bool travels = i < count && job.flags[i];
    if (i < size) {
        cargo[i] = travels ? job.in[i] : 0;
        goals[i] = travels ? places[i] : NOWHERE;
    }
}

/* One work-item plays both ends of an edge. */
KERNEL void route(global T *cargo, global ulong *goals, ulong size, ulong bit)
{
    const ulong edge = get_global_id(0);
    const ulong low = edge / bit * 2 * bit + edge % bit;
    const ulong high = low + bit;
    if (high >= size)
        return;
    const ulong low_goal = goals[low], high_goal = goals[high];
    if ((low_goal != NOWHERE && (low_goal & bit)) || (high_goal != NOWHERE && !(high_goal & bit))) {
        const T low_cargo = cargo[low];
        cargo[low] = cargo[high];
        cargo[high] = low_cargo;
        goals[low] = high_goal;
        goals[high] = low_goal;
    }
}

KERNEL void unload(JOB_PARAMS, global const ulong *places, global const T *cargo)
{
    const job_t job = JOB;
    const ulong i = get_global_id(0);
    if (i < places[count])
        job.out[i] = cargo[i];
    if (i == 0)
        *job.kept = places[count];
}
