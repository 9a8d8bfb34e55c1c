#include "membranes.h"

#include <stdlib.h>

/* ---- From a trace ---- */

static void add_rule(pt_phase *step, pt_rule rule)
{
    for (size_t i = 0; !step->rewrites && i < step->count; i++)
        if (step->rules[i].to == rule.to && step->rules[i].product == rule.product)
            return;
    step->rules = pt_or_abort(realloc(step->rules, (step->count + 1) * sizeof rule));
    step->rules[step->count++] = rule;
}

static void add_step(pt_system *system, pt_phase step)
{
    if (step.count == 0)
        return;
    system->steps = pt_or_abort(realloc(system->steps, (system->step_count + 1) * sizeof step));
    system->steps[system->step_count++] = step;
    system->depth += step.rewrites;
    system->work += step.rewrites ? step.count / 2 : 0;
}

/* A load is at level 0. A use of the operator follows those that made its operands in this launch,
 * and its work-item's previous one. */
static size_t *find_levels(const pt_trace *trace)
{
    size_t *level = pt_or_abort(calloc(trace->event_count + 1, sizeof *level));
    for (size_t i = 0; i < trace->event_count; i++) {
        const pt_event *event = &trace->events[i];
        for (size_t j = 0; j < i && !event->is_load; j++) {
            const pt_event *other = &trace->events[j];
            if (other->launch == event->launch &&
                (j == event->operand[0] || j == event->operand[1] || other->item == event->item))
                level[i] = pt_max(level[i], level[j]);
        }
        level[i] += !event->is_load;
    }
    return level;
}

/* Whether a later launch, or the output, takes the event's value. */
static bool outlives_launch(const pt_trace *trace, size_t i)
{
    bool outlives = false;
    for (size_t o = 0; o < trace->output_count; o++)
        outlives |= trace->output[o] == i;
    for (const pt_event *e = trace->events + i; e < trace->events + trace->event_count; e++)
        outlives |= !e->is_load && e->launch > trace->events[i].launch &&
                    (e->operand[0] == i || e->operand[1] == i);
    return outlives;
}

/* One level: the operands travel, and then the operator is applied. */
static bool add_level(pt_system *system, size_t launch, const size_t *levels, size_t level)
{
    const pt_trace *trace = system->trace;
    pt_phase travel = {.launch = launch};
    pt_phase rewrite = {true, .launch = launch};
    for (size_t i = 0; i < trace->event_count; i++) {
        const pt_event *event = &trace->events[i];
        if (event->launch != launch || levels[i] != level)
            continue;
        if (event->is_load)
            add_rule(&travel, (pt_rule){PT_GLOBAL_MEMORY, event->item, event->operand[0],
                                        .product = pt_symbol_of(trace, i)});
        for (unsigned o = 0; o < 2 && !event->is_load; o++) {
            const pt_event *source = &trace->events[event->operand[o]];
            const size_t from = source->launch == launch ? source->item : PT_GLOBAL_MEMORY;
            const size_t symbol = pt_symbol_of(trace, event->operand[o]);
            if (from != event->item)
                add_rule(&travel, (pt_rule){from, event->item, symbol, .product = symbol});
            add_rule(&rewrite, (pt_rule){event->item, event->item, symbol,
                                         .product = pt_symbol_of(trace, i)});
        }
    }
    add_step(system, travel);
    add_step(system, rewrite);
    return level == 0 || rewrite.count > 0;
}

/* A symbol stays if a later rule takes it from that membrane before another brings it there again.
 * Global memory keeps everything. */
static bool is_needed_again(const pt_system *system, const pt_phase *step, const pt_rule *rule)
{
    while (++step < system->steps + system->step_count) {
        for (const pt_rule *later = step->rules; later < step->rules + step->count; later++)
            if (later->from == rule->from && later->symbol == rule->symbol)
                return true;
        for (const pt_rule *later = step->rules; later < step->rules + step->count; later++)
            if (later->to == rule->from && later->product == rule->symbol)
                return false;
    }
    return rule->from == PT_GLOBAL_MEMORY;
}

pt_system pt_system_of(const pt_trace *trace)
{
    pt_system system = {trace, .symbols = trace->size + trace->event_count};
    size_t *levels = find_levels(trace);
    for (size_t launch = 0; launch < trace->launch_count; launch++) {
        system.items = pt_max(system.items, trace->launches[launch].items);
        for (size_t level = 0; add_level(&system, launch, levels, level);)
            level++;
        pt_phase store = {.launch = launch};
        for (size_t i = 0; i < trace->event_count; i++)
            if (trace->events[i].launch == launch && outlives_launch(trace, i))
                add_rule(&store,
                         (pt_rule){trace->events[i].item, PT_GLOBAL_MEMORY, pt_symbol_of(trace, i),
                                   .product = pt_symbol_of(trace, i)});
        add_step(&system, store);
    }
    for (pt_phase *step = system.steps; step < system.steps + system.step_count; step++)
        for (pt_rule *rule = step->rules; rule < step->rules + step->count; rule++)
            rule->stays = is_needed_again(&system, step, rule);
    free(levels);
    return system;
}

void pt_system_release(pt_system *system)
{
    for (size_t i = 0; i < system->step_count; i++)
        free(system->steps[i].rules);
    free(system->steps);
}

size_t pt_idle_items(const pt_system *system, const pt_phase *step)
{
    return system->trace->launches[step->launch].items - step->count / 2;
}

/* ---- Execution ---- */

static uint64_t *multiplicity(const pt_system *system, uint64_t *all, size_t membrane,
                              size_t symbol)
{
    return &all[pt_min(membrane, system->items) * system->symbols + symbol];
}

static bool fire(const pt_system *system, const pt_phase *step, uint64_t *all, pt_error *error)
{
    const size_t group = system->trace->group;
    uint64_t *taken = pt_or_abort(calloc(step->count, sizeof *taken));
    for (size_t i = 0; i < step->count; i++) {
        const pt_rule *rule = &step->rules[i];
        taken[i] = *multiplicity(system, all, rule->from, rule->symbol);
        if (rule->from != PT_GLOBAL_MEMORY && rule->to != PT_GLOBAL_MEMORY &&
            rule->from / group != rule->to / group)
            pt_fail(
                error, PT_INVALID,
                "work-items %zu and %zu are in different work-groups, and no edge may join them",
                rule->from, rule->to);
    }
    for (const pt_rule *rule = step->rules; rule < step->rules + step->count; rule++)
        if (!rule->stays)
            *multiplicity(system, all, rule->from, rule->symbol) = 0;
    for (size_t i = 0; i < step->count; i++)
        *multiplicity(system, all, step->rules[i].to, step->rules[i].product) += taken[i];
    free(taken);
    return error->status == PT_OK;
}

bool pt_system_execute(const pt_system *system, uint64_t *result, pt_error *error)
{
    const pt_trace *trace = system->trace;
    uint64_t *all = pt_or_abort(calloc((system->items + 1) * system->symbols, sizeof *all));
    for (size_t i = 0; i < trace->size; i++)
        *multiplicity(system, all, PT_GLOBAL_MEMORY, i) = i + 1;
    for (size_t i = 0; i < system->step_count && fire(system, &system->steps[i], all, error);)
        i++;
    for (size_t i = 0; i < trace->output_count; i++)
        result[i] =
            *multiplicity(system, all, PT_GLOBAL_MEMORY, pt_symbol_of(trace, trace->output[i]));
    free(all);
    return error->status == PT_OK;
}
