/* store_bulk for a segmented reduce: scan the block into the first-level cache, and pick out the
 * sum that stands before each head. */

/* Appends the places of a word's bits, and may write a vector of junk after them. Few are listed
 * one by one, four in any case, which keeps the branch predictable. */
INLINE void list_bits(uint word, uint base, bool is_dense, uint *place)
{
    if (!is_dense && popcount(word) <= 4) {
        UNROLL
        for (uint i = 0; i < 4; i++, word &= word - 1)
            place[i] = base + popcount(~word & (word - 1));
        return;
    }
    FOR_EACH_VECTOR (lane) {
        const uint bits = word >> lane & ALL_LANES;
        STORE(place, base + lane + COMPRESS(uint, LANE_NUMBERS(uint), bits));
        place += popcount(bits);
    }
}

/* A total of integers is the difference between two sums of a plain scan, which is the faster. */
#if OP_ADD && !T_FLOAT
#define BY_DIFFERENCE 1
#else
#define BY_DIFFERENCE 0
#endif

/* The input's two ends are special, and are left to store_element. */
INLINE uint store_bulk(cursor_t *cursor, const job_t *job, ulong first, uint count)
{
    if (first == 0 || first + count == job->count)
        return 0;
    uint heads[BLOCK / FLAG_WORD];
    uint place[BLOCK + VECTOR];
    uint places = 0;
    T held[VECTOR + BLOCK] __attribute__((aligned(64)));
    T *sums = held + VECTOR;
    for (uint i = 0; i < BLOCK; i += FLAG_WORD) {
        const uint word = load_flag_word(job, first + i);
        list_bits(word, i, cursor->is_dense, place + places);
        places += popcount(word);
        heads[i / FLAG_WORD] = word;
        scan_word(job, first + i, BY_DIFFERENCE ? 0 : word, sums + i);
    }
    sums[-1] = fold_value(cursor->carry.fold);
    vec carry = WORKING(sums[-1]);
    for (uint i = 0; i < BLOCK; i += FLAG_WORD) {
        const uint word = BY_DIFFERENCE ? 0 : heads[i / FLAG_WORD];
        FOR_EACH_VECTOR (lane)
            STORE(sums + i + lane, finish_vector(job, &carry, sums + i, word, lane));
    }

    T surplus = 0;
    for (uint i = 0; i < places; i++) {
        const T sum = (sums - 1)[place[i]];
        job->out[cursor->carry.heads + i - 1] = BY_DIFFERENCE ? sum - surplus : sum;
        surplus = sum - fold_value(job->seed);
        if (KEYED)
            job->keys_out[cursor->carry.heads + i] = job->keys[first + place[i]];
    }
    cursor->carry.fold = fold_of(BY_DIFFERENCE ? sums[BLOCK - 1] - surplus : sums[BLOCK - 1]);
    cursor->carry.heads += places;
    cursor->is_dense = places > BLOCK / 16;
    return BLOCK;
}
