/* A loop over `count` things that suits the device: one for each work-item on a GPU, and a long
 * stretch elsewhere. pt_launch_stretches launches it. */
#include "common/base.cl"

#define FOR_EACH(i, count)                                                                         \
    for (ulong i = get_global_id(0) * STRETCH, end = LESSER(i + STRETCH, count); i < end; i++)
