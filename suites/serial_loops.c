#include "serial.h"

#include "clones.h"

#include <string.h>

#define INLINE static inline __attribute__((always_inline))
#define PASTE(name, type) name##_##type
#define TYPED(name, type) PASTE(name, type)
#define NAME(name) TYPED(name, T)
#define IS_FLOAT _Generic((T)0, float : true, double : true, default : false)

#define T int8_t
#define U uint8_t
#include "serial_loops.inc"
#define T uint8_t
#define U uint8_t
#include "serial_loops.inc"
#define T int16_t
#define U uint16_t
#include "serial_loops.inc"
#define T uint16_t
#define U uint16_t
#include "serial_loops.inc"
#define T int32_t
#define U uint32_t
#include "serial_loops.inc"
#define T uint32_t
#define U uint32_t
#include "serial_loops.inc"
#define T int64_t
#define U uint64_t
#include "serial_loops.inc"
#define T uint64_t
#define U uint64_t
#include "serial_loops.inc"
#define T float
#define U uint32_t
#include "serial_loops.inc"
#define T double
#define U uint64_t
#include "serial_loops.inc"

static const char *open_loops(pt_routine_call *call)
{
    const pt_operands *o = &call->host;
    const bool takes_initial =
        o->problem.exclusive || o->offsets || o->problem.primitive == PT_UNPACK;
    return o->seeded && !takes_initial ? "takes no initial value here" : NULL;
}

static uint64_t start_of(const pt_operands *o)
{
    const pt_problem *problem = &o->problem;
    const pt_type type = pt_folded_type(problem);
    if (o->seeded)
        return o->initial;
    if (problem->primitive == PT_ARGMIN || problem->primitive == PT_ARGMAX)
        return pt_identity(type, problem->primitive == PT_ARGMIN ? PT_MIN : PT_MAX);
    if (pt_ops[problem->op].has_identity || o->count == 0)
        return pt_identity(type, problem->op);
    return pt_load_bits(problem->primitive == PT_REDUCE_BY_KEY ? o->values_in : o->in,
                        pt_types[type].size, problem->reverse ? o->count - 1 : 0);
}

static const char *run_loops(pt_routine_call *call)
{
    static void (*const loops[PT_TYPES])(const pt_operands *, uint64_t) = {
        [PT_I8] = loops_int8_t,    [PT_U8] = loops_uint8_t,   [PT_I16] = loops_int16_t,
        [PT_U16] = loops_uint16_t, [PT_I32] = loops_int32_t,  [PT_U32] = loops_uint32_t,
        [PT_I64] = loops_int64_t,  [PT_U64] = loops_uint64_t, [PT_F32] = loops_float,
        [PT_F64] = loops_double,
    };
    pt_operands o = call->host;
    if (o.problem.primitive == PT_COPY_SCAN)
        o.problem = (pt_problem){PT_SEGSCAN, o.problem.type, .op = PT_FIRST};
    const pt_primitive primitive = o.problem.primitive;
    if (pt_primitives[primitive].has_op || primitive == PT_PACK ||
        pt_family(&o.problem) == PT_REDUCE)
        loops[pt_folded_type(&o.problem)](&o, start_of(&o));
    else
        pt_serial_move(&o);
    return NULL;
}

const pt_routine pt_serial_loops = {"serial", .place = PT_ON_ONE_CORE, open_loops,
                                    .run = run_loops};
