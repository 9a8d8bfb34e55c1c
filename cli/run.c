/* Runs one primitive on the user's files, through the public library. */
#include "cli.h"

#include "element.h"
#include "file.h"
#include "station.h"
#include "text.h"

#include <stdlib.h>
#include <string.h>

/* The kernels read and write these on the device. Scan and sort have no separate output. */
typedef struct running {
    pt_case c;
    uint64_t initial; /* an element, in its first bytes */
    pt_station station;
    pt_buffer buffer[PT_ARRAYS];
    void *mapped[PT_ARRAYS];
} running;

static bool check_request(cli_state *cli, running *r, const pt_suite *suite)
{
    char *const *given = cli->option;
    pt_error *error = &cli->error;
    if (suite->count != 1)
        return pt_fail(error, PT_INVALID, "run takes one primitive, one type and one operator");
    r->c = suite->items[0].c;
    const pt_problem *problem = &r->c.problem;
    const pt_primitive_info *primitive = &pt_primitives[problem->primitive];
    if (primitive->has_flags && !given[OPT_FLAGS])
        return pt_fail(error, PT_INVALID, "%s needs --flags", primitive->name);
    if (problem->primitive != PT_REDUCE && !given[OPT_OUTPUT])
        return pt_fail(error, PT_INVALID, "%s needs -o, for its output", primitive->name);
    if (!given[OPT_VALUES] != !given[OPT_VALUES_OUTPUT] ||
        (given[OPT_VALUE_TYPE] && !given[OPT_VALUES]))
        return pt_fail(error, PT_INVALID, "--values and --values-output go together");
    if (given[OPT_VALUES_OUTPUT] && pt_is_same_file(given[OPT_VALUES_OUTPUT], given[OPT_OUTPUT]))
        return pt_fail(error, PT_INVALID, "-o and --values-output are the same file");
    if (!given[OPT_INITIAL] && r->c.seeded &&
        (problem->exclusive || problem->primitive == PT_REDUCE))
        return pt_fail(error, PT_INVALID, "'%s' has no identity, so this needs --initial",
                       pt_ops[problem->op].name);
    uint64_t bits = 0;
    if (given[OPT_INITIAL] && !pt_parse_element(problem->type, given[OPT_INITIAL], &bits, error))
        return pt_blame(error, "--initial");
    pt_store_bits(&r->initial, pt_element_size(problem), 0, bits);
    return cli_check_output(cli, given[OPT_OUTPUT]) &&
           cli_check_output(cli, given[OPT_VALUES_OUTPUT]);
}

static bool open_device(cli_state *cli, running *r, const pt_item *item)
{
    if (!cli_find_devices(cli))
        return false;
    if (cli->selected_count > 1) {
        char *choices = pt_or_abort(pt_device_choices(&cli->devices));
        pt_fail(&cli->error, PT_INVALID, "there are several devices; choose one with --device:%s",
                choices);
        free(choices);
        return false;
    }
    const pt_device *device = &cli->devices.devices[cli->selected[0]];
    const pt_variant *named = NULL;
    for (const pt_variant *const *variant = pt_variants; cli->option[OPT_VARIANT] && *variant;
         variant++) {
        if (pt_item_admits(item, *variant) && named)
            return pt_fail(&cli->error, PT_INVALID,
                           "--variant matches both %s and %s; run takes one", named->name,
                           (*variant)->name);
        named = pt_item_admits(item, *variant) ? *variant : named;
    }
    char *config =
        named ? pt_format("%s/%s", pt_primitives[named->primitive].name, named->name) : NULL;
    const pt_options options = {cli_profile_path(cli), config ? config : cli->option[OPT_CONFIG],
                                cli->cache_folder, .may_block = true};
    const bool ok = pt_case_fits(&r->c, 1, device, &cli->topology, &cli->error) &&
                    pt_station_open(&r->station, device->id, &cli->topology, &options, &cli->error);
    free(config);
    return ok;
}

/* A file is read straight into a mapped buffer, and written straight from one. */
static void *map(running *r, unsigned which, size_t bytes, cl_map_flags how, pt_error *error)
{
    cl_int code = CL_SUCCESS;
    if (error->status == PT_OK && r->buffer[which].buffer)
        r->mapped[which] = clEnqueueMapBuffer(r->station.queue, r->buffer[which].buffer, CL_TRUE,
                                              how, 0, pt_max(bytes, 1), 0, NULL, NULL, &code);
    pt_cl_ok(error, code, "clEnqueueMapBuffer");
    return r->mapped[which];
}

static bool unmap_all(running *r, pt_error *error)
{
    for (unsigned i = 0; i < PT_ARRAYS; i++) {
        if (r->mapped[i])
            pt_cl_ok(error,
                     clEnqueueUnmapMemObject(r->station.queue, r->buffer[i].buffer, r->mapped[i], 0,
                                             NULL, NULL),
                     "clEnqueueUnmapMemObject");
        r->mapped[i] = NULL;
    }
    return pt_cl_ok(error, clFinish(r->station.queue), "clFinish") && error->status == PT_OK;
}

