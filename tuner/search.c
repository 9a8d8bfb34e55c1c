#include "search.h"

#include "error.h"

#include <math.h>
#include <stdlib.h>

const char *const pt_strategy_names[] = {"model", "random", "exhaustive"};

/* Points that are tried before the model is asked: without a start, and beside one. */
enum { BLIND_POINTS = 12, NEIGHBOURS = 3 };

void pt_search_begin(pt_search *search, pt_space space, pt_strategy strategy, uint64_t seed)
{
    *search = (pt_search){space, strategy, {seed, 0}, .best = PT_NO_POINT};
    search->closed = pt_or_abort(calloc(space.count + 1, sizeof(bool)));
    if (strategy == PT_BY_MODEL)
        search->model = pt_model_create(space);
}

void pt_search_end(pt_search *search)
{
    pt_model_destroy(search->model);
    free(search->closed);
    *search = (pt_search){0};
}

static size_t take(pt_search *search, size_t point)
{
    if (point == PT_NO_POINT)
        return point;
    search->closed[point] = true;
    search->asked++;
    if (search->model)
        pt_model_add(search->model, point);
    return point;
}

void pt_search_start_at(pt_search *search, size_t point)
{
    search->starts++;
    take(search, point);
}

/* How much a draw favours a point. Hardware is built in powers of two, and a known good point has
 * good neighbours. */
static double favour(const pt_search *search, size_t point)
{
    const pt_space *space = &search->space;
    if (search->strategy != PT_BY_MODEL)
        return 0;
    const bool near_start = search->starts > 0 && search->best != PT_NO_POINT;
    const double *values = space->value + point * space->axes;
    double score = 0;
    for (size_t axis = 0; axis < space->axes; axis++) {
        score += pt_is_power_of_two(values[axis]) ? 1.5 : 0;
        if (near_start && values[axis] != space->value[search->best * space->axes + axis])
            score -= 6 + 12 * pt_model_gap(search->model, axis, point, search->best);
    }
    return score;
}

/* With Gumbel noise added, the greatest score is a draw in proportion to exp(favour). */
static size_t draw(pt_search *search)
{
    size_t chosen = PT_NO_POINT;
    double highest = -INFINITY;
    const uint64_t seed = pt_draw(&search->random);
    for (size_t point = 0; point < search->space.count; point++) {
        if (search->closed[point])
            continue;
        if (search->strategy == PT_EXHAUSTIVELY)
            return point;
        const double score =
            favour(search, point) - log(-log(pt_fraction(pt_random_at(seed, point))));
        if (score >= highest) {
            highest = score;
            chosen = point;
        }
    }
    return chosen;
}

size_t pt_search_ask(pt_search *search)
{
    const size_t unmodelled = search->starts ? search->starts + NEIGHBOURS : BLIND_POINTS;
    if (!search->model || search->told < unmodelled || search->best == PT_NO_POINT)
        return take(search, draw(search));
    return take(search, pt_model_most_promising(search->model, search->closed));
}

void pt_search_tell(pt_search *search, size_t point, double time)
{
    search->told++;
    if (time > 0 && (search->best == PT_NO_POINT || time < search->best_time)) {
        search->best = point;
        search->best_time = time;
    }
    if (search->model)
        pt_model_observe(search->model, time > 0 ? 1 / time : 0);
}
