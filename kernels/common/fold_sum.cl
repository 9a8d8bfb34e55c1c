/* Sums that are folds of the operator: reduce and scan. */
#include "common/operator.cl"

typedef fold_t sum_t;

INLINE sum_t sum_empty(void)
{
    return fold_empty();
}

INLINE sum_t sum_join(sum_t a, sum_t b)
{
    return fold_join(a, b);
}
