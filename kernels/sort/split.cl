/* How a most-significant-digit pass turns keys into digits. Digits never fall as keys rise, and
 * keys outside the split's range go to its end digits. */
#include "sort/network.cl"

#define BATCH 256 /* keys whose digits are worked out together */

/* What is cut into equal stretches: the keys, their logarithms, or the floats that they encode. */
#define BY_KEY 0
#define BY_LOGARITHM 1
#define BY_VALUE 2

#if T_FLOAT && T_BITS == 32
#define REAL float
#elif T_FLOAT && defined(cl_khr_fp64)
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define REAL double
#endif

typedef struct {
    uint scale;
    U low, high; /* encoded */
    uint shift;
    uint digits;
} split_t;

/* A call of its own on Oclgrind, which lacks the saturating subtraction that LLVM would make. */
INLINE U at_least(U key, U low)
{
    return GREATER(key, low);
}

INLINE uint logarithm(U offset)
{
    return as_uint((float)offset + 1) - as_uint(1.0f);
}

INLINE split_t split_between(uint scale, U low, U high, uint bits)
{
    const ulong span = scale == BY_LOGARITHM ? logarithm(high - low) : (U)(high - low);
    const uint shift = sub_sat(bit_width(span), bits);
    const split_t split = {scale, low, high, shift,
                           scale == BY_VALUE ? 1u << bits : (uint)(span >> shift) + 1};
    return split;
}

#ifdef REAL
INLINE REAL real_of(U key)
{
    return CAT(as_, REAL)(decode(key));
}

INLINE REAL digits_a_unit(split_t split)
{
    return split.digits / (real_of(split.high) - real_of(split.low));
}
#endif

/* Loops that compilers vectorise. The keys are encoded. */
INLINE void find_digits(const U *key, uint count, split_t split, uint *digit)
{
    const uint last = split.digits - 1;
    if (split.scale == BY_KEY) {
        for (uint i = 0; i < count; i++)
            digit[i] =
                (uint)LESSER((WORD)(at_least(key[i], split.low) - split.low) >> split.shift, last);
    } else if (split.scale == BY_LOGARITHM) {
        for (uint i = 0; i < count; i++)
            digit[i] =
                LESSER(logarithm(at_least(key[i], split.low) - split.low) >> split.shift, last);
    } else {
#ifdef REAL
        const REAL origin = real_of(split.low);
        const REAL rate = digits_a_unit(split);
        for (uint i = 0; i < count; i++)
            digit[i] = LESSER(
                (uint)(int)((real_of(LESSER(at_least(key[i], split.low), split.high)) - origin) *
                            rate),
                last);
#endif
    }
}

/* ---- Choosing by a sample ---- */

#define SAMPLES 512
#define TRIAL_BITS 6

/* How unevenly the split divides the sample: the sum of its parts' squares. */
static uint crowding(const U *sample, uint scale, U low, U high, uint *fullest)
{
    uint digit[SAMPLES];
    uint counts[1 << TRIAL_BITS] = {0};
    find_digits(sample, SAMPLES, split_between(scale, low, high, TRIAL_BITS), digit);
    for (uint i = 0; i < SAMPLES; i++)
        counts[digit[i]]++;
    uint squares = 0;
    *fullest = 0;
    for (uint d = 0; d < 1 << TRIAL_BITS; d++) {
        squares += counts[d] * counts[d];
        *fullest = counts[d] > counts[*fullest] ? d : *fullest;
    }
    return squares;
}

/* The least and greatest of the sample's keys from `low` to `high`. */
INLINE void tighten(const U *sample, U *low, U *high)
{
    U least = *high;
    U most = *low;
    for (uint i = 0; i < SAMPLES; i++) {
        const bool is_within = sample[i] >= *low && sample[i] <= *high;
        least = LESSER(least, is_within ? sample[i] : least);
        most = GREATER(most, is_within ? sample[i] : most);
    }
    *low = least;
    *high = most;
}

/* Tries each scale, and the stretch where most keys lie. A new one must be clearly better. Every
 * core takes the same sample, so all find the same split. */
static split_t split_by_sample(global const U *raw_keys, ulong count, uint bits)
{
    U sample[SAMPLES];
    for (uint i = 0; i < SAMPLES; i++)
        sample[i] = encode(raw_keys[(count - 1) * i / (SAMPLES - 1)]);
    U low = 0;
    U high = LAST_KEY;
    tighten(sample, &low, &high);

    uint fullest;
    uint unused;
    uint least = crowding(sample, BY_KEY, low, high, &fullest);
    const uint shift = split_between(BY_KEY, low, high, TRIAL_BITS).shift;
    split_t trials[] = {
        {BY_LOGARITHM, low, high}, {BY_KEY, low + ((WORD)fullest << shift)}, {BY_VALUE, low, high}};
    trials[1].high = add_sat(trials[1].low, (U)(((WORD)1 << shift) - 1));
    tighten(sample, &trials[1].low, &trials[1].high);
    uint trial_count = 2;
#ifdef REAL
    trial_count += isnormal(digits_a_unit(split_between(BY_VALUE, low, high, bits))) &&
                   isnormal(digits_a_unit(split_between(BY_VALUE, low, high, TRIAL_BITS)));
#endif
    split_t best = {BY_KEY, low, high};
    for (uint i = 0; i < trial_count; i++) {
        const uint squares =
            crowding(sample, trials[i].scale, trials[i].low, trials[i].high, &unused);
        if (squares < least * 2 / 3) {
            best = trials[i];
            least = squares;
        }
    }
    if (best.scale != BY_KEY)
        return split_between(best.scale, best.low, best.high, bits);

    /* The sample falls a little short of each end. Reach out as far as costs no further bit. */
    const U span = best.high - best.low;
    const U spare = (U)((LAST_KEY >> (T_BITS - GREATER(bit_width(span), 1))) - span);
    const U margin = LESSER(spare / 2, span / 32);
    return split_between(BY_KEY, sub_sat(best.low, margin), add_sat(best.high, margin), bits);
}
