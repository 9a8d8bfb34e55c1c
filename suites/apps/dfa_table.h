/* A DFA's table, from the user's JSON. docs/applications.md has the format. */
#ifndef PT_DFA_TABLE_H
#define PT_DFA_TABLE_H

#include "error.h"

/* A row for each byte has each state's successor, and one more row has the first state. The rest
 * is there so that any byte's row can be loaded as 16 bytes. */
enum { PT_START_ROW = 256, PT_TABLE_ROWS = PT_START_ROW + 16, PT_MOST_STATES = 64 };

void *pt_load_dfa(const char *path, size_t shape[2], pt_error *error);

#endif
