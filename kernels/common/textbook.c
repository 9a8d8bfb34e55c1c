#include "common/textbook.h"

enum { GROUP };

const pt_param pt_textbook_params[] = {PT_GROUP_PARAM, {0}};

void pt_textbook_suggest(const pt_limits *limits, const pt_problem *problem, unsigned *value)
{
    value[GROUP] = pt_suggest_group(limits, 256);
}

const char *pt_textbook_refuse(const pt_limits *limits, const pt_problem *problem,
                               const unsigned *value)
{
    if (problem->primitive >= (pt_primitive)PT_FAMILIES || problem->predicate)
        return "a textbook variant has only its plain primitive";
    return value[GROUP] > limits->max_group ? "the work-group is larger than the device allows"
                                            : NULL;
}

void pt_launch_each(pt_launcher *l, const char *kernel, size_t count, const unsigned *value,
                    const pt_arg *args)
{
    pt_launch(l, kernel, pt_ceil_div(pt_max(count, 1), value[GROUP]), value[GROUP], args);
}

size_t pt_cube_size(size_t count)
{
    size_t size = 1;
    while (size < count)
        size *= 2;
    return size;
}

cl_mem pt_scratch_sums(pt_launcher *l, const pt_job *job, size_t count)
{
    const pt_problem *problem = job->problem;
    const size_t fields =
        1U + !pt_ops[problem->op].has_identity + (problem->primitive == PT_SEGSCAN);
    const size_t bytes = problem->fields
                             ? pt_sum_bytes(problem)
                             : fields * pt_max(pt_element_size(problem), sizeof(cl_uint));
    return pt_scratch(l, count, bytes).buffer;
}

void pt_pairwise_run(pt_launcher *l, const pt_job *job, const unsigned *value)
{
    size_t start[66] = {0, job->count}; /* of each level, in one buffer */
    unsigned top = 0;
    for (; start[top + 1] - start[top] > 1; top++)
        start[top + 2] = start[top + 1] + (start[top + 1] - start[top]) / 2;
    cl_mem sums = pt_scratch_sums(l, job, start[top + 1]);

    pt_launch_each(l, "lift", job->count, value, PT_ARGS(PT_JOB_ARGS(job), sums, job->count));
    for (unsigned level = 0; level < top; level++) {
        const size_t count = start[level + 1] - start[level];
        pt_launch_each(l, "add_pairs", count / 2, value, PT_ARGS(sums, start[level], count));
    }
    for (unsigned level = top; level-- > 0;) {
        const size_t count = start[level + 1] - start[level];
        pt_launch_each(l, "fill_in", count, value, PT_ARGS(sums, start[level], count));
    }
    pt_launch_each(l, "lower", job->count, value, PT_ARGS(PT_JOB_ARGS(job), sums, true));
}
