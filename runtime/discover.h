/* Finding devices on all platforms, and choosing among them. */
#ifndef PT_DISCOVER_H
#define PT_DISCOVER_H

#include "topology.h"

typedef struct pt_device_list {
    pt_device *devices; /* a device's number is its index here */
    size_t count;
    char *notes; /* a line for each platform that was skipped, and for each hint */
} pt_device_list;

/* Finding none is not an error. */
bool pt_discover(pt_device_list *list, pt_error *error);
void pt_device_list_release(pt_device_list *list);

/* `selector` is a number, a kind, or part of a device's or platform's name in either case. */
bool pt_device_matches(const pt_device_list *list, size_t index, const char *selector);

/* A line for each device, for a message that offers them. */
char *pt_device_choices(const pt_device_list *list);

#endif
