#ifndef PT_ADAPT_SORTS_H
#define PT_ADAPT_SORTS_H

#include "variant.h"

/* As pt_adapter_for. */
const pt_variant *pt_sort_adapter_for(const pt_problem *problem);

#endif
