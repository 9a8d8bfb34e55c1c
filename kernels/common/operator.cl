/* The operator, and the fold of a range of elements that may be empty. */
#include "common/base.cl"

/* COMBINE(t, u, a, b) is `a op b` on scalars or vectors of type `t`, whose bits have type `u`. */
#if OP_ADD
#define COMBINE(t, u, a, b) ((a) + (b))
#elif OP_MUL
#define COMBINE(t, u, a, b) ((a) * (b))
#elif OP_MIN && T_FLOAT /* NaN wins; or-ing two zeros keeps the negative one */
#define COMBINE(t, u, a, b)                                                                        \
    ((a) == (b)                ? CAT(as_, t)(CAT(as_, u)(a) | CAT(as_, u)(b))                      \
     : (a) < (b) || (a) != (a) ? (a)                                                               \
                               : (b))
#elif OP_MAX && T_FLOAT
#define COMBINE(t, u, a, b)                                                                        \
    ((a) == (b)                ? CAT(as_, t)(CAT(as_, u)(a) & CAT(as_, u)(b))                      \
     : (a) > (b) || (a) != (a) ? (a)                                                               \
                               : (b))
#elif OP_MIN
#define COMBINE(t, u, a, b) LESSER(a, b)
#elif OP_MAX
#define COMBINE(t, u, a, b) GREATER(a, b)
#elif OP_AND
#define COMBINE(t, u, a, b) ((a) & (b))
#elif OP_OR
#define COMBINE(t, u, a, b) ((a) | (b))
#elif OP_XOR
#define COMBINE(t, u, a, b) ((a) ^ (b))
#elif OP_FIRST
#define COMBINE(t, u, a, b) (a)
#elif OP_LAST
#define COMBINE(t, u, a, b) (b)
#endif

INLINE T combine(T a, T b)
{
#if OP_OWN
    return REVERSE ? own_combine(b, a) : own_combine(a, b);
#elif T_STRUCT
    return a;
#elif OP_MUL && T_BITS == 16
    return (T)((uint)a * b); /* promoted to int, the product could overflow */
#else
    return (T)COMBINE(T, U, a, b);
#endif
}

/* Whether the grouping of the operands may show in the result. */
#define ROUNDS (T_OWN || (T_FLOAT && (OP_ADD || OP_MUL)))

#define T_WORDS CEIL_DIV(T_BITS, 32)

#if T_STRUCT
typedef uint16 initial_t;
#else
typedef ulong initial_t;
#endif

#if T_OWN

typedef union {
    uint word[T_WORDS];
    T value;
} words_t;

INLINE void put_element(uint *word, T x)
{
    words_t words = {{0}};
    words.value = x;
    UNROLL
    for (uint i = 0; i < T_WORDS; i++)
        word[i] = words.word[i];
}

INLINE T get_element(const uint *word)
{
    words_t words;
    UNROLL
    for (uint i = 0; i < T_WORDS; i++)
        words.word[i] = word[i];
    return words.value;
}

INLINE T from_bits(initial_t bits)
{
    const union {
        initial_t bits;
        uint word[sizeof(initial_t) / 4];
    } both = {bits};
    return get_element(both.word);
}

#else

INLINE T from_bits(ulong bits)
{
    return CAT(as_, T)((U)bits);
}

INLINE void put_element(uint *word, T x)
{
    put_words(word, T_WORDS, CAT(as_, U)(x));
}

INLINE T get_element(const uint *word)
{
    return from_bits(get_words(word, T_WORDS));
}

#endif

/* Changes nothing, where the operator has such a value. Adding +0 would turn -0 into +0. */
#if OP_ADD && T_FLOAT
#define NEUTRAL (-(T)0)
#else
#define NEUTRAL from_bits(IDENTITY_BITS)
#endif

#define FOLD_WORDS (T_WORDS + !HAS_IDENTITY)

/* A fold holds a narrow element in a whole word: Mesa's compiler garbles structs that have bytes.
 */
#if T_BITS < 32 && !T_STRUCT
typedef uint held_t;
#else
typedef T held_t;
#endif

#if HAS_IDENTITY

typedef held_t fold_t;

INLINE fold_t fold_of(T x)
{
    return x;
}

INLINE fold_t fold_empty(void)
{
    return NEUTRAL;
}

INLINE fold_t fold_join(fold_t a, fold_t b)
{
    return combine((T)a, (T)b);
}

INLINE T fold_value(fold_t fold)
{
    return (T)fold;
}

INLINE bool fold_has_value(fold_t fold)
{
    return true;
}

#else /* give the operator an identity by adding "nothing" to the type */

typedef struct {
    held_t value;
    uint present;
} fold_t;

INLINE fold_t fold_of(T x)
{
    const fold_t fold = {x, 1};
    return fold;
}

INLINE fold_t fold_empty(void)
{
    const fold_t fold = {from_bits(0), 0};
    return fold;
}

INLINE fold_t fold_join(fold_t a, fold_t b)
{
    const T x = a.value;
    const T y = b.value;
    const fold_t fold = {!a.present ? y : !b.present ? x : combine(x, y), a.present | b.present};
    return fold;
}

INLINE T fold_value(fold_t fold)
{
    return fold.value;
}

INLINE bool fold_has_value(fold_t fold)
{
    return fold.present;
}

#endif

INLINE void put_fold(uint *word, fold_t fold)
{
    put_element(word, fold_value(fold));
    if (!HAS_IDENTITY)
        word[FOLD_WORDS - 1] = fold_has_value(fold);
}

INLINE fold_t get_fold(const uint *word)
{
    fold_t fold = fold_of(get_element(word));
#if !HAS_IDENTITY
    fold.present = word[FOLD_WORDS - 1];
#endif
    return fold;
}

/* What stands in front of the input. */
INLINE fold_t fold_seed(initial_t initial, ulong seeded)
{
    if (seeded)
        return fold_of(from_bits(initial));
    return fold_empty();
}
