/* The job as a whole. Rank 0 keeps its results and its first failure; after a failure it tells
 * every rank to stop, and each wait for a message ends. */
#ifndef PT_MPI_JOB_H
#define PT_MPI_JOB_H

#include "crew.h"

#include <mpi.h>

typedef struct pt_mpi_job {
    unsigned rank, ranks;
    char node[MPI_MAX_PROCESSOR_NAME];
    const cli_command *command;
    bool is_shared; /* every rank runs the command */
    bool is_stopped;
    cli_state *cli;
    json_t *document; /* rank 0's: all the devices and results */
} pt_mpi_job;

/* There is one job in a process, as there is one MPI_COMM_WORLD. */
extern pt_mpi_job job;

/* From now on, what a rank other than 0 prints is kept, to be shown in the order of the ranks. */
void pt_job_begin(cli_state *cli);

/* Deals with what has come, and saves new results. Returns whether the job goes on. */
bool pt_job_attend(void);

/* The next message of that kind, or NULL once the job is stopped. */
json_t *pt_job_await(const char *kind);

/* Every rank asks. Rank 0 answers the list of their questions with a list, and each gets its own.
 * Takes `question`. NULL if the job was stopped. */
json_t *pt_job_ask(json_t *question, json_t *(*answer)(const json_t *questions));

/* For cli_crew. */
void pt_job_publish(cli_state *cli, const json_t *result);
void pt_job_conclude(const json_t *document);
int pt_job_finish(cli_state *cli, int status);

/* Has rank 0 put the entry in its profile too: ranks need not share a file system. */
void pt_job_keep_entry(const json_t *entry);

#endif
