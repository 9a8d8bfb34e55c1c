/* Which configs `bench` times on a case. */
#ifndef PT_ROWS_H
#define PT_ROWS_H

#include "benchmark.h"

/* A result for each, with the keys of the case. One without a "status" is yet to be measured. */
json_t *pt_list_rows(const pt_benchmark *b, const pt_item *item);

#endif
