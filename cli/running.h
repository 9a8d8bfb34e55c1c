/* What the parts of `run` share: a case, and its arrays on the device. */
#ifndef PT_RUNNING_H
#define PT_RUNNING_H

#include "cli.h"

/* An output that is in place has no buffer of its own. */
typedef struct cli_running {
    pt_case c;
    pt_element initial; /* as it lies in memory */
    double timeout_s;   /* if it is distributed */
    pt_station station;
    cl_mem buffer[PT_ARRAYS];
    void *mapped[PT_ARRAYS];
} cli_running;

/* Its output is one number, so it needs no file. */
bool cli_prints_result(const pt_case *c);

/* Makes the buffers, and reads the files into them. */
bool cli_load(cli_running *r, pt_error *error);

/* NULL for an array that the case does not have, and after an error. */
void *cli_map(cli_running *r, unsigned which, size_t count, cl_map_flags how, pt_error *error);
bool cli_unmap_all(cli_running *r, pt_error *error);

bool cli_compute_application(cli_running *r, pt_error *error);
void cli_save_application(cli_state *cli, cli_running *r);

#endif
