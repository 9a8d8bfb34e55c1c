/* References that show how the machine itself is doing, whatever the driver does. "memory" wakes
 * the host's threads and has them move the case's bytes; "compute" gives them a fixed sum. */
#include "subject.h"

#include "random.h"
#include "team.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { COMPUTE_STEPS = 1 << 17 };

typedef struct state {
    pt_team *team;
    pt_team_job *job;
    pt_operands operands;
    pt_traffic bytes;
    _Atomic uint64_t sink; /* keeps the work from being optimised away */
} state;

static uint64_t read_share(const char *bytes, size_t count, unsigned member, unsigned members)
{
    const size_t words = count / sizeof(uint64_t);
    const size_t end = pt_team_share(words, member + 1, members);
    uint64_t sum = 0;
    for (size_t i = pt_team_share(words, member, members); i < end; i++) {
        uint64_t word = 0;
        memcpy(&word, bytes + i * sizeof word, sizeof word);
        sum ^= word;
    }
    return sum;
}

static void move_bytes(void *context, unsigned member, unsigned members)
{
    state *own = context;
    const char *in = own->operands.in;
    const size_t first = pt_team_share(own->bytes.elements.copied, member, members);
    memcpy((char *)own->operands.out + first, in + first,
           pt_team_share(own->bytes.elements.copied, member + 1, members) - first);
    own->sink ^=
        read_share(in + own->bytes.elements.copied, own->bytes.elements.read, member, members) ^
        read_share((const char *)own->operands.flags, own->bytes.flags_read, member, members);
}

static void compute(void *context, unsigned member, unsigned members)
{
    uint64_t sum = 0;
    for (uint64_t i = 0; i < COMPUTE_STEPS; i++)
        sum ^= pt_random_at(member, i);
    ((state *)context)->sink ^= sum;
}

static bool prepare(pt_subject *subject, const char *name, pt_error *error)
{
    state *own = subject->state = pt_or_abort(calloc(1, sizeof *own));
    own->team = pt_team_start(subject->station->topology);
    own->job = strcmp(name, "memory") == 0 ? move_bytes : compute;
    own->bytes = pt_workload_traffic(subject->workload);
    return true;
}

static bool run(pt_subject *subject, unsigned copy, pt_error *error)
{
    state *own = subject->state;
    own->operands = pt_workload_on_host(subject->workload, copy);
    own->operands.in = pt_workload_host_array(subject->workload, PT_IN, copy);
    pt_team_run(own->team, own->job, own);
    return true;
}

static void release(pt_subject *subject)
{
    pt_team_stop(((state *)subject->state)->team);
}

const pt_subject_kind pt_host_subject = {"host", prepare, run, .release = release};
