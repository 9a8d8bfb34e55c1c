/* What a worker and its parent share: JSON lines over a socket, and a page of memory. */
#ifndef PT_CHANNEL_H
#define PT_CHANNEL_H

#include "trial.h"

/* The descriptors that a worker starts with. */
enum { PT_WORKER_SOCKET = 3, PT_WORKER_PAGE = 4 };

typedef struct pt_shared_page {
    pt_pulse pulse;
    pt_device device; /* probed; valid once the worker has said that it is ready */
} pt_shared_page;

/* False if the other side is gone. */
bool pt_send(int socket, const json_t *message);

/* Waits for one message. Only one is ever in flight. NULL if the other side is gone. */
json_t *pt_receive(int socket);

json_t *pt_error_to_json(const pt_error *error);

/* Whether the message is free of an error, which is otherwise passed on. */
bool pt_reply_ok(const json_t *message, pt_error *error);

#endif
