/* A sum_t as 32-bit words, to pass it between lanes and between work-groups. */

#define SUM_WORDS CEIL_DIV(sizeof(sum_t), 4)

typedef union {
    sum_t sum;
    uint word[SUM_WORDS];
} sum_words_t;

INLINE sum_words_t words_of(sum_t sum)
{
    sum_words_t words;
    words.word[SUM_WORDS - 1] = 0; /* the sum may not fill it */
    words.sum = sum;
    return words;
}
