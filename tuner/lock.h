/* A file that one process holds at a time. The hold ends with the process, however that ends. */
#ifndef PT_LOCK_H
#define PT_LOCK_H

#include "error.h"

/* Opens the file for appending, creating it if need be, and waits for its holder. Returns the
 * descriptor, or -1. The holder may remove the file before closing it. */
int pt_hold_file(const char *path, pt_error *error);

#endif
