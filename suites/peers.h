/* The peers that were built: modules in a folder beside the program, loaded when first asked for.
 */
#ifndef PT_PEERS_H
#define PT_PEERS_H

#include "routine.h"

/* Ends with NULL. A module that does not load is named on standard error and left out. */
const pt_routine *const *pt_peers(void);

#endif
