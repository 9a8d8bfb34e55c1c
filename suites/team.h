/* Host threads, one for each that the process may use, which sleep between jobs as a CPU driver's
 * do. They involve no OpenCL. */
#ifndef PT_TEAM_H
#define PT_TEAM_H

#include "topology.h"

typedef struct pt_team pt_team;
typedef void pt_team_job(void *context, unsigned member, unsigned members);

pt_team *pt_team_start(const pt_topology *topology);

/* Wakes each member for the job, and waits for them all. */
void pt_team_run(pt_team *team, pt_team_job *job, void *context);

/* Accepts NULL. */
void pt_team_stop(pt_team *team);

/* A member's part of `count` things begins here, and ends where the next one's begins. */
static inline size_t pt_team_share(size_t count, unsigned member, unsigned members)
{
    return count * member / members;
}

#endif
