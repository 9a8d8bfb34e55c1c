/* The heat equation across ranks. Each has a strip or a block of the grid, within a halo of its
 * neighbours' cells that they send before each step. Strips send fewer messages, and blocks fewer
 * cells. */
#include "apps/parts.h"
#include "ranks.h"

#include <math.h>
#include <string.h>

enum { DOWN, ACROSS };

/* A rectangle of cells. */
typedef struct patch {
    size_t at[2], length[2];
} patch;

typedef struct tile {
    size_t parts[2], place[2]; /* in the mesh of ranks */
    size_t row_of_ranks;
    patch cells;  /* of the grid, with the halo or the border */
    bool is_idle; /* there are more ranks than rows or columns */
} tile;

static tile tile_of(const pt_app_call *c, bool in_blocks)
{
    int mesh[2] = {0, in_blocks ? 0 : 1};
    MPI_Dims_create((int)c->host->ranks, 2, mesh);
    tile t = {
        .place = {c->host->rank / (size_t)mesh[ACROSS], c->host->rank % (size_t)mesh[ACROSS]}};
    for (unsigned axis = DOWN; axis <= ACROSS; axis++) {
        const size_t length = axis == DOWN ? c->m : c->n;
        const size_t inner = pt_max(length, 2) - 2;
        t.parts[axis] = pt_min((size_t)mesh[axis], pt_max(inner, 1));
        t.is_idle |= t.place[axis] >= t.parts[axis];
        t.cells.at[axis] = inner * t.place[axis] / t.parts[axis];
        t.cells.length[axis] =
            pt_min(inner * (t.place[axis] + 1) / t.parts[axis] + 2, length) - t.cells.at[axis];
    }
    t.row_of_ranks = (size_t)mesh[ACROSS];
    return t;
}

static bool has_neighbour(const tile *t, unsigned axis, bool after)
{
    return after ? t->place[axis] + 1 < t->parts[axis] : t->place[axis] > 0;
}

/* Between a patch of a grid that is `width` wide and the host, where its cells lie close. */
static void move(const pt_app_call *c, cl_mem grid, size_t width, patch p, double *host,
                 bool to_host)
{
    const size_t origin[] = {p.at[ACROSS] * sizeof *host, p.at[DOWN], 0};
    const size_t region[] = {p.length[ACROSS] * sizeof *host, p.length[DOWN], 1};
    const size_t none[] = {0, 0, 0};
    if (c->error->status != PT_OK)
        return;
    pt_cl_ok(c->error,
             to_host ? clEnqueueReadBufferRect(c->queue, grid, CL_TRUE, origin, none, region,
                                               width * sizeof *host, 0, 0, 0, host, 0, NULL, NULL)
                     : clEnqueueWriteBufferRect(c->queue, grid, CL_TRUE, origin, none, region,
                                                width * sizeof *host, 0, 0, 0, host, 0, NULL, NULL),
             "moving part of a grid");
}

// clang-format off
static const char kernels[] = OPENCL(
KERNEL void copy(global const double *from, ulong from_at, ulong from_width, global double *to,
                 ulong to_at, ulong to_width, ulong rows, ulong columns)
{
    FOR_OWN (row, rows)
        for (ulong j = 0; j < columns; j++)
            to[to_at + row * to_width + j] = from[from_at + row * from_width + j];
});
// clang-format on

/* PoCL 3.1's clEnqueueCopyBufferRect crashes on a sub-buffer. */
static void copy(const pt_app_call *c, cl_mem from, size_t from_width, patch p, cl_mem to,
                 size_t to_width, const size_t at[2])
{
    pt_one_each(c, "copy", p.length[DOWN],
                PT_ARGS(from, p.at[DOWN] * from_width + p.at[ACROSS], from_width, to,
                        at[DOWN] * to_width + at[ACROSS], to_width, p.length[DOWN],
                        p.length[ACROSS]));
}

/* The line of a tile that lies `depth` in from one side. */
static patch edge(const tile *t, unsigned side, size_t depth)
{
    patch line = {{0, 0}, {t->cells.length[DOWN], t->cells.length[ACROSS]}};
    line.at[side / 2] = side % 2 ? line.length[side / 2] - 1 - depth : depth;
    line.length[side / 2] = 1;
    return line;
}

