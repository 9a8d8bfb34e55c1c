#include "cache.h"

#include "file.h"
#include "text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* An entry is the binary, the key with its NUL, and the binary's hash. */

enum { LARGEST_ENTRY = 256 << 20 };

static char *entry_path(const char *folder, const char *key)
{
    return pt_format("%s/%016" PRIx64 ".program", folder, pt_hash(PT_HASH_SEED, key, strlen(key)));
}

unsigned char *pt_cache_load(const char *folder, const char *key, size_t *size)
{
    pt_error ignored = {0};
    size_t entry_size = 0;
    char *path = entry_path(folder, key);
    char *entry = path ? pt_read_file(path, LARGEST_ENTRY, &entry_size, &ignored) : NULL;
    pt_error_clear(&ignored);
    free(path);

    const size_t key_size = strlen(key) + 1;
    if (entry && entry_size > key_size + sizeof(uint64_t)) {
        *size = entry_size - key_size - sizeof(uint64_t);
        const uint64_t hash = pt_hash(PT_HASH_SEED, entry, *size);
        if (memcmp(entry + *size, key, key_size) == 0 &&
            memcmp(entry + *size + key_size, &hash, sizeof hash) == 0)
            return (unsigned char *)entry;
    }
    free(entry);
    return NULL;
}

void pt_cache_store(const char *folder, const char *key, const unsigned char *binary, size_t size)
{
    pt_error ignored = {0};
    const uint64_t hash = pt_hash(PT_HASH_SEED, binary, size);
    const pt_bytes parts[] = {{binary, size}, {key, strlen(key) + 1}, {&hash, sizeof hash}};
    char *path = entry_path(folder, key);
    pt_make_folders(folder, 0700);
    if (path)
        pt_write_file(path, parts, PT_LENGTH(parts), &ignored);
    pt_error_clear(&ignored);
    free(path);
}
