/* Sorts a range of evenly spread keys that fits a core's cache, in one scatter and without
 * counting.
 *
 * Each digit has a column of a grid, and its records fill that from the top. A sorting network then
 * runs down VECTOR columns at once, which needs no shuffles, and a transposition turns the columns
 * into runs. The few records that find their column full wait in a list. */
#include "sort/split.cl"

#define ROWS 16
#define ROW_BITS (HAS_VALUES ? 4 : 0) /* a key carries its row, which keeps ties in order */
#define MOST_COLUMNS 8192
#define MOST_SPILLED 1024
#define MOST_HEIGHT (2 * ROWS)

/* Lane i of register r changes places with lane r of register i, within each VECTOR registers. */
#define KEPT_HALF(i, k) (((i) & (k) ? VECTOR + (i) - (k) : (i)) % (2 * VECTOR))
#define SENT_HALF(i, k) (((i) & (k) ? VECTOR + (i) : (i) + (k)) % (2 * VECTOR))
#define SWAP_BLOCKS(type, v, k)                                                                    \
    UNROLL                                                                                         \
    for (uint r = 0; r < ROWS; r++) {                                                              \
        if ((k) < VECTOR && !(r & (k))) {                                                          \
            const VEC(type) kept = SHUFFLE(type, v[r], v[r | (k)], KEPT_HALF, k);                  \
            v[r | (k)] = SHUFFLE(type, v[r], v[r | (k)], SENT_HALF, k);                            \
            v[r] = kept;                                                                           \
        }                                                                                          \
    }
#define TRANSPOSE(type, v)                                                                         \
    SWAP_BLOCKS(type, v, 1) SWAP_BLOCKS(type, v, 2) SWAP_BLOCKS(type, v, 4) SWAP_BLOCKS(type, v, 8)

/* One layer of Batcher's odd-even merge of each two runs of `run` rows. */
INLINE void exchange_rows(words *key, values *value, uint run, uint gap)
{
    UNROLL
    for (uint a = 0; a < ROWS; a++) {
        const uint b = a + gap;
        if (a / (2 * run) == b / (2 * run) && !(a & gap) == (gap == run)) {
            const words lesser = LESSER(key[a], key[b]);
            if (HAS_VALUES) {
                const values moved = (value[a] ^ value[b]) & CONVERT(VALUE, key[b] < key[a]);
                value[a] ^= moved;
                value[b] ^= moved;
            }
            key[b] = GREATER(key[a], key[b]);
            key[a] = lesser;
        }
    }
}

/* Writes VECTOR columns, one after another, each with all its ROWS. So there must be room for ROWS
 * more records than they hold. */
INLINE void sort_columns(records_t to, records_t grid, uint stride, const uchar *heights, U low)
{
    const words height = CONVERT(WORD, LOAD(heights));
    words key[ROWS];
    values value[ROWS];
    UNROLL
    for (uint r = 0; r < ROWS; r++) {
        const words word = CONVERT(WORD, LOAD(grid.key + r * stride));
        key[r] = height <= (WORD)r ? ~(words)0
                 : HAS_VALUES      ? (word - (WORD)low) << ROW_BITS | (WORD)r
                                   : word;
        value[r] = load_values(skip(grid, r * stride));
    }
    UNROLL
    for (uint layer = 0; layer < 16; layer++)
        if (layer % 4 <= layer / 4)
            exchange_rows(key, value, 1 << layer / 4, 1 << layer / 4 >> layer % 4);
    TRANSPOSE(WORD, key)
    TRANSPOSE(VALUE, value)
    UNROLL
    for (uint column = 0; column < VECTOR; column++) {
        UNROLL
        for (uint r = 0; r < ROWS; r += VECTOR) {
            const words word = key[r + column];
            STORE(to.key + r,
                  decode_keys(CONVERT(U, HAS_VALUES ? (word >> ROW_BITS) + (WORD)low : word)));
            if (HAS_VALUES)
                STORE(to.value + r, value[r + column]);
        }
        to = skip(to, heights[column]);
    }
}

typedef struct {
    records_t cells; /* ROWS rows, and then the records that spilled */
    uint columns, stride, spilled;
    uchar heights[MOST_COLUMNS + VECTOR]; /* counting those that spilled */
    ushort spilled_column[MOST_SPILLED];
    uchar spilled_row[MOST_SPILLED];
} grid_t;

