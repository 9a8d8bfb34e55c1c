/* A job as the kernels of reduce, scan, segscan and pack see it. Skeletons read elements and flags
 * only through it, so a map, a direction or a rule for the flags needs no skeleton of its own. */
#include "common/operator.cl"

typedef struct {
    global const IN *in;
    global const uchar *flags;
    global T *out;
    global ulong *kept;
    global const VALUE *keys; /* KEYED: a segment is a run of these */
    global VALUE *keys_out;
    ulong count;
    ulong available;   /* UNPACK: how many inputs there are */
    ulong first_index; /* otherwise: what the user's text takes element 0's index to be */
    fold_t seed;
    bool is_mapped; /* or else `in` holds T, as a reduce's partial results are */
} job_t;

/* The host reads 64 bits, even from a device whose ulong is a uint. */
#define KEPT_PARTS (8 / sizeof(ulong))

/* PT_JOB_ARGS on the host. */
#define JOB_PARAMS                                                                                 \
    global const IN *RESTRICT in, ulong in_at, global const uchar *RESTRICT flags, ulong flags_at, \
        global T *RESTRICT out, ulong out_at, global ulong *RESTRICT kept, ulong kept_at,          \
        global const VALUE *RESTRICT keys_in, ulong keys_in_at, global VALUE *RESTRICT keys_out,   \
        ulong keys_out_at, ulong count, ulong extra, initial_t initial, ulong seeded

#define JOB                                                                                        \
    {                                                                                              \
        in + in_at, flags + flags_at, out + out_at, kept + kept_at *KEPT_PARTS,                    \
            keys_in + keys_in_at, keys_out + keys_out_at, count, extra, extra,                     \
            fold_seed(initial, seeded), true                                                       \
    }

/* What lies in memory as the skeleton wants it, and so can be moved in wide accesses. */
#define PLAIN_ELEMENTS !(MAPPED || REVERSE || T_OWN || UNPACK)
#define PLAIN_FLAGS !(KEYED || UNIQUE || FILTERED)

/* Skeletons count elements in the order of the scan. This is where number `i` lies. */
INLINE ulong place_of(const job_t *job, ulong i)
{
    return REVERSE ? job->count - 1 - i : i;
}

INLINE T load_element(const job_t *job, ulong i)
{
#if UNPACK /* which input it is depends on the scan */
    return fold_value(job->seed);
#else
    const ulong place = place_of(job, i);
#if MAPPED
    if (job->is_mapped)
        return MAP(job->in[place], job->first_index + place);
#endif
    return ((global const T *)job->in)[place];
#endif
}

/* Where segments are counted, element 0 is a head whatever its flag says. */
INLINE bool load_flag(const job_t *job, ulong i)
{
#if KEYED
    return i == 0 || job->keys[i] != job->keys[i - 1];
#elif UNIQUE
    return i == 0 || job->in[i] != job->in[i - 1];
#elif FILTERED
    return KEEP(job->in[i], job->first_index + i);
#else
    return HAS_FLAGS && (job->flags[i] != 0 || (TOTALS && i == 0));
#endif
}

INLINE void store_kept(const job_t *job, ulong kept)
{
    for (uint part = 0; part < KEPT_PARTS; part++)
#ifdef __ENDIAN_LITTLE__
        job->kept[part] = part == 0 ? kept : 0;
#else
        job->kept[part] = part == KEPT_PARTS - 1 ? kept : 0;
#endif
}
