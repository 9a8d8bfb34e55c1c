/* store_bulk for an operator that has no vectors, or slow ones. */

/* Outputs gather in the first-level cache if they are to be streamed. */
INLINE uint store_bulk(cursor_t *cursor, const job_t *job, ulong first, uint count)
{
    sum_t carry = cursor->carry;
    *carry_fold(&carry) = fold_of(fold_value(*carry_fold(&carry))); /* now the compiler knows it */
    if (cursor->stream && count == BLOCK && !REVERSE && !TOTALS) {
        union {
            T at[BLOCK];
            uint16 line[BLOCK * sizeof(T) / 64];
        } held;
#if T_OWN || HAS_FLAGS
        for (uint i = 0; i < BLOCK; i++)
            held.at[i] =
                scan_element(job, &carry, load_element(job, first + i), load_flag(job, first + i));
#else /* the carry takes in pairs, which halves the wait for products */
        T pair[BLOCK / 2];
        for (ulong i = 0; i < BLOCK / 2; i++)
            pair[i] =
                combine(load_element(job, first + 2 * i), load_element(job, first + 2 * i + 1));
        for (uint i = 0; i < BLOCK; i += 2) {
            sum_t between = carry;
            carry = combine(carry, pair[i / 2]);
            held.at[i] = scan_element(job, &between, load_element(job, first + i), false);
            held.at[i + 1] = EXCLUSIVE ? between : carry;
        }
#endif
        for (uint i = 0; i < sizeof held / 64; i++)
            STREAM((global uint16 *)(job->out + first) + i, held.line[i]);
    } else {
        for (ulong i = first; i < first + count; i++)
            store_element(job, &carry, i, load_element(job, i), load_flag(job, i));
    }
    cursor->carry = carry;
    return count;
}
