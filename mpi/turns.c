#include "turns.h"

#include "job.h"
#include "post.h"

typedef struct tickets {
    atomic_uint next, served;
} tickets;

static MPI_Comm machine;
static MPI_Win window;
static tickets *own; /* or NULL */

unsigned pt_turns_open(void)
{
    tickets *mine = NULL;
    unsigned lowest = 0;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Win_allocate_shared(sizeof *mine, 1, MPI_INFO_NULL, machine, &mine, &window);
    atomic_store(&mine->next, 0);
    atomic_store(&mine->served, 0);
    MPI_Allreduce(&job.rank, &lowest, 1, MPI_UNSIGNED, MPI_MIN, machine);
    return lowest;
}

unsigned pt_ranks_on_machine(void)
{
    int count = 0;
    MPI_Comm_size(machine, &count);
    return (unsigned)count;
}

void pt_turns_close(void)
{
    MPI_Win_free(&window);
    MPI_Comm_free(&machine);
}

void pt_turns_join(unsigned rank)
{
    MPI_Group all;
    MPI_Group here;
    MPI_Aint bytes = 0;
    int number = 0;
    int unit = 0;
    MPI_Comm_group(MPI_COMM_WORLD, &all);
    MPI_Comm_group(machine, &here);
    MPI_Group_translate_ranks(all, 1, &(int){(int)rank}, here, &number);
    MPI_Win_shared_query(window, number, &bytes, &unit, &own);
    MPI_Group_free(&here);
    MPI_Group_free(&all);
}

/* Even in a job that is stopping it waits, so that the turn is passed on. */
void pt_begin_turn(void)
{
    const unsigned ticket = own ? own->next++ : 0;
    for (unsigned naps = 0; pt_job_attend(), own && own->served != ticket;)
        pt_nap(&naps);
}

void pt_end_turn(void)
{
    if (own)
        own->served++;
}