static bool load(running *r, pt_error *error)
{
    const pt_problem *problem = &r->c.problem;
    const size_t count = pt_max(r->c.size, 1);
    const size_t size = pt_element_size(problem);
    const size_t bytes[PT_ARRAYS] = {
        [PT_IN] = count * size,
        [PT_FLAGS] = r->c.files.flags ? count : 0,
        [PT_VALUES_IN] = count * pt_types[problem->value_type].size,
        [PT_OUT] = problem->in_place                 ? 0
                   : problem->primitive == PT_REDUCE ? size
                                                     : count * size,
        [PT_KEPT] = problem->primitive == PT_PACK ? sizeof(cl_ulong) : 0,
    };
    for (unsigned i = 0; i < PT_ARRAYS && error->status == PT_OK; i++) {
        cl_int code = CL_SUCCESS;
        if (bytes[i])
            r->buffer[i].buffer =
                clCreateBuffer(r->station.context, CL_MEM_READ_WRITE, bytes[i], NULL, &code);
        if (pt_cl_ok(error, code, "clCreateBuffer") && i < PT_OUT)
            map(r, i, bytes[i], CL_MAP_WRITE_INVALIDATE_REGION, error);
    }
    if (error->status == PT_OK)
        pt_case_read_files(&r->c, r->mapped[PT_IN], r->mapped[PT_FLAGS], r->mapped[PT_VALUES_IN],
                           error);
    return unmap_all(r, error);
}

static bool compute(const running *r, const void *initial, pt_error *error)
{
    const pt_problem *p = &r->c.problem;
    const size_t count = r->c.size;
    const pt_buffer in = r->buffer[PT_IN];
    const pt_buffer out = r->buffer[PT_OUT];
    const pt_buffer flags = r->buffer[PT_FLAGS];
    const pt_buffer values = r->buffer[PT_VALUES_IN];
    pt_engine *pt = r->station.engine;
    cl_command_queue queue = r->station.queue;
    pt_status status = PT_OK;
    if (p->primitive == PT_REDUCE)
        status =
            pt_reduce(pt, queue, &(pt_reduce_args){p->type, p->op, count, in, out, initial}, NULL);
    else if (p->primitive == PT_SCAN)
        status =
            pt_scan(pt, queue,
                    &(pt_scan_args){p->type, p->op, count, in, out, p->exclusive, initial}, NULL);
    else if (p->primitive == PT_SEGSCAN)
        status = pt_segscan(
            pt, queue,
            &(pt_segscan_args){p->type, p->op, count, in, flags, out, p->exclusive, initial}, NULL);
    else if (p->primitive == PT_PACK)
        status = pt_pack(pt, queue,
                         &(pt_pack_args){p->type, count, in, flags, out, r->buffer[PT_KEPT]}, NULL);
    else
        status = pt_sort(
            pt, queue,
            &(pt_sort_args){p->type, count, in, in, p->descending, p->value_type, values, values},
            NULL);
    return status == PT_OK || pt_fail(error, status, "%s", pt_message(pt));
}

static void save(cli_state *cli, running *r)
{
    pt_error *error = &cli->error;
    const pt_problem *problem = &r->c.problem;
    const size_t size = pt_element_size(problem);
    const cl_ulong *kept = map(r, PT_KEPT, sizeof *kept, CL_MAP_READ, error);
    const size_t count = kept ? *kept : problem->primitive == PT_REDUCE ? 1 : r->c.size;
    const void *out = map(r, problem->in_place ? PT_IN : PT_OUT, count * size, CL_MAP_READ, error);
    const void *values =
        map(r, PT_VALUES_IN, count * pt_types[problem->value_type].size, CL_MAP_READ, error);
    if (error->status == PT_OK && cli->option[OPT_OUTPUT])
        pt_array_write(cli->option[OPT_OUTPUT], problem->type, out, count, error);
    if (error->status == PT_OK && values)
        pt_array_write(cli->option[OPT_VALUES_OUTPUT], problem->value_type, values, count, error);
    if (error->status == PT_OK && problem->primitive == PT_REDUCE)
        puts(pt_element_words(problem->type, pt_load_bits(out, size, 0)).text);
    if (error->status == PT_OK && kept)
        fprintf(stderr, "kept %zu of %zu\n", count, r->c.size);
    unmap_all(r, error);
}

static int run(cli_state *cli)
{
    if (!cli->option[OPT_INPUT])
        return pt_fail(&cli->error, PT_INVALID, "run needs --input");
    pt_suite suite;
    running r = {0};
    if (cli_suite(cli, NULL, 0, &suite) && check_request(cli, &r, &suite) &&
        open_device(cli, &r, &suite.items[0]) && load(&r, &cli->error) &&
        compute(&r, cli->option[OPT_INITIAL] ? &r.initial : NULL, &cli->error))
        save(cli, &r);
    for (unsigned i = 0; i < PT_ARRAYS; i++)
        if (r.buffer[i].buffer)
            clReleaseMemObject(r.buffer[i].buffer);
    pt_station_close(&r.station);
    pt_suite_release(&suite);
    return EXIT_FINE;
}

const cli_command run_command = {
    .name = "run",
    .operands = "PRIMITIVE",
    .summary = "Run one primitive on your own data",
    .details = "The primitives are reduce, scan, segscan, pack and sort. An array of any shape is "
               "read flat,\n"
               "in C order. An output is .npy if its name ends so, and raw otherwise. Reduce "
               "prints its result.",
    .example = "scan --input x.npy --op max -o y.npy",
    .options = (const cli_option[]){OPT_INPUT, OPT_FLAGS, OPT_VALUES, OPT_OUTPUT, OPT_VALUES_OUTPUT,
                                    OPT_TYPE, OPT_VALUE_TYPE, OPT_OP, OPT_INITIAL, OPT_EXCLUSIVE,
                                    OPT_DESCENDING, OPT_DEVICE, OPT_VARIANT, OPT_CONFIG,
                                    OPT_PROFILE, OPT_NO_CACHE, OPT_END},
    .run = run,
};
