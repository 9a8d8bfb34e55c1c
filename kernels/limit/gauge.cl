/* Gives the compiler a loop to optimise. Launched with a count of 0, it does nothing. */
#include "common/base.cl"

KERNEL void idle(global uint *words, ulong count)
{
    uint sum = STAMP;
    for (ulong i = 0; i < count; i++) {
        sum += words[i];
        words[i] = sum;
    }
}
