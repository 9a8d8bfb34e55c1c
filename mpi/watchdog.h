/* Distributed work runs in the ranks themselves, so a thread watches it and ends the job if it
 * stalls. A rank that is waiting for others gives them time to own up first. */
#ifndef PT_WATCHDOG_H
#define PT_WATCHDOG_H

#include "worker.h"

/* For pt_cluster's `waits`. A change is a sign of life. */
extern atomic_uint pt_waits;

/* Watches until pt_watchdog_rest. Only a trial has a pulse. */
void pt_watchdog_watch(double timeout_s, const pt_pulse *pulse, size_t size);
void pt_watchdog_rest(void);

#endif
