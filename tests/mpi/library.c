/* libprimtune_mpi. Every rank holds the whole of a small array, gives its own part, and checks its
 * own part of the answer. Sends are synchronous, and long ones go in many pieces. */
#include "device/fixture.h"

#include "cluster.h"
#include "random.h"
#include "text.h"

enum { COUNT = 70001 };

static int rank, ranks;
static pt_cluster *cluster;
static cl_mem in, flags, values, out, values_out, kept;

/* Uneven, and every third part is empty. */
static size_t start_of(int which)
{
    const size_t before = (size_t)(which - (which + 1) / 3);
    const size_t all = (size_t)(ranks - (ranks + 1) / 3);
    return COUNT * before * before / (all * all);
}

#define FIRST start_of(rank)
#define MINE (start_of(rank + 1) - start_of(rank))

static pt_cluster *new_cluster(const char *collectives)
{
    pt_cluster *made = NULL;
    assert_int_equal(pt_mpi_create(MPI_COMM_WORLD, station.engine, station.queue,
                                   &(pt_mpi_options){collectives, true}, &made),
                     PT_OK);
    made->piece_bytes = 50000;
    return made;
}

static void works(pt_status status)
{
    if (status != PT_OK)
        fail_msg("%s", pt_mpi_message(cluster));
}

static void put(cl_mem buffer, const void *data, size_t bytes)
{
    assert_int_equal(
        clEnqueueWriteBuffer(station.queue, buffer, CL_TRUE, 0, bytes, data, 0, NULL, NULL),
        CL_SUCCESS);
}

static void expect(cl_mem buffer, const void *all, size_t first, size_t count, size_t size)
{
    static char got[COUNT * 8];
    if (count == 0)
        return;
    read_buffer(buffer, first * size, got, count * size);
    assert_int_equal(memcmp(got, (const char *)all + first * size, count * size), 0);
}

static int set_up(void **state)
{
    open_station(state);
    cl_mem *const all[] = {&in, &flags, &values, &out, &values_out, &kept};
    for (size_t i = 0; i < PT_LENGTH(all); i++)
        *all[i] = new_buffer(NULL, (size_t)8 * COUNT);
    cluster = new_cluster("allreduce/ring,prefix/hypercube");
    return 0;
}

/* ---- Collectives ---- */

static void each_collective_is_right_at_each_length_and_root(void **state)
{
    static const char *const sets[] = {
        "allreduce/ring,prefix/hypercube,broadcast/line,barrier/counter",
        "allreduce/tree,broadcast/mesh,barrier/tree",
        "allreduce/hypercube,broadcast/hypercube,barrier/butterfly"};
    static const size_t counts[] = {0, 1, 5, PT_FOLDED_BYTES / sizeof(int) + 3};
    static int mine[PT_FOLDED_BYTES / sizeof(int) + 3];
    static int got[PT_LENGTH(mine)];
    for (size_t i = 0; i < PT_LENGTH(mine); i++)
        mine[i] = (int)i + 1000 * rank;
    for (size_t step = 0; step < PT_LENGTH(sets) * PT_LENGTH(counts); step++) {
        pt_cluster *own = new_cluster(sets[step % PT_LENGTH(sets)]);
        const size_t count = counts[step / PT_LENGTH(sets)];
        const int root = (int)step % ranks;
        bool right = true;
        own->piece_bytes = 1 << 20;
        pt_mpi_allreduce(own, mine, got, count, MPI_INT, MPI_SUM);
        for (size_t i = 0; i < count; i++)
            right &= got[i] == ranks * (int)i + 500 * ranks * (ranks - 1);
        pt_mpi_prefix(own, mine, got, count, MPI_INT, MPI_SUM);
        for (size_t i = 0; i < count; i++)
            right &= got[i] == (rank + 1) * (int)i + 500 * rank * (rank + 1);
        pt_mpi_broadcast(own, memcpy(got, mine, sizeof got), count, MPI_INT, root);
        for (size_t i = 0; i < count; i++)
            right &= got[i] == (int)i + 1000 * root;
        pt_mpi_barrier(own);
        pt_mpi_destroy(own);
        assert_true(right);
    }
}

/* ---- Primitives ---- */

typedef struct affine {
    uint32_t a, b;
} affine;

static affine then(affine f, affine g)
{
    return (affine){f.a * g.a, f.b * g.a + g.b};
}

static const pt_operator composition = {
    "typedef struct { uint a, b; } element;\n"
    "element combine(element f, element g) { element h = {f.a * g.a, f.b * g.a + g.b}; return h; "
    "}\n"
    "element make(uint x, uint i) { element e = {x | 1, i}; return e; }",
    .size = sizeof(affine)};

static uint32_t keys[COUNT];
static const affine initial = {3, 5};

static affine mapped(size_t i)
{
    return (affine){keys[i] | 1, (uint32_t)i};
}

static void draw_keys(uint32_t modulus)
{
    for (size_t i = 0; i < COUNT; i++)
        keys[i] = (uint32_t)(pt_random_at(modulus, i) % modulus);
    put(in, keys, sizeof keys);
}

#define OWN                                                                                        \
    .count = MINE, .in = {in, FIRST}, .initial = &initial, .in_type = PT_U32, .map = "make(x, i)", \
    .own = &composition

