/* A loop over `count` things that suits the device: one for each work-item on a GPU, a long stretch
 * on a CPU, and all of them on an FPGA. pt_launch_stretches launches it. */
#include "common/base.cl"

#define OWN_FIRST ((GROUP_NUMBER * GROUP + item_id()) * (ulong)STRETCH)

#define FOR_EACH(i, count)                                                                         \
    for (ulong i = OWN_FIRST, end = ON_FPGA ? (count) : LESSER(i + STRETCH, count); i < end; i++)
