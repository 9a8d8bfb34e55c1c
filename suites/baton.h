/* How two `bench` commands take turns under `compare --paired`. Each is given a socket, and
 * measures only when told to. The two may be different versions of primtune, so these messages stay
 * as they are. A command sends one of
 *
 *   {"next": "round", "wanted": true}   it could start a round, and its own rule asks for one
 *   {"next": "case"}                    it could measure its next case
 *   {"results": {...}}                  it has finished
 *
 * and to the first two the answer is {"go": true, "pairing": "<names the pair>"}, or false. */
#ifndef PT_BATON_H
#define PT_BATON_H

#include "document.h"

/* Holds the socket's descriptor. */
#define PT_BATON_VARIABLE "PRIMTUNE_BATON"

typedef struct pt_baton {
    int socket; /* -1 when this command runs alone */
    json_t *pairing;
} pt_baton;

/* A measuring command's side. Alone, each answers at once. */
pt_baton pt_baton_find(void);
bool pt_baton_may_start_round(pt_baton *baton, bool wanted);
bool pt_baton_may_start_case(pt_baton *baton);

/* Marks the results as half of a pair, and hands them over. */
void pt_baton_finish(pt_baton *baton, json_t *results);

/* The other side: runs two shell commands in turns, and gives their results. */
bool pt_run_paired(char *const commands[2], json_t *results[2], pt_error *error);

#endif
