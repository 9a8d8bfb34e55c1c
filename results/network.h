/* The model t = t_s + t_w L of a network, and what follows from it. */
#ifndef PT_NETWORK_H
#define PT_NETWORK_H

#include "fields.h"

typedef struct pt_network {
    double start_ns, byte_ns; /* t_s and t_w; both 0 if they are unknown */
} pt_network;

static inline double pt_message_ns(pt_network network, double bytes)
{
    return network.start_ns + network.byte_ns * bytes;
}

/* `points` are [bytes, ns]. It minimises relative errors, so short messages count as much as long.
 */
pt_network pt_fit_network(const json_t *points);

pt_network pt_network_of(const json_t *document);

/* The time of a distributed scan or sort on that many ranks, with as much on each as in `result`.
 * 0 for any other result. */
double pt_project_ns(pt_network network, const json_t *result, double ranks);

/* For each case with several predictions: {"case", "favoured", "fastest"}. */
json_t *pt_list_forecasts(const json_t *document);

#endif
