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

#define SUM_WORDS FOLD_WORDS

INLINE void put_sum(uint *word, sum_t sum)
{
    put_fold(word, sum);
}

INLINE sum_t get_sum(const uint *word)
{
    return get_fold(word);
}
