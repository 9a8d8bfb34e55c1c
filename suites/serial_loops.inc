/* The baselines of reduce, scan, segscan and pack, and of their typed relatives, for one type. The
 * including file defines T, and U, the unsigned type of its size. */

INLINE U NAME(bits)(T x)
{
    U bits;
    memcpy(&bits, &x, sizeof x);
    return bits;
}

INLINE T NAME(from)(U bits)
{
    T x;
    memcpy(&x, &bits, sizeof x);
    return x;
}

INLINE T NAME(apply)(pt_op op, T a, T b)
{
    const U x = NAME(bits)(a);
    const U y = NAME(bits)(b);
    switch (op) {
    case PT_ADD:
        return IS_FLOAT ? (T)(a + b) : NAME(from)((U)(x + y));
    case PT_MUL:
        return IS_FLOAT ? (T)(a * b) : NAME(from)((U)(1U * x * y));
    case PT_MIN:
        return (T)(a < b ? a : b);
    case PT_MAX:
        return (T)(a > b ? a : b);
    case PT_AND:
        return NAME(from)(x & y);
    case PT_OR:
        return NAME(from)(x | y);
    case PT_XOR:
        return NAME(from)(x ^ y);
    default:
        return (T)(op == PT_FIRST ? a : b);
    }
}

/* Separate accumulators let the compiler use vectors, for floats too. */
INLINE void NAME(reduce)(const pt_operands *o, pt_op op, T start)
{
    enum { LANES = 128 / sizeof(T) };
    const T *in = o->in;
    T result = start;
    size_t i = 0;
    if (op != PT_FIRST && op != PT_LAST) {
        T lanes[LANES];
        for (size_t lane = 0; lane < LANES; lane++)
            lanes[lane] = start;
        for (; i + LANES <= o->count; i += LANES)
            for (size_t lane = 0; lane < LANES; lane++)
                lanes[lane] = NAME(apply)(op, lanes[lane], in[i + lane]);
        for (size_t lane = 0; lane < LANES; lane++)
            result = NAME(apply)(op, result, lanes[lane]);
    }
    for (; i < o->count; i++)
        result = NAME(apply)(op, result, in[i]);
    *(T *)o->out = result;
}

/* A branch on a head is mispredicted at every segment, so integers use a mask. For floats, moving
 * the sum to where it could be masked costs more than that. */
INLINE void NAME(scan)(const pt_operands *o, pt_op op, T start, bool segmented, bool exclusive)
{
    const T *in = o->in;
    const uint8_t *heads = o->flags;
    T *out = o->out;
    T sum = start;
    for (size_t i = 0, count = o->count; i < count; i++) {
        const T x = in[i];
        const T fresh = (T)(op == PT_FIRST && !exclusive ? x : start);
        if (segmented && !IS_FLOAT) {
            const U head = (U) - (U)(heads[i] != 0);
            sum = NAME(from)((U)((NAME(bits)(sum) & (U)~head) | (NAME(bits)(fresh) & head)));
        } else if (segmented && heads[i]) {
            sum = fresh;
        }
        const T next = NAME(apply)(op, sum, x);
        out[i] = (T)(exclusive ? sum : next);
        sum = next;
    }
}

/* Each element overwrites its segment's total, so no head costs a branch. */
INLINE void NAME(totals)(const pt_operands *o, pt_op op, T start)
{
    enum { BLOCK = 1024 };
    const bool by_key = o->problem.primitive == PT_REDUCE_BY_KEY;
    const T *in = by_key ? o->values_in : o->in;
    T *out = by_key ? o->values_out : o->out;
    uint8_t marked[BLOCK];
    size_t last = 0;
    T sum = start;
    for (size_t first = 0; first < o->count; first += BLOCK) {
        const size_t count = o->count - first < BLOCK ? o->count - first : BLOCK;
        const uint8_t *heads = by_key ? marked : o->flags + first;
        if (by_key)
            pt_serial_mark_runs(o, first, count, marked, last);
        last -= first == 0 && heads[0];
        for (size_t i = 0; i < count; i++) {
            const T x = in[first + i];
            const U head = (U) - (U)(heads[i] != 0);
            sum = NAME(from)(
                (U)((NAME(bits)(NAME(apply)(op, sum, x)) & (U)~head) | (NAME(bits)(x) & head)));
            last += heads[i] != 0;
            out[last] = sum;
        }
    }
    *o->kept = last + (o->count > 0);
}

