/* A trace as a P system with dynamic communication graphs (Ceterchi, Martinez-del-Amor and
 * Perez-Jimenez). Each work-item is a membrane, nested in its work-group's, and global memory is
 * one more. A value is the multiplicity of a symbol, so to add is to rewrite two symbols into a
 * third. */
#ifndef PT_MEMBRANES_H
#define PT_MEMBRANES_H

#include "trace.h"

#define PT_GLOBAL_MEMORY SIZE_MAX

/* Each `symbol` in the membrane `from` becomes a `product` in `to`, and unless it `stays` is used
 * up. Symbol i is input i, and each event's value has one after those. */
typedef struct pt_rule {
    size_t from, to; /* work-items by their global numbers */
    size_t symbol, product;
    bool stays;
} pt_rule;

/* All of a step's rules fire at once. The graph of a communication is its rules' (from, to). */
typedef struct pt_phase {
    bool rewrites; /* within membranes; otherwise it moves symbols along edges */
    size_t launch;
    pt_rule *rules;
    size_t count;
} pt_phase;

typedef struct pt_system {
    const pt_trace *trace;
    size_t items, symbols;
    pt_phase *steps;
    size_t step_count;
    size_t work, depth; /* uses of the operator, and steps that have any */
} pt_system;

pt_system pt_system_of(const pt_trace *trace);
void pt_system_release(pt_system *system);

/* Runs it from the input in global memory, and gives the outputs' multiplicities there. Fails at an
 * edge that joins two work-groups. */
bool pt_system_execute(const pt_system *system, uint64_t *result, pt_error *error);

/* The symbol that stands for an event's value. */
static inline size_t pt_symbol_of(const pt_trace *trace, size_t event)
{
    return trace->size + event;
}

/* The work-items of the step's launch that apply no rule in it. */
size_t pt_idle_items(const pt_system *system, const pt_phase *step);

#endif
