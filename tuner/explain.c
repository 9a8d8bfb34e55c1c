/* Which fact gave which starting value. Nothing here knows the variants: each fact is changed in
 * turn, and a value that moves depends on it. */
#include "tuner.h"

#include "text.h"
#include "units.h"

#include <stddef.h>
#include <stdlib.h>
#include <string.h>

typedef struct fact {
    const char *name;
    size_t offset; /* of a size_t in pt_limits */
} fact;

static const fact facts[] = {
    {"L1 cache a thread", offsetof(pt_limits, l1_bytes)},
    {"L2 cache a thread", offsetof(pt_limits, l2_bytes)},
    {"last-level cache", offsetof(pt_limits, last_cache_bytes)},
    {"vector width", offsetof(pt_limits, vector_bytes)},
    {"local memory", offsetof(pt_limits, local_bytes)},
};

typedef struct question {
    const pt_variant *variant;
    const pt_problem *problem;
    unsigned param, value;
    pt_text answer;
} question;

static void consider(question *q, const pt_limits *changed, size_t count, const char *name,
                     const char *value)
{
    bool moves = false;
    for (size_t i = 0; i < count; i++) {
        pt_config config;
        pt_config_suggest(&config, q->variant, &changed[i], q->problem);
        moves |= config.stage[0].value[q->param] != q->value;
    }
    if (moves)
        pt_print(&q->answer, "%s%s (%s)", q->answer.length ? ", " : "from ", name, value);
}

static void consider_all(question *q, const pt_limits *limits)
{
    for (const fact *f = facts; f < facts + PT_LENGTH(facts); f++) {
        pt_limits changed[] = {*limits, *limits};
        size_t bytes = 0;
        memcpy(&bytes, (const char *)limits + f->offset, sizeof bytes);
        memcpy((char *)&changed[0] + f->offset, &(size_t){bytes / 4}, sizeof bytes);
        memcpy((char *)&changed[1] + f->offset, &(size_t){bytes ? bytes * 4 : 64 << 20},
               sizeof bytes);
        consider(q, changed, 2, f->name, bytes ? pt_byte_words(bytes).text : "unknown");
    }
    pt_limits changed[] = {*limits, *limits, *limits, *limits, *limits};
    changed[0].cores = (unsigned)pt_max(limits->cores / 4, 1);
    changed[1].cores *= 4;
    changed[2].max_group = 1024;
    changed[3].native_lanes = 0;
    changed[4].vendor = PT_OTHER_VENDOR;
    consider(q, changed, 2, "usable compute units", pt_size_words(limits->cores).text);
    consider(q, changed + 2, 1, "largest work-group", pt_size_words(limits->max_group).text);
    consider(q, changed + 3, 1, "sub-groups", pt_backend_names[limits->backend]);
    static const char *const vendors[] = {"other", "NVIDIA", "AMD", "Intel", "Oclgrind"};
    consider(q, changed + 4, 1, "vendor", vendors[limits->vendor]);
}

void pt_explain_goal(FILE *out, const pt_goal *goal, const pt_limits *limits,
                     const pt_limits *known)
{
    pt_candidates candidates;
    pt_list_candidates(&candidates, goal, limits, known, NULL);
    size_t edges[2];
    pt_range_edges(limits, &candidates.problem, edges);
    fprintf(out,
            "%s: %zu configs; size ranges part at %s and %s, where the data outgrows the caches\n",
            pt_problem_describe(&candidates.problem).text, candidates.count,
            pt_size_words(edges[0]).text, pt_size_words(edges[1]).text);
    for (const pt_candidate *start = candidates.list; start < candidates.list + candidates.starts;
         start++) {
        const pt_problem solved =
            start->parent ? start->parent->child[0](&candidates.problem) : candidates.problem;
        fprintf(out, "  %s\n", start->variant->name);
        for (unsigned i = 0; start->variant->params[i].name; i++) {
            question q = {start->variant, &solved, i, .value = start->value[i]};
            consider_all(&q, known);
            fprintf(out, "    %-9s %-8u %s\n", start->variant->params[i].name, q.value,
                    q.answer.data ? q.answer.data : "the variant's own");
            free(q.answer.data);
        }
    }
    pt_candidates_release(&candidates);
}
