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

#define SUM_WORDS (sizeof(sum_t) / 4)

INLINE void put_sum(uint *word, sum_t sum)
{
    put_words(word, SUM_WORDS, sum);
}

INLINE sum_t get_sum(const uint *word)
{
    return (sum_t)get_words(word, SUM_WORDS);
}
