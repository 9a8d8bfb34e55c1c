/* A distributed trial runs in the ranks themselves, so a thread watches it and ends the job if it
 * stalls. A rank that is waiting for others gives them time to own up first. */
#ifndef PT_WATCHDOG_H
#define PT_WATCHDOG_H

#include "worker.h"

extern atomic_bool pt_is_waiting;

/* Watches the pulse until pt_watchdog_rest. */
void pt_watchdog_watch(const pt_worker *worker, const pt_pulse *pulse, size_t size);
void pt_watchdog_rest(void);

#endif
