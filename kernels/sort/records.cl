/* What every sort moves: keys, and perhaps a value with each. Keys travel as their bits.
 *
 * ENCODE maps those bits to an unsigned number whose ascending order is the order asked for:
 * IEEE 754 totalOrder for floats, and the complement for a descending sort, which keeps it stable.
 * DECODE maps them back. Both take a scalar or a vector of type `u`; `s` is its signed twin. */
#include "common/base.cl"

#define SIGN_BIT ((U)((U)1 << (T_BITS - 1)))
#define LAST_KEY ((U) ~(U)0)
#define DIRECTION (DESCENDING ? LAST_KEY : (U)0)
#define SIGN_FILL(u, s, x) CAT(as_, u)(CAT(as_, s)(x) >> (T_BITS - 1))

#if T_FLOAT
#define ENCODE(u, s, x) ((x) ^ (SIGN_FILL(u, s, x) | SIGN_BIT) ^ DIRECTION)
#define DECODE(u, s, x) ((x) ^ DIRECTION ^ (~SIGN_FILL(u, s, (x) ^ DIRECTION) | SIGN_BIT))
#else
#define ENCODE(u, s, x) ((x) ^ (U)((T_SIGNED ? SIGN_BIT : 0) ^ DIRECTION))
#define DECODE(u, s, x) ENCODE(u, s, x)
#endif

INLINE U encode(U bits)
{
    return ENCODE(U, S, bits);
}

INLINE U decode(U key)
{
    return DECODE(U, S, key);
}

typedef struct {
    global U *key;
    global VALUE *value;
} records_t;

/* A kernel's parameters for PT_RECORDS_ARGS, and the records_t that they make. */
#define RECORDS_PARAMS(name)                                                                       \
    global U *RESTRICT name##_keys, ulong name##_keys_at, global VALUE *RESTRICT name##_values,    \
        ulong name##_values_at
#define RECORDS(name) records(name##_keys + name##_keys_at, name##_values + name##_values_at)

INLINE records_t records(global U *key, global VALUE *value)
{
    const records_t made = {key, value};
    return made;
}

INLINE records_t skip(records_t from, ulong count)
{
    return records(from.key + count, from.value + (HAS_VALUES ? count : 0));
}

INLINE void move_record(records_t to, ulong place, records_t from, ulong i)
{
    to.key[place] = from.key[i];
    if (HAS_VALUES)
        to.value[place] = from.value[i];
}

/* The whole work-group calls this. */
INLINE void copy_records(records_t to, records_t from, ulong count)
{
    for (ulong i = item_id(); i < count; i += GROUP)
        move_record(to, i, from, i);
}
