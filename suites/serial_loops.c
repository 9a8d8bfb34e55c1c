#include "serial.h"

#include <string.h>

#define INLINE static inline __attribute__((always_inline))
#define PASTE(name, type) name##_##type
#define TYPED(name, type) PASTE(name, type)
#define NAME(name) TYPED(name, T)
#define IS_FLOAT _Generic((T)0, float : true, double : true, default : false)

/* One binary serves every host, and each gets its own vector width. */
#if defined(__x86_64__) && defined(__GLIBC__)
#define FOR_EACH_VECTOR_WIDTH __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define FOR_EACH_VECTOR_WIDTH
#endif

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
    const bool takes_initial = o->problem.exclusive && o->problem.primitive != PT_REDUCE;
    return o->seeded && !takes_initial ? "takes an initial value only in an exclusive scan" : NULL;
}

static const char *run_loops(pt_routine_call *call)
{
    const pt_operands *o = &call->host;
    const pt_problem *problem = &o->problem;
    uint64_t start = pt_identity(problem->type, problem->op);
    if (o->seeded)
        start = o->initial;
    else if (!pt_ops[problem->op].has_identity && o->count > 0)
        start = pt_load_bits(o->in, pt_types[problem->type].size, 0);
    switch (problem->type) {
    case PT_I8:
        loops_int8_t(o, start);
        break;
    case PT_U8:
        loops_uint8_t(o, start);
        break;
    case PT_I16:
        loops_int16_t(o, start);
        break;
    case PT_U16:
        loops_uint16_t(o, start);
        break;
    case PT_I32:
        loops_int32_t(o, start);
        break;
    case PT_U32:
        loops_uint32_t(o, start);
        break;
    case PT_I64:
        loops_int64_t(o, start);
        break;
    case PT_U64:
        loops_uint64_t(o, start);
        break;
    case PT_F32:
        loops_float(o, start);
        break;
    default:
        loops_double(o, start);
        break;
    }
    return NULL;
}

const pt_routine pt_serial_loops = {"serial", .place = PT_ON_ONE_CORE, open_loops,
                                    .run = run_loops};
