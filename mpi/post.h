/* JSON messages between the ranks. Waiting for one sleeps, so that a rank with nothing to do leaves
 * the cores to those that measure. Each message has a "kind", and arrives with "from". */
#ifndef PT_POST_H
#define PT_POST_H

#include "document.h"

/* Returns once the other rank has it. Meanwhile it takes in whatever comes, so two ranks may post
 * to each other. Takes `message`, which may be NULL for one with only a kind. */
void pt_post(unsigned to, const char *kind, json_t *message);

/* The oldest message of that kind that has come, or NULL. */
json_t *pt_take_post(const char *kind);

/* Sleeps, the longer the more often it has been called with this counter. */
void pt_nap(unsigned *naps);

#endif
