/* Seeded random numbers: SplitMix64 (Steele, Lea and Flood). */
#ifndef PT_RANDOM_H
#define PT_RANDOM_H

#include <stdint.h>

/* Number `index` of the sequence that `seed` names. */
static inline uint64_t pt_random_at(uint64_t seed, uint64_t index)
{
    uint64_t x = seed + (index + 1) * UINT64_C(0x9e3779b97f4a7c15);
    x = (x ^ x >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    x = (x ^ x >> 27) * UINT64_C(0x94d049bb133111eb);
    return x ^ x >> 31;
}

typedef struct pt_random {
    uint64_t seed, drawn;
} pt_random;

static inline uint64_t pt_draw(pt_random *random)
{
    return pt_random_at(random->seed, random->drawn++);
}

/* From 0 up to, and not including, 1. */
static inline double pt_fraction(uint64_t bits)
{
    return (double)(bits >> 11) * 0x1p-53;
}

#endif
