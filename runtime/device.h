/* One OpenCL device: what it says of itself. */
#ifndef PT_DEVICE_H
#define PT_DEVICE_H

#include "variant.h"

enum { PT_NAME_SIZE = 256 };

typedef struct pt_pci_address {
    bool known;
    unsigned domain, bus, device, function;
} pt_pci_address;

/* Plain data. */
typedef struct pt_device {
    cl_device_id id;
    char platform[PT_NAME_SIZE], name[PT_NAME_SIZE], driver[PT_NAME_SIZE], version[PT_NAME_SIZE];
    unsigned compute_units;
    bool shares_host_memory;
    bool has_timer;
    bool has_compiler;
    bool is_emulated; /* its times are not those of hardware */
    pt_pci_address pci;
    pt_backend advertised_backend;
    unsigned advertised_lanes; /* sub-group sizes, or-ed together */
    pt_limits limits;          /* caps_loops, backend and native_lanes are the probe's to set */
} pt_device;

extern const char *const pt_kind_names[PT_ACCELERATOR + 1];
extern const char *const pt_backend_names[PT_BACKEND_PTX + 1];

bool pt_device_query(pt_device *device, cl_device_id id, pt_error *error);

#endif
