/* One most-significant-digit pass over records that do not fit a core's cache.
 *
 * Records gather in a small buffer for each digit and leave BURST at a time, as streamed vectors.
 * Writing them one by one to thousands of places would read every line first and miss the TLB. */
#include "sort/split.cl"

#define MOST_DIGITS 4096

INLINE void load_batch(global const U *from, uint count, split_t split, bool raw, U *key,
                       uint *digit)
{
    UNROLL
    for (uint line = 0; line < BATCH * sizeof(U); line += 64)
        PREFETCH((size_t)(from + 2 * BATCH) + line);
    for (uint i = 0; i < count; i++)
        key[i] = raw ? encode(from[i]) : from[i];
    find_digits(key, count, split, digit);
}

/* Keys in order, or many that are equal, would each wait for the last one's counter. */
INLINE bool is_one_run(const uint *digit, uint count)
{
    if (digit[0] != digit[count / 2] || digit[0] != digit[count - 1])
        return false;
    uint differs = 0;
    for (uint i = 0; i < count; i++)
        differs |= digit[i] ^ digit[0];
    return differs == 0;
}

static void count_digits(global const U *from, ulong count, split_t split, bool raw, ulong *counts)
{
    for (uint d = 0; d < split.digits; d++)
        counts[d] = 0;
    for (ulong first = 0; first < count; first += BATCH) {
        const uint batch = (uint)LESSER(count - first, BATCH);
        U key[BATCH];
        uint digit[BATCH];
        load_batch(from + first, batch, split, raw, key, digit);
        if (is_one_run(digit, batch)) {
            counts[digit[0]] += batch;
            continue;
        }
#pragma unroll 4
        for (uint i = 0; i < batch; i++)
            counts[digit[i]]++;
    }
}

#define SEND(type, to, from)                                                                       \
    if (is_aligned(to, sizeof(VEC(type))))                                                         \
        STREAM((global VEC(type) *)(to), LOAD(from));                                              \
    else                                                                                           \
        STORE(to, LOAD(from))

/* Writes a digit's buffer up to slot `end`. Slot s holds the record for a place that is s modulo
 * BURST, so only a digit's first and last bursts are partial. */
INLINE void send_burst(records_t to, records_t buffer, ulong *place, uint end)
{
    const uint begin = *place % BURST;
    to = skip(to, *place);
    *place += end - begin;
    if (end - begin < BURST) {
        copy_records(to, skip(buffer, begin), end - begin);
        return;
    }
    UNROLL
    for (uint i = 0; i < BURST; i += VECTOR) {
        SEND(U, to.key + i, buffer.key + i);
        if (HAS_VALUES) {
            SEND(VALUE, to.value + i, buffer.value + i);
        }
    }
}

/* Stable. Each digit's records go to `to` from place[digit] on, which ends up past them. `to` gets
 * encoded keys. `buffers` holds BURST records for each digit. */
static void spread(records_t to, records_t from, ulong count, split_t split, bool raw, ulong *place,
                   records_t buffers)
{
    uint slots[MOST_DIGITS];
    for (uint d = 0; d < split.digits; d++)
        slots[d] = d * BURST + place[d] % BURST;
    for (ulong first = 0; first < count; first += BATCH) {
        const uint batch = (uint)LESSER(count - first, BATCH);
        U key[BATCH];
        uint digit[BATCH];
        load_batch(from.key + first, batch, split, raw, key, digit);
        if (batch == BATCH && is_one_run(digit, BATCH)) { /* it ends at the slot where it begins */
            const uint d = digit[0];

            const records_t buffer = skip(buffers, d * BURST);
            for (uint i = 0, at = slots[d] % BURST; i < BATCH; at = 0) {
                const uint length = LESSER(BURST - at, BATCH - i);
                for (ulong j = 0; j < length; j++) {
                    buffer.key[at + j] = key[i + j];
                    if (HAS_VALUES)
                        buffer.value[at + j] = from.value[first + i + j];
                }
                i += length;
                if (at + length == BURST)
                    send_burst(to, buffer, &place[d], BURST);
            }
            continue;
        }
#pragma unroll 4
        for (uint i = 0; i < batch; i++) {
            const uint d = digit[i];
            const uint slot = slots[d];
            buffers.key[slot] = key[i];
            if (HAS_VALUES)
                buffers.value[slot] = from.value[first + i];
            slots[d] = slot + 1;
            if (RARELY((slot + 1) % BURST == 0)) {
                slots[d] = d * BURST;
                send_burst(to, skip(buffers, d * BURST), &place[d], BURST);
            }
        }
    }
    for (uint d = 0; d < split.digits; d++)
        send_burst(to, skip(buffers, d * BURST), &place[d], slots[d] % BURST);
    finish_streaming();
}
