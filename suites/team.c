#include "team.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

struct pt_team {
    pthread_barrier_t start, finish;
    pt_team_job *job; /* NULL sends them home */
    void *context;
    atomic_uint arrived;
    unsigned members;
    pthread_t threads[];
};

static void *serve(void *argument)
{
    pt_team *team = argument;
    const unsigned member = team->arrived++;
    for (;;) {
        pthread_barrier_wait(&team->start);
        if (!team->job)
            return NULL;
        team->job(team->context, member, team->members);
        pthread_barrier_wait(&team->finish);
    }
}

pt_team *pt_team_start(const pt_topology *topology)
{
    const unsigned members = pt_topology_usable(topology);
    pt_team *team = pt_or_abort(calloc(1, sizeof *team + members * sizeof(pthread_t)));
    team->members = members;
    pthread_barrier_init(&team->start, NULL, members + 1);
    pthread_barrier_init(&team->finish, NULL, members + 1);
    for (unsigned i = 0; i < members; i++)
        pt_or_abort(pthread_create(&team->threads[i], NULL, serve, team) == 0 ? team : NULL);
    return team;
}

void pt_team_run(pt_team *team, pt_team_job *job, void *context)
{
    team->job = job;
    team->context = context;
    pthread_barrier_wait(&team->start);
    if (job)
        pthread_barrier_wait(&team->finish);
}

void pt_team_stop(pt_team *team)
{
    if (!team)
        return;
    pt_team_run(team, NULL, NULL);
    for (unsigned i = 0; i < team->members; i++)
        pthread_join(team->threads[i], NULL);
    pthread_barrier_destroy(&team->start);
    pthread_barrier_destroy(&team->finish);
    free(team);
}
