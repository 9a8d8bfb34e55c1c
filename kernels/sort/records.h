/* The host side of sort/records.cl. */
#ifndef PT_SORT_RECORDS_H
#define PT_SORT_RECORDS_H

#include "common/shape.h"

typedef struct pt_records {
    pt_span keys, values;
} pt_records;

#define PT_RECORDS_ARGS(records) (records).keys, (records).values

static inline pt_records pt_records_in(const pt_job *job)
{
    return (pt_records){job->in, job->values_in};
}

static inline pt_records pt_records_out(const pt_job *job)
{
    return (pt_records){job->out, job->values_out};
}

static inline pt_records pt_scratch_records(pt_launcher *l, const pt_job *job, size_t count)
{
    pt_records records = {pt_scratch(l, count, pt_element_size(job->problem)), {0}};
    if (job->problem->value_type)
        records.values = pt_scratch(l, count, pt_value_size(job->problem));
    return records;
}

#endif
