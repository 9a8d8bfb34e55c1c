/* Sorts keys that are spread across the ranks. Start it with mpirun. */
#include <primtune_mpi.h>

#include "device.h"

enum { MINE = 1000 };

int main(int argc, char **argv)
{
    int rank = 0;
    int ranks = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    const device d = open_device();
    int keys[MINE];
    for (int i = 0; i < MINE; i++)
        keys[i] = (MINE - 1 - i) * ranks + rank;
    const pt_buffer buffer = {upload(&d, keys, sizeof keys), 0};

    pt_engine *engine = NULL;
    pt_cluster *cluster = NULL;
    pt_create(d.context, d.id, NULL, &engine); /* if it fails on one rank, the next does on all */
    if (pt_mpi_create(MPI_COMM_WORLD, engine, d.queue, NULL, &cluster) != PT_OK ||
        pt_mpi_sort(cluster, &(pt_sort_args){PT_I32, MINE, buffer, .out = buffer}, MINE) != PT_OK) {
        fprintf(stderr, "%s\n", pt_mpi_message(cluster));
        MPI_Abort(MPI_COMM_WORLD, 1);
    }
    download(&d, buffer.buffer, keys, sizeof keys);
    printf("rank %d has the keys %d to %d\n", rank, keys[0], keys[MINE - 1]);
    pt_mpi_destroy(cluster);
    pt_destroy(engine);
    MPI_Finalize();
    return 0;
}
