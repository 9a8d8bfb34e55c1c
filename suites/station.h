/* Where subjects run: a context, queues and an engine on one device. */
#ifndef PT_STATION_H
#define PT_STATION_H

#include "company.h"
#include "engine.h"
#include "topology.h"

typedef struct pt_station {
    cl_context context;
    pt_engine *engine;
    cl_command_queue queue;
    cl_command_queue timed_queue; /* with the device's timer on; NULL if it has none */
    const pt_topology *topology;
    pt_company *company; /* NULL but in the ranks of primtune-mpi */
} pt_station;

/* After a failure it still needs closing. */
bool pt_station_open(pt_station *station, cl_device_id device, const pt_topology *topology,
                     const pt_options *options, pt_error *error);
void pt_station_close(pt_station *station);

/* pt_company's functions, which change nothing at a station that works alone. */

static inline double pt_largest(const pt_station *station, double number)
{
    return station->company ? station->company->largest(station->company, number) : number;
}

static inline bool pt_agree(const pt_station *station, pt_error *error, char **fault)
{
    return station->company ? station->company->agree(station->company, error, fault)
                            : error->status == PT_OK;
}

/* For kernels that are no plan's. */
pt_launcher pt_station_launcher(const pt_station *station, const pt_stage *stage,
                                pt_workspace *workspace, pt_error *error);

#endif
