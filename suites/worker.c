/* The parent's side: starts workers, watches them, and blames what kills them. */
#include "worker.h"

#include "clock.h"
#include "file.h"
#include "results.h"
#include "text.h"

#include <errno.h>
#include <fcntl.h>

#include <poll.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

volatile sig_atomic_t pt_interrupted;

enum { WATCH_MS = 100 };

/* Opening a device, or making a case's data, is given this long whatever the timeout. */
#define SET_UP_S 120.0

/* What a step gets for each element, on top of the timeout. */
#define ELEMENT_NS 500.0

json_t *pt_subject_json(const pt_subject_kind *kind, const char *name)
{
    return json_pack("{s:s, s:s}", "kind", kind->name, "name", name);
}

json_t *pt_verified(json_t *subject)
{
    json_object_set_new(subject, "verified", json_true());
    return subject;
}

double pt_allowed_ns(double timeout_s, size_t size, bool sets_up)
{
    return 1e9 * (timeout_s + (sets_up ? SET_UP_S : 0)) + ELEMENT_NS * (double)size;
}

/* With an MPI launcher's variables, a library in the worker could take it for a rank. The caller
 * frees the list. */
static char **own_environment(void)
{
    static const char *const prefixes[] = {"OMPI_", "OPAL_",  "ORTE_", "PRTE_",  "PMIX_",
                                           "PMI_",  "HYDRA_", "MPIR_", "I_MPI_", "MPI_LOCAL"};
    size_t count = 0;
    while (environ[count])
        count++;
    char **kept = pt_or_abort(calloc(count + 1, sizeof *kept));
    for (char **variable = environ, **next = kept; *variable; variable++) {
        bool is_launchers = false;
        for (size_t i = 0; i < PT_LENGTH(prefixes); i++)
            is_launchers |= strncmp(*variable, prefixes[i], strlen(prefixes[i])) == 0;
        if (!is_launchers)
            *next++ = *variable;
    }
    return kept;
}

static bool spawn(pt_worker *worker, int socket, int page)
{
    /* In a process group of its own, the worker does not see the terminal's Ctrl-C. Drivers print
     * on standard output, which is for tables. */
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    const int high_page = fcntl(page, F_DUPFD_CLOEXEC, PT_WORKER_PAGE + 1);
    posix_spawn_file_actions_adddup2(&actions, socket, PT_WORKER_SOCKET);
    posix_spawn_file_actions_adddup2(&actions, high_page, PT_WORKER_PAGE);
    posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
    char *arguments[] = {"primtune", PT_WORKER_COMMAND, NULL};
    char **environment = own_environment();
    const int code =
        posix_spawn(&worker->pid, "/proc/self/exe", &actions, &attributes, arguments, environment);
    free(environment);
    close(high_page);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    errno = code;
    return code == 0;
}

static bool launch(pt_worker *worker, pt_error *error)
{
    int sockets[2] = {-1, -1};
    void *mapped = MAP_FAILED;
    const int page = memfd_create("primtune", MFD_CLOEXEC);
    const bool ok = page >= 0 && ftruncate(page, sizeof *worker->page) == 0 &&
                    (mapped = mmap(NULL, sizeof *worker->page, PROT_READ | PROT_WRITE, MAP_SHARED,
                                   page, 0)) != MAP_FAILED &&
                    socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) == 0 &&
                    spawn(worker, sockets[1], page);
    if (ok) {
        worker->socket = sockets[0];
        worker->page = mapped;
        worker->page->pulse.subject = -1;
    } else {
        pt_fail(error, PT_DEVICE_ERROR, "cannot start a worker process: %s", strerror(errno));
        worker->pid = 0;
        close(sockets[0]);
        if (mapped != MAP_FAILED)
            munmap(mapped, sizeof *worker->page);
    }
    close(sockets[1]);
    close(page);
    return ok;
}

/* Returns the wait status. A worker that is idle gets a moment to end by itself. */
static int end(pt_worker *worker, bool is_idle)
{
    int status = 0;
    shutdown(worker->socket, SHUT_WR);
    if (poll(&(struct pollfd){worker->socket, POLLIN, 0}, 1, is_idle ? 5000 : 0) <= 0)
        kill(-worker->pid, SIGKILL);
    while (waitpid(worker->pid, &status, 0) < 0 && errno == EINTR)
        continue;
    close(worker->socket);
    munmap(worker->page, sizeof *worker->page);
    worker->pid = 0;
    return status;
}