INLINE void NAME(totals_by_offsets)(const pt_operands *o, pt_op op, T start)
{
    const T *in = o->in;
    for (size_t segment = 0; segment < o->segments; segment++) {
        T sum = start;
        for (size_t i = o->offsets[segment], end = o->offsets[segment + 1]; i < end; i++)
            sum = NAME(apply)(op, sum, in[i]);
        ((T *)o->out)[segment] = sum;
    }
}

INLINE void NAME(reverse_scan)(const pt_operands *o, pt_op op, T start)
{
    const T *in = o->in;
    const bool exclusive = o->problem.exclusive;
    T *out = o->out;
    T sum = start;
    for (size_t i = o->count; i-- > 0;) {
        const T next = NAME(apply)(op, in[i], sum);
        out[i] = (T)(exclusive ? sum : next);
        sum = next;
    }
}

/* Records are rare, so the branch is well predicted. */
INLINE void NAME(find_extreme)(const pt_operands *o, bool least, T start)
{
    const T *in = o->in;
    uint64_t index = o->count > 0 ? 0 : UINT64_MAX;
    T best = start;
    for (size_t i = 0, count = o->count; i < count; i++) {
        if (__builtin_expect(least ? in[i] < best : in[i] > best, false)) {
            best = in[i];
            index = i;
        }
    }
    *(T *)o->out = best;
    *o->kept = index;
}

INLINE void NAME(fold)(const pt_operands *o, pt_op op, T start)
{
    const bool segmented = o->problem.primitive == PT_SEGSCAN;
    if (o->problem.primitive == PT_REDUCE)
        NAME(reduce)(o, op, start);
    else if (o->offsets)
        NAME(totals_by_offsets)(o, op, start);
    else if (pt_primitives[o->problem.primitive].shrinks)
        NAME(totals)(o, op, start);
    else if (o->problem.reverse)
        NAME(reverse_scan)(o, op, start);
    else if (segmented && o->problem.exclusive)
        NAME(scan)(o, op, start, true, true);
    else if (segmented)
        NAME(scan)(o, op, start, true, false);
    else if (o->problem.exclusive)
        NAME(scan)(o, op, start, false, true);
    else
        NAME(scan)(o, op, start, false, false);
}

INLINE void NAME(pack)(const pt_operands *o)
{
    const T *in = o->in;
    const uint8_t *flags = o->flags;
    T *out = o->out;
    size_t kept = 0;
    for (size_t i = 0, count = o->count; i < count; i++) {
        out[kept] = in[i];
        kept += flags[i] != 0;
    }
    *o->kept = kept;
}

FOR_EACH_VECTOR_WIDTH static void NAME(loops)(const pt_operands *o, uint64_t start_bits)
{
    const T start = NAME(from)((U)start_bits);
    if (o->problem.primitive == PT_PACK) {
        NAME(pack)(o);
        return;
    }
    if (o->problem.primitive == PT_ARGMIN || o->problem.primitive == PT_ARGMAX) {
        o->problem.primitive == PT_ARGMIN ? NAME(find_extreme)(o, true, start)
                                          : NAME(find_extreme)(o, false, start);
        return;
    }
#pragma GCC unroll 9
    for (int op = 0; op < PT_OPS; op++) /* unrolled, so that each operator gets its own loops */
        if (op == (int)o->problem.op)
            NAME(fold)(o, (pt_op)op, start);
}

#undef T
#undef U