static void operands_keep_their_order_and_indices_run_through_all_ranks(void **state)
{
    static affine expected[COUNT];
    affine sum = initial;
    draw_keys(UINT32_MAX);
    for (size_t i = 0; i < COUNT; i++)
        expected[i] = sum = then(sum, mapped(i));
    works(pt_mpi_reduce(cluster, &(pt_reduce_args){OWN, .out = {out, 0}}));
    expect(out, &sum, 0, 1, sizeof sum);
    works(pt_mpi_scan(cluster, &(pt_scan_args){OWN, .out = {out, FIRST}}));
    expect(out, expected, FIRST, MINE, sizeof sum);

    sum = initial;
    for (size_t i = COUNT; i-- > 0; sum = then(mapped(i), sum))
        expected[i] = sum;
    works(pt_mpi_scan(
        cluster, &(pt_scan_args){OWN, .out = {out, FIRST}, .exclusive = true, .reverse = true}));
    expect(out, expected, FIRST, MINE, sizeof sum);
}

static void a_segment_may_span_several_ranks(void **state)
{
    static affine expected[COUNT];
    static uint8_t heads[COUNT];
    draw_keys(UINT32_MAX);
    for (size_t length = 1; length < (size_t)40 * COUNT; length *= 13) {
        affine sum = initial;
        for (size_t i = 0; i < COUNT; i++) {
            heads[i] =
                pt_random_at(7, i) % length == 0 || (length == 169 && i == start_of(ranks - 1));
            expected[i] = sum = then(heads[i] ? initial : sum, mapped(i));
        }
        put(flags, heads, sizeof heads);
        works(pt_mpi_segscan(
            cluster, &(pt_segscan_args){OWN, .flags = {flags, FIRST}, .out = {out, FIRST}}));
        expect(out, expected, FIRST, MINE, sizeof sum);
    }
}

static void pack_says_where_each_part_belongs(void **state)
{
    size_t first = 0;
    size_t total = 0;
    works(pt_mpi_pack(
        cluster,
        &(pt_pack_args){PT_U32, MINE, {in, FIRST}, .out = {out, 0}, {kept, 0}, "i % 3 == 0"},
        &first, &total));
    assert_int_equal(first, pt_ceil_div(FIRST, 3));
    assert_int_equal(total, pt_ceil_div(COUNT, 3));
}

static uint32_t mask;

static int by_masked_key(const void *a, const void *b)
{
    const uint32_t i = *(const uint32_t *)a;
    const uint32_t j = *(const uint32_t *)b;
    return (keys[i] & mask) != (keys[j] & mask) ? ((keys[i] & mask) < (keys[j] & mask) ? -1 : 1)
                                                : (i > j) - (i < j);
}

static void sort_is_stable_and_evens_out_the_parts_whatever_the_keys(void **state)
{
    static const uint32_t moduli[] = {1, 3, UINT32_MAX, UINT32_MAX};
    static uint32_t order[COUNT];
    const size_t first = (size_t)COUNT * (size_t)rank / (size_t)ranks;
    const size_t count = (size_t)COUNT * (size_t)(rank + 1) / (size_t)ranks - first;
    for (size_t turn = 0; turn < PT_LENGTH(moduli); turn++) {
        draw_keys(moduli[turn]);
        for (uint32_t i = 0; i < COUNT; i++)
            order[i] = i;
        put(values, order, sizeof order);
        mask = turn == 3 ? 0xff0 : UINT32_MAX;
        qsort(order, COUNT, sizeof *order, by_masked_key);
        works(pt_mpi_sort(cluster,
                          &(pt_sort_args){PT_U32,
                                          MINE,
                                          {in, FIRST},
                                          {out, first},
                                          .value_type = PT_U32,
                                          {values, FIRST},
                                          {values_out, first},
                                          .begin_bit = turn == 3 ? 4 : 0,
                                          turn == 3 ? 12 : 0},
                          count));
        expect(values_out, order, first, count, sizeof *order);
    }
}

static void a_failure_on_one_rank_is_one_on_all_and_the_cluster_still_works(void **state)
{
    pt_scan_args args = {PT_U32, .count = rank == ranks - 1 ? 9 * COUNT : 1, {in, 0}, {out, 0}};
    char *blame = pt_format("rank %d: in needs", ranks - 1);
    assert_int_equal(pt_mpi_scan(cluster, &args), PT_INVALID);
    assert_non_null(strstr(pt_mpi_message(cluster), blame));
    assert_int_equal(pt_mpi_sort(cluster, &(pt_sort_args){PT_U32, 1, {in, 0}, .out = {out, 0}}, 2),
                     PT_INVALID);
    args.count = 1;
    works(pt_mpi_scan(cluster, &args));
    free(blame);
}

static void the_last_ranks_indices_are_past_2_to_the_31(void **state)
{
    const size_t count = ((size_t)1 << 31) / (size_t)ranks + 9;
    cl_mem ones = filled_buffer(&(uint8_t){1}, 1, count);
    works(pt_mpi_reduce(
        cluster,
        &(pt_reduce_args){PT_U64, PT_MAX, count, {ones, 0}, {out, 0}, .in_type = PT_U8, "i + x"}));
    expect(out, &(uint64_t){count * (size_t)ranks}, 0, 1, sizeof(uint64_t));
    clReleaseMemObject(ones);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    setenv("CMOCKA_TEST_ABORT", "1", true); /* or the others would wait for this rank */
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_collective_is_right_at_each_length_and_root),
        cmocka_unit_test(operands_keep_their_order_and_indices_run_through_all_ranks),
        cmocka_unit_test(a_segment_may_span_several_ranks),
        cmocka_unit_test(pack_says_where_each_part_belongs),
        cmocka_unit_test(sort_is_stable_and_evens_out_the_parts_whatever_the_keys),
        cmocka_unit_test(a_failure_on_one_rank_is_one_on_all_and_the_cluster_still_works),
        cmocka_unit_test(the_last_ranks_indices_are_past_2_to_the_31),
    };
    const int failures = cmocka_run_group_tests(tests, set_up, NULL);
    pt_mpi_destroy(cluster);
    MPI_Finalize();
    return failures;
}
