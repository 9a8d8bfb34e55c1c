/* Where primtune-mpi steps into the commands, which each of its ranks runs. */
#ifndef PT_CREW_H
#define PT_CREW_H

#include "cli.h"

typedef struct cli_crew {
    unsigned rank, ranks;

    /* Whether this rank has a part in the command. Rank 0 does most commands alone. */
    bool (*begin)(cli_state *cli, const cli_command *command);

    /* Narrows the selected devices to this rank's. */
    bool (*place)(cli_state *cli);

    /* Calls `work`, or else serves the rank that does. */
    void (*work)(cli_state *cli, pt_worker *worker, device_work *work, void *context);

    /* For `run --distributed`: gives the station its company, if every rank has got this far. */
    bool (*join)(cli_state *cli, pt_station *station);

    /* Between these, a rank that stalls ends the job. */
    void (*watch)(double timeout_s, size_t size);
    void (*rest)(void);

    /* These pass what a rank has found on to rank 0, which writes the one file. */
    void (*publish)(cli_state *cli, const json_t *result);
    void (*conclude)(const json_t *document);

    /* Ends the job on all ranks. The first error of any is printed, and decides the exit status. */
    int (*finish)(cli_state *cli, int status);
} cli_crew;

static inline unsigned cli_rank(const cli_state *cli)
{
    return cli->crew ? cli->crew->rank : 0;
}

#endif
