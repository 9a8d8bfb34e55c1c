#include "post.h"

#include <mpi.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static json_t *inbox;

void pt_nap(unsigned *naps)
{
    const long most = 100;
    *naps += 1;
    nanosleep(&(struct timespec){0, 20000 * (*naps < most ? *naps : most)}, NULL);
}

static void take_in(void)
{
    inbox = inbox ? inbox : json_array();
    for (int has_come = 1; has_come;) {
        MPI_Status status;
        int length = 0;
        MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &has_come, &status);
        if (!has_come)
            return;
        MPI_Get_count(&status, MPI_CHAR, &length);
        char *text = pt_or_abort(malloc((size_t)length));
        MPI_Recv(text, length, MPI_CHAR, status.MPI_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        json_t *message = pt_or_abort(json_loadb(text, (size_t)length, 0, NULL));
        json_object_set_new(message, "from", json_integer(status.MPI_SOURCE));
        json_array_append_new(inbox, message);
        free(text);
    }
}

void pt_post(unsigned to, const char *kind, json_t *message)
{
    message = message ? message : json_object();
    json_object_set_new(message, "kind", json_string(kind));
    char *text = pt_or_abort(json_dumps(message, JSON_COMPACT));
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Issend(text, (int)strlen(text), MPI_CHAR, (int)to, 0, MPI_COMM_WORLD, &request);
    for (unsigned naps = 0;; pt_nap(&naps)) {
        int is_done = 0;
        take_in();
        MPI_Request_get_status(request, &is_done, MPI_STATUS_IGNORE);
        if (is_done)
            break;
    }
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    free(text);
    json_decref(message);
}

json_t *pt_take_post(const char *kind)
{
    take_in();
    for (size_t i = 0; i < json_array_size(inbox); i++) {
        json_t *message = json_array_get(inbox, i);
        if (strcmp(json_string_value(json_object_get(message, "kind")), kind) == 0) {
            json_incref(message);
            json_array_remove(inbox, i);
            return message;
        }
    }
    return NULL;
}
