#include "lock.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

int pt_hold_file(const char *path, pt_error *error)
{
    for (;;) {
        struct stat held;
        struct stat named;
        const int file = open(path, O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
        if (file < 0 || flock(file, LOCK_EX) != 0 || fstat(file, &held) != 0) {
            pt_fail(error, PT_INVALID, "cannot lock %s: %s", path, strerror(errno));
            if (file >= 0)
                close(file);
            return -1;
        }
        if (stat(path, &named) == 0 && named.st_ino == held.st_ino)
            return file;
        close(file); /* the last holder removed it */
    }
}
