#include "cli.h"

#include "machine.h"
#include "units.h"

static void print_host(const pt_topology *t)
{
    printf("host: %s\n    %u package%s, %u NUMA node%s, %u core%s", t->model, t->packages,
           t->packages == 1 ? "" : "s", t->numa_nodes, t->numa_nodes == 1 ? "" : "s", t->cores,
           t->cores == 1 ? "" : "s");
    if (t->core_kinds > 1)
        printf(" of %u kinds", t->core_kinds);
    printf(", %u of %u threads usable, %s of memory\n", pt_topology_usable(t), t->threads,
           pt_byte_words(t->memory_bytes).text);
    if (t->last_cache_bytes)
        printf("    caches: %s L1 and %s L2 a thread, %s last level\n",
               pt_byte_words(t->l1_bytes).text, pt_byte_words(t->l2_bytes).text,
               pt_byte_words(t->last_cache_bytes).text);
    else
        puts("    caches: unknown");
}

static void print_device(const pt_worker *worker, const json_t *json)
{
    const pt_device *device = &worker->device;
    const pt_limits *limits = &device->limits;
    printf("\n%zu: %s (%s)\n    %s, driver %s\n", worker->device_number, device->name,
           pt_kind_names[limits->kind], device->platform, device->driver);
    printf("    %u of %u compute units usable, %s of memory, buffers up to %s\n", limits->cores,
           device->compute_units, pt_byte_words(limits->memory_bytes).text,
           pt_byte_words(limits->max_buffer_bytes).text);
    printf("    work-groups up to %zu, %s of local memory, %sdouble precision\n    sub-groups: %s",
           limits->max_group, pt_byte_words(limits->local_bytes).text,
           limits->has_fp64 ? "" : "no ",
           limits->native_lanes ? pt_backend_names[limits->backend] : "through local memory");
    const json_t *sizes = json_object_get(json, "subgroup_sizes");
    for (size_t i = 0; i < json_array_size(sizes); i++)
        printf("%s%d", i ? ", " : " of ", (int)json_integer_value(json_array_get(sizes, i)));
    putchar('\n');

    const json_t *pci = json_object_get(json, "pci");
    const char *threads = json_string_value(json_object_get(pci, "near_threads"));
    if (pci)
        printf("    at PCI %s%s", json_string_value(json_object_get(pci, "address")),
               threads ? "" : "\n");
    if (threads)
        printf(", near threads %s and NUMA node %s\n", threads,
               json_string_value(json_object_get(pci, "near_numa_nodes")));
    if (device->is_emulated)
        puts("    is emulated, so its times are not those of hardware");
    if (limits->lacks_int64)
        puts("    has no 64-bit integers");
    if (!device->has_compiler)
        printf("    %s\n", pt_image_steps);
    if (limits->caps_loops)
        puts("    cuts long loops short, so only variants with short ones run");
    if (worker->failed_probe)
        printf("    %s\n", worker->failed_probe);
}

static void describe(cli_state *cli, pt_worker *worker, void *devices)
{
    json_t *json = pt_device_to_json(&worker->device, &cli->topology);
    json_object_set_new(json, "number", json_integer((json_int_t)worker->device_number));
    json_array_append_new(devices, json);
    if (!cli->option[OPT_JSON])
        print_device(worker, json);
}

static int run(cli_state *cli)
{
    if (cli->operand_count > 0)
        return pt_fail(&cli->error, PT_INVALID, "unexpected '%s'; choose with --device",
                       cli->operands[0]);
    if (!cli_find_devices(cli))
        return EXIT_NO_DEVICE;
    if (!cli->option[OPT_JSON])
        print_host(&cli->topology);
    json_t *devices = json_array();
    json_t *all =
        json_pack("{s:o, s:o}", "host", pt_host_to_json(&cli->topology), "devices", devices);
    cli_for_each_device(cli, CLI_ONLY_DESCRIBES, describe, devices);
    if (cli->option[OPT_JSON] && json_dumpf(all, stdout, JSON_INDENT(1)) == 0)
        putchar('\n');
    const bool any = json_array_size(devices) > 0;
    json_decref(all);
    return any ? EXIT_FINE : EXIT_NO_DEVICE;
}

const cli_command devices_command = {
    .name = "devices",
    .operands = "",
    .summary = "Show the machine and its OpenCL devices",
    .details = "Each device is opened and probed. Its number is what --device takes.",
    .example = "--device gpu",
    .options = (const cli_option[]){OPT_DEVICE, OPT_JSON, OPT_NO_CACHE, OPT_END},
    .run = run,
};