typedef struct loss {
    enum { NONE, DIED, STALLED, GAVE_UP } kind;
    int subject;
    char reason[96];
} loss;

/* Waits for a reply. Without one, the worker is gone and `lost` says how. */
static json_t *await(pt_worker *worker, size_t size, loss *lost)
{
    const pt_pulse *pulse = &worker->page->pulse;
    unsigned steps = pulse->steps;
    double since = pt_now_ns();
    double allowed_ns = 0;
    *lost = (loss){.kind = NONE};
    while (lost->kind == NONE) {
        if (poll(&(struct pollfd){worker->socket, POLLIN, 0}, 1, WATCH_MS) > 0) {
            json_t *reply = pt_receive(worker->socket);
            if (reply)
                return reply;
            lost->kind = DIED;
            break;
        }
        const double now = pt_now_ns();
        since = steps == pulse->steps ? since : now;
        steps = pulse->steps;
        allowed_ns = pt_allowed_ns(worker->timeout_s, size, pulse->subject < 0);
        if (pt_interrupted || (worker->stop_at_ns > 0 && now > worker->stop_at_ns))
            lost->kind = GAVE_UP;
        else if (now - since > allowed_ns)
            lost->kind = STALLED;
    }
    lost->subject = pulse->subject;
    const int status = end(worker, false);
    if (lost->kind == STALLED)
        snprintf(lost->reason, sizeof lost->reason, "no progress for %.0f s", allowed_ns / 1e9);
    else if (WIFSIGNALED(status))
        snprintf(lost->reason, sizeof lost->reason, "the process died: %s",
                 strsignal(WTERMSIG(status)));
    else
        snprintf(lost->reason, sizeof lost->reason, "the process exited with %d",
                 WEXITSTATUS(status));
    return NULL;
}

/* Starts the process, and asks it to open the device. */
static bool begin_start(pt_worker *worker, pt_error *error)
{
    if (!launch(worker, error))
        return false;
    json_t *request =
        json_pack("{s:I, s:s*, s:b, s:o*}", "device", (json_int_t)worker->device_number, "image",
                  worker->image, "only_describes", worker->only_describes, "cache",
                  worker->cache_folder ? json_string(worker->cache_folder) : NULL);
    pt_send(worker->socket, request);
    json_decref(request);
    return true;
}

static bool finish_start(pt_worker *worker, pt_error *error)
{
    loss lost;
    json_t *reply = await(worker, 0, &lost);
    pt_error failure = {0};
    if (reply && pt_reply_ok(reply, &failure)) {
        const char *failed_probe = json_string_value(json_object_get(reply, "failed_probe"));
        free(worker->failed_probe);
        worker->failed_probe = failed_probe ? pt_or_abort(strdup(failed_probe)) : NULL;
        worker->device = worker->page->device;
    } else if (lost.kind != GAVE_UP) {
        pt_fail(error, failure.status == PT_INVALID ? PT_INVALID : PT_DEVICE_ERROR,
                "device %zu is not usable: %s", worker->device_number,
                reply ? pt_error_text(&failure) : lost.reason);
        pt_worker_stop(worker);
    }
    pt_error_clear(&failure);
    json_decref(reply);
    return worker->pid;
}

bool pt_worker_start(pt_worker *worker, pt_error *error)
{
    return worker->pid || (begin_start(worker, error) && finish_start(worker, error));
}

void pt_worker_stop(pt_worker *worker)
{
    if (worker->pid)
        end(worker, true);
}

void pt_worker_release(pt_worker *worker)
{
    for (size_t i = 0; i < worker->builder_count; i++) {
        if (worker->builders[i].pid)
            end(&worker->builders[i], false);
        free(worker->builders[i].failed_probe);
    }
    pt_worker_stop(worker);
    pt_remove_folder(worker->builders_folder);
    free(worker->builders_folder);
    free(worker->builders);
    free(worker->failed_probe);
    *worker = (pt_worker){0};
}

/* ---- Builders ---- */

void pt_hire_builders(pt_worker *worker, size_t count)
{
    pt_error ignored = {0};
    char *folder = count < 2 || worker->image ? NULL : pt_make_temporary_folder(&ignored);
    pt_error_clear(&ignored);
    if (!folder)
        return;
    pt_worker_stop(worker); /* it starts again with the builders' cache */
    worker->cache_folder = worker->builders_folder = folder;
    worker->builder_count = pt_min(count, PT_MOST_BUILDERS);
    worker->builders = pt_or_abort(calloc(worker->builder_count, sizeof *worker->builders));
    for (size_t i = 0; i < worker->builder_count; i++)
        worker->builders[i] =
            (pt_worker){worker->device_number, folder, .timeout_s = worker->timeout_s};
}

