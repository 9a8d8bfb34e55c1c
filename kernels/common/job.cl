/* The arguments that every kernel of scan, segscan and pack starts with: PT_JOB_ARGS on the host.
 */
#include "common/operator.cl"

typedef struct {
    global const T *in;
    global const uchar *flags;
    global T *out;
    global ulong *kept;
    ulong count;
    fold_t seed;
} job_t;

#define JOB_PARAMS                                                                                 \
    global const T *in, ulong in_at, global const uchar *flags, ulong flags_at, global T *out,     \
        ulong out_at, global ulong *kept, ulong kept_at, ulong count, ulong initial, ulong seeded

#define JOB                                                                                        \
    {                                                                                              \
        in + in_at, flags + flags_at, out + out_at, kept + kept_at, count,                         \
            fold_seed(initial, seeded)                                                             \
    }
