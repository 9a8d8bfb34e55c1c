#include "goal.h"

#include "common/shape.h"

#include <math.h>
#include <stdlib.h>

/* A range ends where input and output together fill a cache. A GPU's driver may report only its
 * first-level caches, and its launches take as long as moving this much for each compute unit. */
enum { GPU_BYTES_A_CORE = 512 << 10, GUESSED_LAST_CACHE = 8 << 20 };

void pt_range_edges(const pt_limits *limits, const pt_problem *problem, size_t edges[2])
{
    const size_t record = pt_element_size(problem) + pt_value_size(problem);
    const size_t near = pt_core_cache_bytes(limits);
    size_t last = limits->last_cache_bytes ? limits->last_cache_bytes : GUESSED_LAST_CACHE;
    if (limits->kind != PT_CPU)
        last = pt_max(last, (size_t)limits->cores * GPU_BYTES_A_CORE);
    edges[0] = pt_power_within(near / 2 / record, 1024, 1U << 30);
    edges[1] = pt_power_within(last / 2 / record, 8 * (unsigned)edges[0], 1U << 30);
}

typedef struct goal_list {
    pt_goal *goals;
    size_t count;
} goal_list;

static void add_input(goal_list *list, const pt_item *item, size_t size, const size_t edges[2])
{
    pt_goal *goal = list->goals;
    while (goal < list->goals + list->count &&
           !(pt_problem_equal(&goal->input[0].problem, &item->c.problem) &&
             goal->input[0].size == size))
        goal++;
    if (goal == list->goals + list->count) {
        list->count++;
        *goal = (pt_goal){.item = item, .max_size = PT_ANY_SIZE};
        for (unsigned i = 0; i < 2; i++) {
            goal->min_size = size >= edges[i] ? edges[i] : goal->min_size;
            goal->max_size =
                size < edges[i] ? pt_min(goal->max_size, edges[i] - 1) : goal->max_size;
        }
    }
    if (goal->input_count < PT_MOST_INPUTS) {
        goal->input[goal->input_count] = item->c;
        goal->input[goal->input_count++].size = size;
    }
}

/* Two sizes in one range part at their geometric mean. */
static void share_ranges(goal_list list)
{
    for (pt_goal *low = list.goals; low < list.goals + list.count; low++) {
        for (pt_goal *high = list.goals; high < list.goals + list.count; high++) {
            const size_t a = low->input[0].size;
            const size_t b = high->input[0].size;
            if (a >= b || low->max_size < high->min_size ||
                !pt_problem_equal(&low->input[0].problem, &high->input[0].problem))
                continue;
            const size_t middle = pt_min(pt_max((size_t)sqrt((double)a * (double)b), a), b - 1);
            low->max_size = pt_min(low->max_size, middle);
            high->min_size = pt_max(high->min_size, middle + 1);
        }
    }
}

/* The speed of reduce and scan does not depend on their data. */
static void add_skewed_inputs(pt_goal *goal)
{
    const pt_primitive primitive = pt_family(&goal->input[0].problem);
    if (goal->input_count > 1 || pt_case_is_from_files(&goal->input[0]) || primitive == PT_REDUCE ||
        primitive == PT_SCAN || primitive == PT_APPLICATION)
        return;
    goal->input[1] = goal->input[2] = goal->input[0];
    goal->input_count = primitive == PT_SORT ? 3 : 2;
    goal->input[1].segment_length = 1 << 16;
    goal->input[1].kept = 0.05;
    if (primitive == PT_SORT) {
        goal->input[1].data = PT_ZIPF;
        goal->input[2].data = PT_NEARLY_SORTED;
    }
}

pt_goal *pt_list_goals(const pt_suite *suite, const pt_limits *limits, bool adds_inputs,
                       size_t *count)
{
    goal_list list = {pt_or_abort(calloc(3 * suite->count, sizeof(pt_goal))), 0};
    for (const pt_item *item = suite->items; item < suite->items + suite->count; item++) {
        size_t edges[2];
        pt_range_edges(limits, &item->c.problem, edges);
        if (item->c.size != PT_ANY_SIZE) {
            add_input(&list, item, item->c.size, edges);
            continue;
        }
        add_input(&list, item, edges[0] / 8, edges);
        add_input(&list, item, edges[1] / 4, edges);
        add_input(&list, item, edges[1] * 4, edges);
    }
    share_ranges(list);
    for (size_t i = 0; adds_inputs && i < list.count; i++)
        add_skewed_inputs(&list.goals[i]);
    *count = list.count;
    return list.goals;
}