/* Gives up if the keys crowd. Meanwhile it fetches `out`, and the keys of the range that is next.
 */
INLINE bool fill_grid(grid_t *grid, records_t from, uint count, U low, U high, records_t out,
                      global const U *upcoming)
{
    const uint shift = sub_sat(bit_width((U)(high - low)), 18u);
    const uint rate =
        (uint)((((ulong)grid->columns << 18) - 1) / (((U)(high - low) >> shift) + 1ul));
    const records_t cells = grid->cells;
    const uint stride = grid->stride;
    for (uint first = 0; first < count; first += BATCH) {
        const uint batch = LESSER(count - first, BATCH);
        const records_t own = skip(from, first);
        uint column[BATCH];
        for (uint i = 0; i < batch; i++)
            column[i] = (uint)((U)(own.key[i] - low) >> shift) * rate >> 18;
        for (uint piece = 0; piece < batch; piece += 16) {
            PREFETCH(upcoming + first + piece);
            PREFETCH(out.key + first + piece);
            if (sizeof(U) == 8) {
                PREFETCH(upcoming + first + piece + 8);
                PREFETCH(out.key + first + piece + 8);
            }
            if (HAS_VALUES)
                PREFETCH(out.value + first + piece);
#pragma unroll 4
            for (uint i = piece; i < LESSER(piece + 16, batch); i++) {
                const uint row = grid->heights[column[i]]++;
                uint cell = row * stride + column[i];
                if (RARELY(row >= ROWS)) {
                    if (row == MOST_HEIGHT || grid->spilled == MOST_SPILLED)
                        return false;
                    grid->spilled_column[grid->spilled] = column[i];
                    grid->spilled_row[grid->spilled] = row;
                    cell = ROWS * stride + grid->spilled++;
                }
                move_record(cells, cell, own, i);
            }
        }
    }
    return true;
}

/* `from` has encoded keys from `low` to `high`, and may be `out`. Returns false, having written
 * only the desk, if they do not suit it. */
static bool sort_by_grid(records_t out, records_t from, ulong count, U low, U high, records_t desk,
                         ulong desk_size, global const U *upcoming)
{
    const ulong columns = CEIL_DIV(count, MEAN * VECTOR) * VECTOR;
    const ulong stride = columns | 16; /* an odd number of lines, so that rows share no cache set */
    const uint tile = VECTOR * MOST_HEIGHT + ROWS;
    if (columns > LESSER(MOST_COLUMNS, (U)(high - low) / 2) ||
        ROWS * stride + MOST_SPILLED + tile > desk_size ||
        (WORD)(high - low) > (WORD) ~(WORD)0 >> ROW_BITS)
        return false;
    grid_t grid;
    grid.cells = desk;
    grid.columns = columns;
    grid.stride = stride;
    grid.spilled = 0;
    for (uint c = 0; c < columns; c++)
        grid.heights[c] = 0;
    if (!fill_grid(&grid, from, (uint)count, low, high, out, upcoming))
        return false;

    const records_t spilled = skip(desk, ROWS * stride);
    const records_t edge = skip(spilled, MOST_SPILLED);
    uint begins[MOST_COLUMNS / VECTOR];
    for (uint c = 0, begin = 0; c < columns; c += VECTOR) {
        uint size = 0;
        for (uint i = 0; i < VECTOR; i++)
            size += grid.heights[c + i];
        const bool roomy = begin + size + ROWS <= count;
        sort_columns(roomy ? skip(out, begin) : edge, skip(desk, c), stride, grid.heights + c, low);
        if (!roomy)
            copy_records(skip(out, begin), edge, size);
        begins[c / VECTOR] = begin;
        begin += size;
    }
    for (uint i = 0; i < grid.spilled; i++) { /* each is inserted into its column's run */
        const uint column = grid.spilled_column[i];
        uint begin = begins[column / VECTOR];
        for (uint c = 0; c < VECTOR; c++)
            begin += c < column % VECTOR ? grid.heights[column / VECTOR * VECTOR + c] : 0;
        uint place = begin + grid.spilled_row[i];
        for (; place > begin && encode(out.key[place - 1]) > spilled.key[i]; place--)
            move_record(out, place, out, place - 1);
        move_record(out, place, spilled, i);
        out.key[place] = decode(spilled.key[i]);
    }
    return true;
}
