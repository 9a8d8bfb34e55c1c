/* What a run of the tuner has done so far, so that the same command resumes it. The file is JSON
 * lines of [key, value], each on disk before the run goes on. A later line replaces an earlier one.
 */
#ifndef PT_JOURNAL_H
#define PT_JOURNAL_H

#include "document.h"

#include <sys/types.h>

typedef struct pt_journal {
    char *path;
    int file;
    char *last_key;  /* that was written */
    off_t last_line; /* where its line starts */
    json_t *entries;
} pt_journal;

/* After a failure it still needs closing. Takes `path`. */
bool pt_journal_open(pt_journal *journal, char *path, bool discard, pt_error *error);

/* A finished run's journal is removed, and so is an empty one. */
void pt_journal_close(pt_journal *journal, bool finished);

/* NULL if there is none, or if null was written. */
json_t *pt_journal_find(const pt_journal *journal, const char *key);

/* Takes `value`. If it cannot be written, a line for this key just before it is taken back too:
 * that says that a step has begun, and a full disk is not the step's fault. */
bool pt_journal_write(pt_journal *journal, const char *key, json_t *value, pt_error *error);

#endif
