#include "peers.h"

#include "text.h"

#include <dlfcn.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_PEERS = 32 };

/* In a build tree, and once installed. */
static const char *const folders[] = {"peers", "../lib/primtune/peers"};

static void find_modules(glob_t *found)
{
    char *program = realpath("/proc/self/exe", NULL);
    pt_text folder = {0};
    for (const char *c = program; c && strchr(c, '/'); c++) /* a path is not a pattern */
        pt_print(&folder, "%s%c", strchr("*?[\\", *c) ? "\\" : "", *c);
    for (size_t i = 0; folder.data && i < PT_LENGTH(folders); i++) {
        char *pattern = pt_or_abort(pt_format("%s%s/*.so", folder.data, folders[i]));
        glob(pattern, i ? GLOB_APPEND : 0, NULL, found);
        free(pattern);
    }
    free(folder.data);
    free(program);
}

const pt_routine *const *pt_peers(void)
{
    static const pt_routine *peers[MOST_PEERS + 1];
    static bool loaded;
    if (loaded)
        return peers;
    loaded = true;
    glob_t modules = {0};
    find_modules(&modules);
    size_t count = 0;
    for (size_t i = 0; i < modules.gl_pathc; i++) {
        void *module = dlopen(modules.gl_pathv[i], RTLD_NOW | RTLD_LOCAL);
        const pt_routine *routine = module ? dlsym(module, "pt_peer_routines") : NULL;
        if (!routine)
            fprintf(stderr, "primtune: a peer is left out: %s\n", dlerror());
        for (; routine && routine->name && count < MOST_PEERS; routine++)
            peers[count++] = routine;
    }
    globfree(&modules);
    return peers;
}
