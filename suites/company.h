/* The ranks that run a distributed trial together. Each must make the same calls. */
#ifndef PT_COMPANY_H
#define PT_COMPANY_H

#include "request.h"

typedef struct pt_company pt_company;

struct pt_company {
    /* The greatest of the ranks' numbers. No rank returns before all have called. */
    double (*largest)(pt_company *company, double number);

    /* Gives every rank the first error or, without one, the first fault, with its rank named.
     * `fault` may be NULL. Returns whether there is no error. */
    bool (*agree)(pt_company *company, pt_error *error, char **fault);

    /* Runs a primitive on this rank's part. */
    bool (*submit)(pt_company *company, pt_request request, pt_error *error);

    /* Rank 0 gets all the ranks' bytes in order, to free, and their number. The others get NULL. */
    void *(*gather)(pt_company *company, const void *bytes, size_t *count);

    /* A primitive across the ranks, and on one of them alone. */
    const struct pt_subject_kind *spread, *alone;
};

#endif
