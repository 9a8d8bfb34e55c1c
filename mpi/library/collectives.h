/* The variants of the collectives. Each is right for any number of ranks, and none needs MPI to
 * buffer a message. */
#ifndef PT_COLLECTIVES_H
#define PT_COLLECTIVES_H

#include "primtune_mpi.h"

/* A reduction works on this much at a time. The line broadcast passes on a segment while it gets
 * the next. */
enum { PT_FOLDED_BYTES = 4 << 20, PT_SEGMENT_BYTES = 64 << 10 };

/* A broadcast has only `out`, and a barrier nothing. */
typedef struct pt_payload {
    const char *in;
    char *out;
    size_t count, size;
    MPI_Datatype type;
    MPI_Op op;
    int root;
} pt_payload;

enum { PT_ALGORITHMS = 14 };

/* By a name such as "allreduce/ring". PT_ALGORITHMS if there is none. */
size_t pt_find_algorithm(const char *name, size_t length);

size_t pt_algorithm_of(const char *collective, const char *variant);

void pt_run_algorithm(pt_cluster *cluster, size_t algorithm, pt_payload payload);

/* The mesh's rows are this long. */
int pt_mesh_columns(int ranks);

#endif
