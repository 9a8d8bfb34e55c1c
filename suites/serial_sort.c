#include "serial.h"

#include <stdlib.h>
#include <string.h>

#define INLINE static inline __attribute__((always_inline))
#define PASTE(name, type) name##_##type
#define TYPED(name, type) PASTE(name, type)
#define NAME(name) TYPED(name, U)

/* Keys are sorted as unsigned numbers: key ^ always ^ (its sign bit ? if_negative : 0). */
typedef struct key_order {
    uint64_t always, if_negative;
} key_order;

/* With a constant size, this is a single move. */
INLINE void move_value(void *to, size_t to_index, const void *from, size_t from_index, size_t size)
{
    if (size)
        memcpy((char *)to + to_index * size, (const char *)from + from_index * size, size);
}

INLINE void swap_values(void *values, size_t a, size_t b, size_t size)
{
    uint64_t held = 0;
    move_value(&held, 0, values, a, size);
    move_value(values, a, values, b, size);
    move_value(values, b, &held, 0, size);
}

bool pt_serial_goes_by_index(const pt_problem *problem)
{
    return problem->primitive == PT_ARGSORT || problem->end_bit || problem->value_fields;
}

#define U uint8_t
#include "serial_sort.inc"
#define U uint16_t
#include "serial_sort.inc"
#define U uint32_t
#include "serial_sort.inc"
#define U uint64_t
#include "serial_sort.inc"

/* The run that is verified pages the spare copy in. Going by index takes room for the keys' bits,
 * the indices and a copy of the records too. */
static const char *open_radix(pt_routine_call *call)
{
    const pt_problem *problem = &call->host.problem;
    const size_t record = pt_element_size(problem) + pt_value_size(problem);
    const size_t indexed =
        pt_serial_goes_by_index(problem) ? 2 * (pt_element_size(problem) + sizeof(uint64_t)) : 0;
    call->state = malloc((call->host.count + 8) * (record + indexed));
    return call->state ? NULL : "out of host memory";
}

/* With a spare copy, radix sort; without, introsort. */
static const char *run_sort(pt_routine_call *call)
{
    const pt_operands *o = &call->host;
    const pt_type_info *type = &pt_types[o->problem.type];
    const uint64_t sign = UINT64_C(1) << (8 * type->size - 1);
    const key_order order = {(type->kind == 'u' ? 0 : sign) ^
                                 (o->problem.descending ? UINT64_MAX : 0),
                             type->kind == 'f' ? sign - 1 : 0};
    if (o->in != o->out)
        memcpy(o->out, o->in, o->count * type->size);
    if (o->values_in && o->values_in != o->values_out)
        memcpy(o->values_out, o->values_in, o->count * pt_value_size(&o->problem));
    if (type->size == 1)
        sort_any_uint8_t(o, order, call->state);
    else if (type->size == 2)
        sort_any_uint16_t(o, order, call->state);
    else if (type->size == 4)
        sort_any_uint32_t(o, order, call->state);
    else
        sort_any_uint64_t(o, order, call->state);
    return NULL;
}

static const char *open_introsort(pt_routine_call *call)
{
    return pt_serial_goes_by_index(&call->host.problem) ? "takes only whole keys with plain values"
                                                        : NULL;
}

const pt_routine pt_serial_radix = {"serial-radix", .place = PT_ON_ONE_CORE, open_radix,
                                    .run = run_sort, .close = free};
const pt_routine pt_serial_introsort = {"serial-introsort", .place = PT_ON_ONE_CORE, open_introsort,
                                        .run = run_sort, .reorders_ties = true};
