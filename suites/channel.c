#include "channel.h"

#include "text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

bool pt_send(int socket, const json_t *message)
{
    char *text = pt_or_abort(json_dumps(message, JSON_COMPACT));
    const size_t length = strlen(text) + 1;
    text[length - 1] = '\n';
    size_t done = 0;
    while (done < length) {
        const ssize_t sent = send(socket, text + done, length - done, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR)
            break;
        done += sent > 0 ? (size_t)sent : 0;
    }
    free(text);
    return done == length;
}

json_t *pt_receive(int socket)
{
    pt_text line = {0};
    while (!line.length || line.data[line.length - 1] != '\n') {
        char block[16384];
        const ssize_t got = recv(socket, block, sizeof block, 0);
        if (got == 0 || (got < 0 && errno != EINTR))
            break;
        pt_append(&line, block, got > 0 ? (size_t)got : 0);
    }
    json_t *message = line.data ? json_loadb(line.data, line.length, 0, NULL) : NULL;
    free(line.data);
    return message;
}

json_t *pt_error_to_json(const pt_error *error)
{
    return json_pack("{s:i, s:o}", "error", (int)error->status, "message",
                     pt_json_text(pt_error_text(error)));
}

bool pt_reply_ok(const json_t *message, pt_error *error)
{
    const json_t *status = json_object_get(message, "error");
    return !status || pt_fail(error, (pt_status)json_integer_value(status), "%s",
                              json_string_value(json_object_get(message, "message")));
}
