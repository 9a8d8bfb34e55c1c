#ifndef PT_CLOCK_H
#define PT_CLOCK_H

#include <time.h>

/* Nanoseconds on the host's monotonic clock. */
static inline double pt_now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

#endif
