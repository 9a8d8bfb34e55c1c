#include "units.h"

#include "text.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Far past any memory, yet safe to multiply by an element's size. */
#define LARGEST_SIZE 0x1p50

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

bool pt_parse_size(const char *text, size_t *size, pt_error *error)
{
    char *end = (char *)text;
    double value = -1;
    if (strncmp(text, "2^", 2) == 0 && is_digit(text[2])) {
        value = exp2((double)strtoul(text + 2, &end, 10));
        if ((*end == '+' || *end == '-') && is_digit(end[1]))
            value += (double)strtoll(end, &end, 10);
    } else if (text[0] == '0' && text[1]) { /* what "1,000" leaves, once it is cut at the comma */
        return pt_fail(error, PT_INVALID, "'%s' is not a size; write 1000000 without separators",
                       text);
    } else if (is_digit(*text) && (!strchr(text, '.') || strpbrk(text, "eE"))) {
        value = strtod(text, &end);
    }
    if (*end || value < 0 || value != floor(value))
        return pt_fail(error, PT_INVALID, "'%s' is not a size, such as 1000, 1e6, 2^24 or 2^24+1",
                       text);
    if (value > LARGEST_SIZE)
        return pt_fail(error, PT_INVALID, "the size %s is past the largest, 2^50", text);
    *size = (size_t)value;
    return true;
}

bool pt_parse_seconds(const char *text, double *seconds, pt_error *error)
{
    static const struct {
        const char *name;
        double seconds;
    } units[] = {{"", 1}, {"s", 1}, {"ms", 1e-3}, {"m", 60}, {"min", 60}, {"h", 3600}};
    char *end = NULL;
    const double value = strtod(text, &end);
    for (size_t i = 0; i < PT_LENGTH(units); i++) {
        *seconds = value * units[i].seconds;
        if (value > 0 && isfinite(value) && strcmp(end + strspn(end, " "), units[i].name) == 0)
            return true;
    }
    return pt_fail(error, PT_INVALID, "'%s' is not a time, such as 90s, 2m or 1h", text);
}

pt_words pt_size_words(size_t size)
{
    pt_words words;
    if (size >= 1024 && (size & (size - 1)) == 0)
        snprintf(words.text, sizeof words.text, "2^%d", ilogb((double)size));
    else
        snprintf(words.text, sizeof words.text, "%zu", size);
    return words;
}

pt_words pt_time_words(double ns)
{
    static const char *const units[] = {"ns", "us", "ms", "s"};
    size_t unit = 0;
    for (; ns >= 999.5 && unit + 1 < PT_LENGTH(units); unit++)
        ns /= 1000;
    pt_words words;
    snprintf(words.text, sizeof words.text, "%.*f %s", (ns < 9.995) + (ns < 99.95), ns,
             units[unit]);
    return words;
}

pt_words pt_byte_words(size_t bytes)
{
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB"};
    double value = (double)bytes;
    size_t unit = 0;
    for (; value >= 1024 && unit + 1 < PT_LENGTH(units); unit++)
        value /= 1024;
    pt_words words;
    snprintf(words.text, sizeof words.text, "%.*f %s", value != floor(value), value, units[unit]);
    return words;
}

bool pt_parse_share(const char *text, double *share, pt_error *error)
{
    char *end = NULL;
    *share = strtod(text, &end);
    if (end != text && *end == '%') {
        *share /= 100;
        end++;
    }
    return (end != text && !*end && *share >= 0 && *share <= 1) ||
           pt_fail(error, PT_INVALID, "'%s' is not a share from 0 to 1, such as 0.5 or 50%%", text);
}

pt_words pt_figure_words(double value, const char *unit)
{
    pt_words words = {"-"};
    if (value > 0 && value < 0.1 && *unit != '%')
        snprintf(words.text, sizeof words.text, "%.2g%s", value, unit);
    else if (value > 0)
        snprintf(words.text, sizeof words.text, "%.*f%s",
                 *unit == '%' ? 0 : (value < 9.995) + (value < 99.95), value, unit);
    return words;
}