void pt_build_ahead(pt_worker *worker, const pt_problem *problem, json_t *configs)
{
    const size_t count =
        json_array_size(configs) > 1 ? pt_min(json_array_size(configs), worker->builder_count) : 0;
    bool starting[PT_MOST_BUILDERS] = {false};
    pt_error ignored = {0};
    for (size_t i = 0; i < count; i++) {
        worker->builders[i].stop_at_ns = worker->stop_at_ns;
        starting[i] = !worker->builders[i].pid && begin_start(&worker->builders[i], &ignored);
    }
    for (size_t i = 0; i < count; i++) {
        pt_worker *builder = &worker->builders[i];
        json_t *request = json_pack("{s:O, s:o}", "build", json_array_get(configs, i), "problem",
                                    pt_problem_to_json(problem));
        if (starting[i] ? finish_start(builder, &ignored) : builder->pid != 0)
            pt_send(builder->socket, request);
        json_decref(request);
    }
    for (size_t i = 0; i < count; i++)
        if (worker->builders[i].pid)
            json_decref(await(&worker->builders[i], 0, &(loss){0}));
    pt_error_clear(&ignored);
    json_decref(configs);
}

/* ---- Trials ---- */

/* The index of the subject that is number `waiting` among those with no outcome yet. */
static size_t place_of(const json_t *outcomes, size_t waiting)
{
    size_t i = 0;
    while (!json_is_null(json_array_get(outcomes, i)) || waiting-- > 0)
        i++;
    return i;
}

/* A subject that failed may have damaged the data or the context. Then the verdicts after it do
 * not count, and the rest run again in a fresh process. Returns whether all are settled. */
static bool settle(pt_worker *worker, json_t *waiting, const json_t *fresh, json_t *outcomes)
{
    for (size_t i = 0; i < json_array_size(fresh); i++) {
        const pt_verdict verdict = pt_verdict_of(json_array_get(fresh, i));
        if (verdict == PT_WRONG || verdict == PT_CRASHED) {
            json_array_set(outcomes, place_of(outcomes, i), json_array_get(fresh, i));
            json_array_remove(waiting, i);
            pt_worker_stop(worker);
            return json_array_size(waiting) == 0;
        }
    }
    for (size_t i = 0; i < json_array_size(fresh); i++)
        json_array_set(outcomes, place_of(outcomes, 0), json_array_get(fresh, i));
    return true;
}

json_t *pt_worker_trial(pt_worker *worker, const pt_case *c, json_t *subjects, json_t *timing,
                        pt_error *error)
{
    return (worker->detour ? worker->detour->trial : pt_own_trial)(worker, c, subjects, timing,
                                                                   error);
}

json_t *pt_own_trial(pt_worker *worker, const pt_case *c, json_t *subjects, json_t *timing,
                     pt_error *error)
{
    json_t *outcomes = json_array();
    for (size_t i = 0; i < json_array_size(subjects); i++)
        json_array_append(outcomes, json_null());
    json_t *waiting = json_copy(subjects);
    json_t *request = json_pack("{s:o, s:o, s:o*}", "case", pt_case_to_json(c), "subjects", waiting,
                                "timing", timing);
    json_decref(subjects);
    json_t *reply = NULL;
    bool settled = false;
    while (!settled && error->status == PT_OK && pt_worker_start(worker, error)) {
        loss lost;
        json_decref(reply);
        pt_send(worker->socket, request);
        reply = await(worker, c->size, &lost);
        if (lost.kind == GAVE_UP)
            break;
        if (!reply && lost.subject < 0) {
            pt_fail(error, PT_DEVICE_ERROR, "while the input was being made, %s", lost.reason);
        } else if (!reply) {
            reply = json_object();
            json_array_set_new(
                outcomes, place_of(outcomes, (size_t)lost.subject),
                pt_failed_outcome(lost.kind == STALLED ? PT_TIMED_OUT : PT_CRASHED, lost.reason));
            json_array_remove(waiting, (size_t)lost.subject);
            settled = json_array_size(waiting) == 0;
        } else if (pt_reply_ok(reply, error)) {
            settled = settle(worker, waiting, json_object_get(reply, "outcomes"), outcomes);
        }
    }
    json_decref(request);
    if (settled) {
        json_object_set_new(reply, "outcomes", outcomes);
        return reply;
    }
    json_decref(outcomes);
    json_decref(reply);
    return NULL;
}
