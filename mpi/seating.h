/* Which device each rank takes, and which ranks must take turns. It knows nothing of MPI. */
#ifndef PT_SEATING_H
#define PT_SEATING_H

#include "cli.h"

/* {"node": number, "threads": "0-3", "devices": [{"number", "id", "kind", "near"}, ...]} for the
 * selected devices. Ranks on one machine give the same `node`. */
json_t *pt_describe_rank(const cli_state *cli, unsigned node);

/* For each rank {"device": number, "turns": rank}. A rank takes a GPU before any other device, a
 * near one before a far one, and then the one that the fewest have taken. Ranks that share a device
 * or cores, even through others, have the same "turns": the lowest of them. */
json_t *pt_place_ranks(const json_t *ranks);

#endif
