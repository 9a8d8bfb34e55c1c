#include "baton.h"

#include "channel.h"
#include "clock.h"
#include "text.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* ---- A measuring command ---- */

pt_baton pt_baton_find(void)
{
    const char *number = getenv(PT_BATON_VARIABLE);
    const int socket = number ? (int)strtol(number, NULL, 10) : -1;
    return (pt_baton){fcntl(socket, F_SETFD, FD_CLOEXEC) == 0 ? socket : -1, NULL};
}

static bool ask(pt_baton *baton, json_t *question)
{
    json_t *answer = pt_send(baton->socket, question) ? pt_receive(baton->socket) : NULL;
    const bool go = json_is_true(json_object_get(answer, "go"));
    if (!baton->pairing)
        baton->pairing = json_incref(json_object_get(answer, "pairing"));
    json_decref(question);
    json_decref(answer);
    return go;
}

bool pt_baton_may_start_round(pt_baton *baton, bool wanted)
{
    return baton->socket < 0
               ? wanted
               : ask(baton, json_pack("{s:s, s:b}", "next", "round", "wanted", wanted));
}

bool pt_baton_may_start_case(pt_baton *baton)
{
    return baton->socket < 0 || ask(baton, json_pack("{s:s}", "next", "case"));
}

void pt_baton_finish(pt_baton *baton, json_t *results)
{
    if (!baton->pairing)
        return;
    json_object_set_new(results, "pairing", baton->pairing);
    baton->pairing = NULL;
    json_t *message = json_pack("{s:O}", "results", results);
    pt_send(baton->socket, message);
    json_decref(message);
}

/* ---- The one that pairs them ---- */

enum { CHILD_SOCKET = 9 }; /* the highest that every shell passes on */

typedef struct side {
    pid_t pid;
    int socket;
    json_t *message; /* that it is waiting with; NULL once it is gone */
} side;

/* Its tables are not wanted, but its messages are. */
static bool start(side *s, char *command, pt_error *error)
{
    int sockets[2] = {-1, -1};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) != 0)
        return pt_fail(error, PT_INVALID, "cannot start '%s': %s", command, strerror(errno));
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, sockets[1], CHILD_SOCKET);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    const int code = posix_spawn(&s->pid, "/bin/sh", &actions, NULL,
                                 (char *[]){"sh", "-c", command, NULL}, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(sockets[1]);
    s->socket = sockets[0];
    s->message = pt_receive(s->socket);
    return code == 0 ||
           pt_fail(error, PT_INVALID, "cannot start '%s': %s", command, strerror(code));
}

static bool waits_for(const side *s, const char *what)
{
    const char *next = json_string_value(json_object_get(s->message, "next"));
    return next && strcmp(next, what) == 0;
}

/* Returns once it waits again, so only one side ever runs. */
static void answer(side *s, bool go, const char *pairing)
{
    json_t *reply = json_pack("{s:b, s:s}", "go", go, "pairing", pairing);
    json_decref(s->message);
    s->message = pt_send(s->socket, reply) ? pt_receive(s->socket) : NULL;
    json_decref(reply);
}

/* Rounds start together, and go on while either side wants them. Who goes first changes with each
 * case and each round. */
static void take_turns(side sides[2], const char *pairing)
{
    for (unsigned round = 0; waits_for(&sides[0], "round") || waits_for(&sides[1], "round");
         round++) {
        const bool go = waits_for(&sides[0], "round") && waits_for(&sides[1], "round") &&
                        (json_is_true(json_object_get(sides[0].message, "wanted")) ||
                         json_is_true(json_object_get(sides[1].message, "wanted")));
        for (unsigned i = 0; i < 2; i++)
            if (waits_for(&sides[i], "round"))
                answer(&sides[i], go, pairing);
        for (unsigned first = round; waits_for(&sides[0], "case") || waits_for(&sides[1], "case");
             first++)
            for (unsigned i = first; i < first + 2; i++)
                if (waits_for(&sides[i % 2], "case"))
                    answer(&sides[i % 2], true, pairing);
    }
}

bool pt_run_paired(char *const commands[2], json_t *results[2], pt_error *error)
{
    char pairing[32];
    snprintf(pairing, sizeof pairing, "%x-%llx", (unsigned)getpid(),
             (unsigned long long)pt_now_ns());
    setenv(PT_BATON_VARIABLE, (char[]){'0' + CHILD_SOCKET, '\0'}, true);
    side sides[2] = {{.socket = -1}, {.socket = -1}};
    if (start(&sides[0], commands[0], error) && start(&sides[1], commands[1], error) &&
        sides[0].message && sides[1].message)
        take_turns(sides, pairing);
    for (unsigned i = 0; i < 2; i++)
        if (!sides[i].message)
            pt_fail(error, PT_INVALID,
                    "'%s' gave no results; each side is a 'primtune bench' command", commands[i]);
    for (unsigned i = 0; i < 2; i++) {
        results[i] = json_incref(json_object_get(sides[i].message, "results"));
        json_decref(sides[i].message);
        close(sides[i].socket);
        if (sides[i].pid)
            waitpid(sides[i].pid, NULL, 0);
    }
    return error->status == PT_OK;
}
