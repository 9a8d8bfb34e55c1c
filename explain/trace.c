#include "trace.h"

#include "common/textbook.h"
#include "text.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* An operator has no buffer to write to, so it prints. A value's name is a hash of who made it and
 * from what. */
static const char tracing[] =
    "typedef struct { ulong name, sum; } element;\n"
    "element report(uint is_load, ulong a, ulong b, ulong sum)\n"
    "{\n"
    "    const uint item = get_global_id(0);\n"
    "    ulong name = (a * 0x9e3779b97f4a7c15 + b) * 0xbf58476d1ce4e5b9 + 2 * item + is_load + 1;\n"
    "    name = (name ^ name >> 31) * 0x94d049bb133111eb;\n"
    "    const element made = {name ^ name >> 29, sum};\n"
    "    printf(\"@ %u %u %lx %lx %lx\\n\", is_load, item, a, b, made.name);\n"
    "    return made;\n"
    "}\n"
    "element combine(element a, element b) { return report(0, a.name, b.name, a.sum + b.sum); }\n";

typedef struct element {
    cl_ulong name, sum;
} element;

typedef struct recorder {
    pt_launcher launcher; /* first, so that its callback can get from it to the rest */
    pt_trace *trace;
} recorder;

/* Each launch's lines are followed by an empty one. */
static void mark_launch(pt_launcher *l, const char *kernel, size_t items)
{
    pt_trace *trace = ((recorder *)l)->trace;
    trace->launches =
        pt_or_abort(realloc(trace->launches, (trace->launch_count + 1) * sizeof *trace->launches));
    trace->launches[trace->launch_count++] = (struct pt_traced_launch){kernel, items};
    pt_cl_ok(l->error, clFinish(l->queue), "clFinish");
    puts("@");
    fflush(stdout);
}

static bool configure(pt_trace *trace, const pt_limits *limits, const char *text, pt_error *error)
{
    const pt_variant *variant = pt_config_variant(text, error);
    if (!variant)
        return false;
    if (variant->class != PT_CLASS_TEXTBOOK || variant->primitive > PT_SCAN)
        return pt_fail(error, PT_INVALID,
                       "only the textbook variants of reduce and scan are explained: see 'primtune "
                       "list reduce scan --variant textbook'");
    const pt_problem problem = {
        variant->primitive, PT_U64,      PT_OWN_OP,      .commutes = true,
        .in_type = PT_U8,   .fields = 2, .own = tracing, .map = "report(1, i, 0, i + 1)"};
    if (!pt_config_parse(&trace->config, text, limits, &problem, error))
        return false;
    unsigned *group = &trace->config.stage[0].value[0];
    const bool loads_two =
        variant->primitive == PT_REDUCE && strcmp(variant->name, "harris-4") >= 0;
    if (!strstr(text, "group="))
        *group = pt_power_within(pt_min(pt_cube_size(trace->size) >> loads_two, limits->max_group),
                                 2, PT_MOST_TRACED);
    trace->group = *group;
    return true;
}

/* Runs with standard output going to `log`. */
static void record(pt_trace *trace, const pt_station *station, const pt_plan *plan, FILE *log,
                   element *outputs, pt_error *error)
{
    pt_workspace workspace = {0};
    recorder r = {pt_station_launcher(station, plan->stage, &workspace, error), trace};
    pt_launcher *l = &r.launcher;
    const pt_job job = {.count = trace->size,
                        .in = pt_scratch(l, trace->size, 1),
                        .out = pt_scratch(l, trace->size, sizeof(element))};
    l->on_launch = mark_launch;
    fflush(stdout);
    const int saved = dup(STDOUT_FILENO);
    if (saved < 0 || dup2(fileno(log), STDOUT_FILENO) < 0)
        pt_fail(error, PT_INVALID, "cannot catch the kernel's output: %s", strerror(errno));
    pt_enqueue(l, plan->stage, job);
    pt_read(l, job.out.buffer, outputs, trace->output_count * sizeof(element));
    dup2(saved, STDOUT_FILENO);
    close(saved);
    pt_launcher_release(l);
    pt_workspace_release(&workspace);
}

/* The event that made the value which `user` names, or SIZE_MAX. Two launches may make the same
 * value: then the user's own is meant, or else the one that it found in memory. */
static size_t find_event(const pt_trace *trace, uint64_t name, const pt_event *user)
{
    size_t found = SIZE_MAX;
    for (size_t i = 0; i < trace->event_count; i++) {
        const pt_event *event = &trace->events[i];
        if (event->name == name &&
            (found == SIZE_MAX || event->launch < user->launch || event->item == user->item))
            found = i;
    }
    return found;
}

/* Work-items print in any order, so an event waits until its operands are in. */
static bool adopt_events(pt_trace *trace, pt_event *waiting, size_t count)
{
    trace->events =
        pt_or_abort(realloc(trace->events, (trace->event_count + count + 1) * sizeof *waiting));
    for (size_t left = 0; count > 0; count = left, left = 0) {
        for (size_t i = 0; i < count; i++) {
            pt_event event = waiting[i];
            for (unsigned o = 0; o < 2 && !event.is_load; o++)
                event.operand[o] = find_event(trace, event.operand[o], &event);
            if (event.operand[0] == SIZE_MAX || event.operand[1] == SIZE_MAX)
                waiting[left++] = waiting[i];
            else
                trace->events[trace->event_count++] = event;
        }
        if (left == count)
            return false;
    }
    return true;
}

static bool read_log(pt_trace *trace, FILE *log)
{
    pt_event *waiting = NULL;
    size_t count = 0;
    size_t launch = 0;
    bool whole = true;
    rewind(log);
    for (char line[128]; whole && fgets(line, sizeof line, log);) {
        if (strcmp(line, "@\n") == 0) {
            whole = adopt_events(trace, waiting, count);
            count = 0;
            launch++;
        } else if (*line == '@') {
            uint64_t word[5];
            char *at = line + 1;
            for (unsigned i = 0; i < PT_LENGTH(word); i++)
                word[i] = strtoull(at, &at, i < 2 ? 10 : 16);
            waiting = pt_or_abort(realloc(waiting, (count + 1) * sizeof *waiting));
            waiting[count++] = (pt_event){launch, word[1], word[0], {word[2], word[3]}, word[4]};
        }
    }
    free(waiting);
    return whole;
}

bool pt_trace_run(pt_trace *trace, const pt_station *station, const char *text, size_t size,
                  pt_error *error)
{
    pt_plan plan;
    element outputs[PT_MOST_TRACED];
    *trace = (pt_trace){.size = size};
    if (!configure(trace, &station->engine->device.limits, text, error) ||
        !pt_plan_build(&plan, station->engine, &trace->config, error))
        return false;
    trace->output_count = plan.stage[0].problem.primitive == PT_SCAN ? size : 1;
    FILE *log = tmpfile();
    if (!log)
        return pt_fail(error, PT_INVALID, "cannot make a temporary file: %s", strerror(errno));
    record(trace, station, &plan, log, outputs, error);
    bool whole = read_log(trace, log);
    fclose(log);
    for (size_t i = 0; i < trace->output_count; i++) {
        whole &= (trace->output[i] = find_event(trace, outputs[i].name,
                                                &(pt_event){.launch = SIZE_MAX})) != SIZE_MAX;
        trace->result[i] = outputs[i].sum;
    }
    return error->status == PT_OK &&
           (whole || pt_fail(error, PT_DEVICE_ERROR, "the device's printf lost some of the trace"));
}

void pt_trace_release(pt_trace *trace)
{
    free(trace->events);
    free(trace->launches);
}
