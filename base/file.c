#include "file.h"

#include "text.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool fail_with_errno(pt_error *error, const char *verb, const char *path)
{
    return pt_fail(error, PT_INVALID, "cannot %s %s: %s", verb, path, strerror(errno));
}

char *pt_read_file(const char *path, size_t limit, size_t *size, pt_error *error)
{
    FILE *file = fopen(path, "rb");
    if (!file) {
        fail_with_errno(error, "read", path);
        return NULL;
    }
    pt_text text = {0};
    char block[4096];
    size_t got = 0;
    struct stat status;
    const bool too_large = fstat(fileno(file), &status) == 0 && S_ISREG(status.st_mode) &&
                           (size_t)status.st_size > limit;
    while (!too_large && text.length <= limit && !text.failed &&
           (got = fread(block, 1, sizeof block, file)) > 0)
        pt_append(&text, block, got);
    bool ok = !ferror(file) || fail_with_errno(error, "read", path);
    if (too_large || text.length > limit)
        ok = pt_fail(error, PT_INVALID, "%s is larger than the limit of %zu bytes", path, limit);
    fclose(file);
    *size = text.length;
    char *data = pt_allocated(error, pt_take(&text));
    if (ok)
        return data;
    free(data);
    return NULL;
}

typedef struct output {
    char *target;    /* with links resolved, so that a link stays one */
    char *temporary; /* NULL when the target is written directly */
    int descriptor;
} output;

static bool is_special(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode);
}

static bool open_output(output *out, const char *path)
{
    *out = (output){.descriptor = -1};
    if (is_special(path)) {
        out->descriptor = open(path, O_WRONLY | O_CLOEXEC);
        return out->descriptor >= 0;
    }
    struct stat old;
    const bool exists = stat(path, &old) == 0;
    if (!*path || (exists && S_ISDIR(old.st_mode))) {
        errno = *path ? EISDIR : ENOENT;
        return false;
    }
    if (exists && access(path, W_OK) != 0)
        return false;
    out->target = exists ? realpath(path, NULL) : strdup(path);
    for (unsigned attempt = 0; out->target; attempt++) {
        out->temporary = pt_format("%s.%ld-%u.part", out->target, (long)getpid(), attempt);
        if (!out->temporary)
            break;
        out->descriptor = open(out->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (out->descriptor >= 0)
            return !exists || fchmod(out->descriptor, old.st_mode & 0777) == 0;
        const int cause = errno;
        free(out->temporary);
        out->temporary = NULL;
        errno = cause;
        if (cause != EEXIST)
            break;
    }
    return false;
}

/* Removes the temporary file unless it was renamed. */
static void close_output(output *out, bool renamed)
{
    if (out->descriptor >= 0)
        close(out->descriptor);
    if (out->temporary && !renamed)
        unlink(out->temporary);
    free(out->temporary);
    free(out->target);
}

bool pt_write_all(int descriptor, pt_bytes part)
{
    for (size_t done = 0; done < part.size;) {
        const ssize_t written = write(descriptor, (const char *)part.data + done, part.size - done);
        if (written < 0 && errno != EINTR)
            return false;
        done += written > 0 ? (size_t)written : 0;
    }
    return true;
}

bool pt_write_file(const char *path, const pt_bytes *parts, size_t count, pt_error *error)
{
    output out;
    bool ok = open_output(&out, path);
    for (size_t i = 0; ok && i < count; i++)
        ok = pt_write_all(out.descriptor, parts[i]);
    if (ok && out.temporary)
        ok = fsync(out.descriptor) == 0 && rename(out.temporary, out.target) == 0;
    if (!ok)
        fail_with_errno(error, "write", path);
    close_output(&out, ok);
    return ok;
}

bool pt_can_write(const char *path, pt_error *error)
{
    if (is_special(path)) /* opening and closing a pipe would end its reader's input */
        return access(path, W_OK) == 0 || fail_with_errno(error, "write", path);
    output out;
    const bool ok = open_output(&out, path) || fail_with_errno(error, "write", path);
    close_output(&out, false);
    return ok;
}

static bool is_same_inode(const char *a, const char *b)
{
    struct stat x;
    struct stat y;
    return stat(a, &x) == 0 && stat(b, &y) == 0 && x.st_dev == y.st_dev && x.st_ino == y.st_ino;
}

bool pt_is_same_file(const char *a, const char *b)
{
    if (!a || !b)
        return false;
    const char *a_name = strrchr(a, '/') ? strrchr(a, '/') + 1 : a;
    const char *b_name = strrchr(b, '/') ? strrchr(b, '/') + 1 : b;
    char *a_folder = pt_format("%.*s.", (int)(a_name - a), a);
    char *b_folder = pt_format("%.*s.", (int)(b_name - b), b);
    const bool same = is_same_inode(a, b) || (strcmp(a_name, b_name) == 0 && a_folder && b_folder &&
                                              is_same_inode(a_folder, b_folder));
    free(a_folder);
    free(b_folder);
    return same;
}

void pt_make_folders(const char *path, unsigned mode)
{
    char *copy = pt_format("%s/", path);
    for (char *slash = copy; slash && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(copy, mode);
        *slash = '/';
    }
    free(copy);
}

char *pt_make_temporary_folder(pt_error *error)
{
    const char *parent = getenv("TMPDIR");
    char *folder =
        pt_allocated(error, pt_format("%s/primtune-XXXXXX", parent && *parent ? parent : "/tmp"));
    if (!folder || mkdtemp(folder))
        return folder;
    fail_with_errno(error, "create", folder);
    free(folder);
    return NULL;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    remove(path);
    return 0;
}

void pt_remove_folder(const char *path)
{
    if (path)
        nftw(path, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}
