/* The kernels that measuring needs beside the variants. An image holds them too. */
#ifndef PT_INSTRUMENTS_H
#define PT_INSTRUMENTS_H

#include "config.h"

pt_setting pt_limit_setting(const pt_limits *limits, size_t shape);

/* Each stamp gives another text. */
pt_setting pt_gauge_setting(unsigned stamp);

extern const pt_variant pt_oracle_kernels;

#endif
