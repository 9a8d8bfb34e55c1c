#include "watchdog.h"

#include "clock.h"
#include "job.h"

#include <math.h>
#include <unistd.h>

atomic_uint pt_waits;

static struct {
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t wake;
    bool is_on;
    double timeout_s;
    const pt_pulse *pulse;
    size_t size;
} dog = {.lock = PTHREAD_MUTEX_INITIALIZER, .wake = PTHREAD_COND_INITIALIZER};

static bool is_waiting(void)
{
    return pt_waits % 2;
}

static unsigned signs_of_life(void)
{
    return pt_waits + (dog.pulse ? dog.pulse->steps : 0);
}

/* If several ranks stall at once, the lowest speaks, and its exit ends the others. */
static double patience_ns(void)
{
    const double allowed =
        pt_allowed_ns(dog.timeout_s, dog.size, dog.pulse && dog.pulse->subject < 0);
    return allowed + 4e9 * log2(job.rank + 1) +
           (is_waiting() ? allowed + 4e9 * log2(job.ranks) : 0);
}

static void *watch(void *unused)
{
    unsigned signs = signs_of_life();
    double since = pt_now_ns();
    pthread_mutex_lock(&dog.lock);
    while (dog.is_on) {
        struct timespec until;
        clock_gettime(CLOCK_REALTIME, &until);
        until.tv_sec++;
        pthread_cond_timedwait(&dog.wake, &dog.lock, &until);
        const unsigned earlier = signs;
        signs = signs_of_life();
        since = signs == earlier ? since : pt_now_ns();
        if (dog.is_on && !pt_interrupted && pt_now_ns() - since > patience_ns()) {
            fprintf(stderr, "primtune-mpi: rank %u on %s: %s for %.0f s\n", job.rank, job.node,
                    is_waiting() ? "no word from the others" : "no progress",
                    (pt_now_ns() - since) / 1e9);
            _exit(EXIT_FAULTY_RESULT); /* the launcher ends the other ranks */
        }
    }
    pthread_mutex_unlock(&dog.lock);
    return NULL;
}

void pt_watchdog_watch(double timeout_s, const pt_pulse *pulse, size_t size)
{
    dog.timeout_s = timeout_s;
    dog.pulse = pulse;
    dog.size = size;
    dog.is_on = true;
    pt_or_abort(pthread_create(&dog.thread, NULL, watch, NULL) == 0 ? &dog : NULL);
}

void pt_watchdog_rest(void)
{
    pthread_mutex_lock(&dog.lock);
    dog.is_on = false;
    pthread_cond_signal(&dog.wake);
    pthread_mutex_unlock(&dog.lock);
    pthread_join(dog.thread, NULL);
}
