#include "element.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

pt_words pt_element_words(pt_type type, uint64_t bits)
{
    pt_words words;
    if (pt_types[type].kind == 'f')
        snprintf(words.text, sizeof words.text, "%.*g", type == PT_F32 ? 9 : 17,
                 pt_float_of(type, bits));
    else if (pt_types[type].kind == 'i' && bits & pt_sign_bit(type))
        snprintf(words.text, sizeof words.text, "-%" PRIu64, -bits & pt_all_ones(type));
    else
        snprintf(words.text, sizeof words.text, "%" PRIu64, bits);
    return words;
}

bool pt_parse_element(pt_type type, const char *text, uint64_t *bits, pt_error *error)
{
    const char kind = pt_types[type].kind;
    char *end = NULL;
    bool fits = true;
    errno = 0;
    if (kind == 'f') {
        const double value = type == PT_F32 ? strtof(text, &end) : strtod(text, &end);
        fits = errno != ERANGE || !isinf(value);
        *bits = pt_float_bits(type, value);
    } else {
        const bool negative = *text == '-';
        const uint64_t magnitude = strtoull(text + negative, &end, 10);
        const uint64_t most = kind == 'i' ? pt_sign_bit(type) - !negative
                              : negative  ? 0
                                          : pt_all_ones(type);
        fits = errno != ERANGE && magnitude <= most && !strchr(text + negative, '-');
        *bits = (negative ? -magnitude : magnitude) & pt_all_ones(type);
    }
    return (end != text && !*end && fits) ||
           pt_fail(error, PT_INVALID, "'%s' is not a value of type %s", text, pt_types[type].name);
}
