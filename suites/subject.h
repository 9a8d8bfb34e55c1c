/* A subject is anything that can be verified and timed on a workload. */
#ifndef PT_SUBJECT_H
#define PT_SUBJECT_H

#include "station.h"
#include "workload.h"

typedef struct pt_subject pt_subject;

typedef struct pt_subject_kind {
    const char *name;

    /* Builds what it needs. PT_REFUSED says that it does not do this workload. */
    bool (*prepare)(pt_subject *subject, const char *name, pt_error *error);

    /* To completion. This is what is timed. */
    bool (*run)(pt_subject *subject, unsigned copy, pt_error *error);

    /* Runs it, and sets `fault` if the result is wrong. NULL if it has no result. */
    bool (*verify)(pt_subject *subject, char **fault, pt_error *error);

    /* The rest are optional, and untimed. */
    bool (*restore)(pt_subject *subject, unsigned copy, pt_error *error); /* before each run */
    void (*describe)(pt_subject *subject, json_t *outcome); /* adds what else it knows */
    void (*release)(pt_subject *subject);
} pt_subject_kind;

struct pt_subject {
    const pt_subject_kind *kind;
    const pt_station *station;
    pt_workload *workload;
    void *state;      /* the kind's own; the trial frees it */
    bool pinned;      /* it runs on one core */
    unsigned repeats; /* runs in one sample, if more than one */
};

extern const pt_subject_kind pt_plan_subject;    /* named by a config */
extern const pt_subject_kind pt_limit_subject;   /* named by a number below PT_LIMIT_SHAPES */
extern const pt_subject_kind pt_routine_subject; /* named by a baseline or a peer */

/* A trial takes these for a plan and a routine, if the case is an application's. */
extern const pt_subject_kind pt_app_subject, pt_app_serial_subject;

extern const pt_subject_kind pt_host_subject;  /* "memory" or "compute" */
extern const pt_subject_kind pt_gauge_subject; /* "launch" or "build" */

enum { PT_LIMIT_SHAPES = 4 };

#endif
