/* The timed results of many runs, as rows that can be grouped. */
#ifndef PT_STUDY_H
#define PT_STUDY_H

#include "fields.h"

/* What rows are grouped by. Each but the size is numbered as it first appears. */
typedef enum pt_key {
    PT_KEY_DEVICE, /* hardware and platform, whatever the driver's version */
    PT_KEY_PRIMITIVE,
    PT_KEY_INPUT, /* a case, but for its size */
    PT_KEY_SIZE,
    PT_KEY_SELECTOR,
    PT_KEY_VARIANT,
    PT_KEY_CONFIG,
    PT_KEY_RUN, /* by date */
    PT_KEYS,
} pt_key;

typedef struct pt_row {
    size_t key[PT_KEYS];
    const json_t *run, *device, *result;
    const char *device_name; /* short, and unique in the study */
    const char *input_name;
    double ns;
} pt_row;

typedef struct pt_rows {
    pt_row *begin, *end;
} pt_rows;

typedef struct pt_study {
    json_t *runs; /* by date */
    pt_rows all;
    pt_rows latest; /* of each config on each case and device */
    json_t *names;  /* owns the rows' texts */
} pt_study;

/* `runs` are checked result files. */
pt_study pt_study_open(const json_t *runs);
void pt_study_close(pt_study *study);

/* Sorts `rows` by the key and gives the first group, and then each next one. Empty at the end. */
pt_rows pt_first_group(pt_rows rows, pt_key key);
pt_rows pt_next_group(pt_rows rows, pt_rows group, pt_key key);

#define PT_EACH_GROUP(group, rows, key)                                                            \
    for (pt_rows group = pt_first_group(rows, key); (group).begin != (group).end;                  \
         (group) = pt_next_group(rows, group, key))

size_t pt_count_groups(pt_rows rows, pt_key key);

/* The rows, which must be some, of the largest size at which `key` has at least `least` values.
 * Empty if there is no such size. */
pt_rows pt_largest_with(pt_rows rows, pt_key key, size_t least);

/* A copy, since grouping moves rows. */
pt_row pt_fastest(pt_rows rows);

/* Elements a nanosecond, or billions a second. */
static inline double pt_rate(const pt_row *row, double ns)
{
    return ns > 0 ? (double)row->key[PT_KEY_SIZE] / ns : 0;
}

#endif
