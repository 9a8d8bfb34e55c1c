/* Sums that are counts. The including file names their type in COUNT. */
#include "common/base.cl"

typedef COUNT sum_t;

INLINE sum_t sum_empty(void)
{
    return 0;
}

INLINE sum_t sum_join(sum_t a, sum_t b)
{
    return a + b;
}
