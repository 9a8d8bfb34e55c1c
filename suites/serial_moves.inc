/* The baselines that only move elements of one size, U. None has a branch on a flag. */

INLINE void NAME(partition)(const pt_operands *o)
{
    const U *in = o->in;
    const uint8_t *flags = o->flags;
    const size_t count = o->count;
    U *out = o->out;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        kept += flags[i] != 0;
    *o->kept = kept;
    for (size_t i = 0, front = 0; i < count; i++) {
        const size_t keep = flags[i] != 0;
        const size_t back = kept + i - front;
        out[back + ((front - back) & -keep)] = in[i];
        front += keep;
    }
}

/* It may read one element past its input. */
INLINE void NAME(unpack)(const pt_operands *o)
{
    const U *in = o->in;
    const uint8_t *flags = o->flags;
    const U fill = (U)(o->seeded ? o->initial : 0);
    U *out = o->out;
    for (size_t i = 0, count = o->count; i < count; i++) {
        const U take = (U) - (U)(flags[i] != 0);
        out[i] = (U)((*in & take) | (fill & (U)~take));
        in += flags[i] != 0;
    }
}

INLINE void NAME(enumerate)(const pt_operands *o)
{
    const uint8_t *flags = o->flags;
    U *out = o->out;
    U number = 0;
    for (size_t i = 0, count = o->count; i < count; i++) {
        out[i] = number;
        number = (U)(number + (flags[i] != 0));
    }
}

/* `length_size` is a constant at each call, and 0 for no lengths. */
INLINE void NAME(runs)(const pt_operands *o, size_t length_size)
{
    const U *in = o->in;
    U *out = o->out;
    void *lengths = o->values_out;
    size_t last = 0;
    uint64_t length = 0;
    U previous = o->count > 0 ? in[0] : 0;
    for (size_t i = 0, count = o->count; i < count; i++) {
        const size_t is_head = in[i] != previous;
        last += is_head;
        out[last] = previous = in[i];
        length = (length & (is_head - 1)) + 1;
        if (length_size == sizeof(uint32_t))
            ((uint32_t *)lengths)[last] = (uint32_t)length;
        else if (length_size)
            ((uint64_t *)lengths)[last] = length;
    }
    *o->kept = last + (o->count > 0);
}

static void NAME(move)(const pt_operands *o)
{
    const size_t length_size = pt_value_size(&o->problem);
    if (o->problem.primitive == PT_PARTITION)
        NAME(partition)(o);
    else if (o->problem.primitive == PT_UNPACK)
        NAME(unpack)(o);
    else if (o->problem.primitive == PT_ENUMERATE)
        NAME(enumerate)(o);
    else if (length_size == 0)
        NAME(runs)(o, 0);
    else if (length_size == sizeof(uint32_t))
        NAME(runs)(o, sizeof(uint32_t));
    else
        NAME(runs)(o, sizeof(uint64_t));
}

static void NAME(mark_runs)(const pt_operands *o, size_t first, size_t count, uint8_t *heads,
                            size_t last)
{
    const U *in = (const U *)o->in + first;
    U *out = o->out;
    for (size_t i = 0; i < count; i++) {
        heads[i] = first + i > 0 && in[i] != in[(ptrdiff_t)i - 1];
        last += heads[i];
        out[last] = in[i];
    }
}

#undef U
