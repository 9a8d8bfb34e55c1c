#include "serial.h"

#define INLINE static inline __attribute__((always_inline))
#define PASTE(name, type) name##_##type
#define TYPED(name, type) PASTE(name, type)
#define NAME(name) TYPED(name, U)

#define U uint8_t
#include "serial_moves.inc"
#define U uint16_t
#include "serial_moves.inc"
#define U uint32_t
#include "serial_moves.inc"
#define U uint64_t
#include "serial_moves.inc"

#define BY_SIZE(name, o)                                                                           \
    (pt_element_size(&(o)->problem) == 1   ? name##_uint8_t                                        \
     : pt_element_size(&(o)->problem) == 2 ? name##_uint16_t                                       \
     : pt_element_size(&(o)->problem) == 4 ? name##_uint32_t                                       \
                                           : name##_uint64_t)

void pt_serial_move(const pt_operands *o)
{
    BY_SIZE(move, o)(o);
}

void pt_serial_mark_runs(const pt_operands *o, size_t first, size_t count, uint8_t *heads,
                         size_t last)
{
    BY_SIZE(mark_runs, o)(o, first, count, heads, last);
}
