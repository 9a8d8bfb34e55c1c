#include "journal.h"

#include "file.h"
#include "lock.h"
#include "text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LARGEST_JOURNAL = 1 << 30 };

bool pt_journal_open(pt_journal *journal, char *path, bool discard, pt_error *error)
{
    *journal = (pt_journal){path, pt_hold_file(path, error), .entries = json_object()};
    size_t size = 0;
    char *text = journal->file >= 0 ? pt_read_file(path, LARGEST_JOURNAL, &size, error) : NULL;
    if (!text)
        return false;
    /* What follows the last whole line was cut short by a crash or a full disk. */
    const char *line = text;
    for (const char *end = NULL; !discard && (end = strchr(line, '\n')); line = end + 1) {
        json_t *pair = json_loadb(line, (size_t)(end - line), 0, NULL);
        const char *key = json_string_value(json_array_get(pair, 0));
        if (key && json_array_get(pair, 1))
            json_object_set(journal->entries, key, json_array_get(pair, 1));
        json_decref(pair);
    }
    if (ftruncate(journal->file, line - text) != 0)
        pt_fail(error, PT_INVALID, "cannot write %s: %s", path, strerror(errno));
    free(text);
    return error->status == PT_OK;
}

void pt_journal_close(pt_journal *journal, bool finished)
{
    if (journal->path && journal->file >= 0) {
        if (finished || lseek(journal->file, 0, SEEK_END) == 0)
            unlink(journal->path);
        close(journal->file);
    }
    json_decref(journal->entries);
    free(journal->path);
    free(journal->last_key);
    *journal = (pt_journal){0};
}

json_t *pt_journal_find(const pt_journal *journal, const char *key)
{
    json_t *value = json_object_get(journal->entries, key);
    return json_is_null(value) ? NULL : value;
}

bool pt_journal_write(pt_journal *journal, const char *key, json_t *value, pt_error *error)
{
    json_t *pair = json_pack("[s, O]", key, value);
    char *line = pt_or_abort(json_dumps(pair, JSON_COMPACT));
    const size_t length = strlen(line) + 1;
    line[length - 1] = '\n';
    const off_t start = lseek(journal->file, 0, SEEK_END);
    const off_t intact =
        journal->last_key && strcmp(journal->last_key, key) == 0 ? journal->last_line : start;
    const bool ok =
        pt_write_all(journal->file, (pt_bytes){line, length}) && fdatasync(journal->file) == 0;
    if (!ok)
        pt_fail(error, PT_INVALID, "cannot write %s: %s; the same command resumes from there",
                journal->path, strerror(errno));
    if (!ok && ftruncate(journal->file, intact) != 0)
        pt_blame(error, "the journal may end in a torn line");
    journal->last_line = start;
    free(journal->last_key);
    journal->last_key = pt_or_abort(strdup(key));
    json_object_set_new(journal->entries, key, value);
    json_decref(pair);
    free(line);
    return ok;
}
