/* Built programs on disk. Trouble of any kind is a miss, never an error. */
#ifndef PT_CACHE_H
#define PT_CACHE_H

#include <stddef.h>

/* `key` is all the text that decides the binary. An entry holds the whole key and a checksum, so a
 * clash of file names or a damaged file gives nothing. The caller frees the binary. */
unsigned char *pt_cache_load(const char *folder, const char *key, size_t *size);

/* Two processes may store at once: an entry appears whole or not at all. */
void pt_cache_store(const char *folder, const char *key, const unsigned char *binary, size_t size);

#endif
