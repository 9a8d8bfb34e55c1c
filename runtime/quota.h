/* What this process's control groups allow it, in either version of them. */
#ifndef PT_QUOTA_H
#define PT_QUOTA_H

#include <stddef.h>

typedef struct pt_quota {
    unsigned cores;      /* rounded up; 0 for no limit */
    size_t memory_bytes; /* 0 for no limit */
} pt_quota;

/* `root` is put in front of /proc and /sys: "" for this machine. */
pt_quota pt_read_quota(const char *root);

#endif
