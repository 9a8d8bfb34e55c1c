/* A Gaussian-process model of speed over a finite space. docs/tuning.md has the method. */
#ifndef PT_MODEL_H
#define PT_MODEL_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct pt_space {
    size_t count, axes;
    const double *value; /* a row of `axes` numbers for each point */
} pt_space;

static inline bool pt_is_power_of_two(double value)
{
    int exponent = 0;
    return value == 0 || frexp(value, &exponent) == 0.5;
}

typedef struct pt_model pt_model;

pt_model *pt_model_create(pt_space space);
void pt_model_destroy(pt_model *model); /* accepts NULL */

/* A point that is going to be measured. From now on the model looks elsewhere. */
void pt_model_add(pt_model *model, size_t point);

/* The speed of the earliest added point that has none yet. */
void pt_model_observe(pt_model *model, double speed);

/* The open point with the greatest expected improvement, or SIZE_MAX. */
size_t pt_model_most_promising(pt_model *model, const bool *closed);

/* How far apart two points are in the order of an axis's values, from 0 to 1. */
double pt_model_gap(const pt_model *model, size_t axis, size_t a, size_t b);

#endif
