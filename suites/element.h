/* Elements as numbers and as text. Host code carries an element as its bits. */
#ifndef PT_ELEMENT_H
#define PT_ELEMENT_H

#include "problem.h"
#include "units.h"

#include <string.h>

static inline uint64_t pt_sign_bit(pt_type type)
{
    return UINT64_C(1) << (8 * pt_types[type].size - 1);
}

static inline uint64_t pt_all_ones(pt_type type)
{
    return 2 * pt_sign_bit(type) - 1;
}

/* These two are for f32 and f64. */

static inline double pt_float_of(pt_type type, uint64_t bits)
{
    float narrow = 0;
    double wide = 0;
    memcpy(&narrow, &(uint32_t){(uint32_t)bits}, sizeof narrow);
    memcpy(&wide, &bits, sizeof wide);
    return type == PT_F32 ? narrow : wide;
}

static inline uint64_t pt_float_bits(pt_type type, double value)
{
    return type == PT_F32 ? pt_load_bits(&(float){(float)value}, sizeof(float), 0)
                          : pt_load_bits(&value, sizeof value, 0);
}

/* A float is written with enough digits to be read back. */
pt_words pt_element_words(pt_type type, uint64_t bits);
bool pt_parse_element(pt_type type, const char *text, uint64_t *bits, pt_error *error);

#endif