/* A rank with an error still sends, so that none waits for it. */
static void exchange_halos(const pt_app_call *c, const tile *t, cl_mem grid)
{
    pt_cluster *cluster = pt_ranks_of(c)->cluster;
    const size_t width = t->cells.length[ACROSS];
    const size_t room = pt_max(t->cells.length[DOWN], width);
    double *lines = pt_app_memory(c->host, 8 * room * sizeof *lines);
    MPI_Request requests[8];
    int count = 0;
    for (unsigned side = 0; side < 4; side++) {
        const int stride = side / 2 == DOWN ? (int)t->row_of_ranks : 1;
        const int other = cluster->rank + (side % 2 ? stride : -stride);
        const int cells = (int)t->cells.length[1 - side / 2];
        if (!has_neighbour(t, side / 2, side % 2))
            continue;
        move(c, grid, width, edge(t, side, 1), lines + side * room, true);
        MPI_Irecv(lines + (4 + side) * room, cells, MPI_DOUBLE, other, 0, cluster->comm,
                  &requests[count++]);
        MPI_Isend(lines + side * room, cells, MPI_DOUBLE, other, 0, cluster->comm,
                  &requests[count++]);
    }
    const double start = pt_begin_wait(cluster);
    MPI_Waitall(count, requests,
                MPI_STATUSES_IGNORE); // NOLINT(clang-analyzer-optin.mpi.MPI-Checker)
    pt_end_wait(cluster, start);
    for (unsigned side = 0; side < 4; side++)
        if (has_neighbour(t, side / 2, side % 2))
            move(c, grid, width, edge(t, side, 0), lines + (4 + side) * room, false);
}

/* The tile without its halo, from the tile's own corner. */
static patch own_cells(const tile *t)
{
    patch own;
    for (unsigned axis = DOWN; axis <= ACROSS; axis++) {
        own.at[axis] = has_neighbour(t, axis, false);
        own.length[axis] = t->cells.length[axis] - own.at[axis] - has_neighbour(t, axis, true);
    }
    return own;
}

static bool in_blocks(const pt_app_call *c)
{
    return strcmp(c->launcher->stage->variant->name, "halo-blocks") == 0;
}

static void run(const pt_app_call *c)
{
    const tile t = tile_of(c, in_blocks(c));
    const size_t *length = t.cells.length;
    if (t.is_idle)
        return;
    cl_mem grids[2];
    for (unsigned i = 0; i < 2; i++)
        grids[i] = pt_app_scratch(c, length[DOWN] * length[ACROSS], sizeof(double));
    copy(c, c->in[0], c->n, t.cells, grids[0], length[ACROSS], (size_t[]){0, 0});
    for (size_t step = 0; step < c->host->steps; step++) {
        if (step > 0)
            exchange_halos(c, &t, grids[step % 2]);
        pt_heat_step(c, grids[step % 2], grids[1 - step % 2], length[DOWN], length[ACROSS]);
    }
    const patch own = own_cells(&t);
    copy(c, grids[c->host->steps % 2], length[ACROSS], own, c->out[0], c->n,
         (size_t[]){t.cells.at[DOWN] + own.at[DOWN], t.cells.at[ACROSS] + own.at[ACROSS]});
}

/* Each cell has one owner, so or-ing the ranks' own cells joins them. */
static void collect(const pt_app_call *c)
{
    const tile t = tile_of(c, in_blocks(c));
    const patch own = own_cells(&t);

    const size_t cells = c->m * c->n;
    double *held = pt_app_memory(c->host, 2 * cells * sizeof *held);
    double *mine = memset(held + cells, 0, cells * sizeof *held);
    pt_app_read(c, c->out[0], 0, held, cells * sizeof *held);
    for (size_t row = 0; !t.is_idle && row < own.length[DOWN]; row++) {
        const size_t first =
            (t.cells.at[DOWN] + own.at[DOWN] + row) * c->n + t.cells.at[ACROSS] + own.at[ACROSS];
        memcpy(mine + first, held + first, own.length[ACROSS] * sizeof *held);
    }
    pt_mpi_allreduce(pt_ranks_of(c)->cluster, mine, held, cells, MPI_UINT64_T, MPI_BOR);
    pt_app_write(c, c->out[0], held, cells * sizeof *held);
}

/* For a rank with as many neighbours as any. */
static double predict(const pt_app_call *c)
{
    const tile t = tile_of(c, in_blocks(c));
    double ns = 0;
    for (unsigned axis = DOWN; axis <= ACROSS; axis++)
        ns += fmin((double)t.parts[axis] - 1, 2) *
              pt_message_ns(pt_ranks_of(c)->network, 8 * (double)t.cells.length[1 - axis]);
    return ns * (double)(c->host->steps - 1);
}

// clang-format off
#define HALO(name, its_rank, what) \
    {PT_METHOD("heat", name, PT_CLASS_PORTABLE, what), .params = pt_strip_params, .rank = (its_rank), \
     .suggest = pt_strip_suggest, .distributed = true, .text = {pt_heat_kernels, kernels}}, &pt_heat, run, collect, predict
// clang-format on

const pt_method pt_heat_halo_strips = {HALO("halo-strips", 0, "a strip of rows for each rank")};
const pt_method pt_heat_halo_blocks = {HALO("halo-blocks", 1, "a block for each rank")};
