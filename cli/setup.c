/* From options to devices, workers and result files. */
#include "crew.h"

#include "file.h"
#include "machine.h"
#include "manifest.h"
#include "results.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char *find_cache_folder(void)
{
    const char *own = getenv("PRIMTUNE_CACHE_DIR");
    const char *shared = getenv("XDG_CACHE_HOME");
    const char *home = getenv("HOME");
    if (own && *own)
        return strdup(own);
    if (shared && *shared)
        return pt_format("%s/primtune", shared);
    return home && *home ? pt_format("%s/.cache/primtune", home) : NULL;
}

bool cli_find_devices(cli_state *cli)
{
    pt_device_list *list = &cli->devices;
    const char *selector = cli->option[OPT_DEVICE];
    if (!pt_discover(list, &cli->error))
        return false;
    if (list->count == 0)
        return pt_fail(&cli->error, PT_DEVICE_ERROR,
                       "%sthere is no OpenCL device; install your GPU's driver, or pocl-opencl-icd",
                       list->notes);
    bool any_on_pci = false;
    cli->selected = pt_or_abort(calloc(list->count, sizeof *cli->selected));
    for (size_t i = 0; i < list->count; i++) {
        any_on_pci |= list->devices[i].pci.known;
        if (!selector || pt_device_matches(list, i, selector))
            cli->selected[cli->selected_count++] = i;
    }
    if ((!selector || cli->selected_count == 0) && cli_rank(cli) == 0)
        fputs(list->notes, stderr);
    if (cli->selected_count == 0) {
        char *choices = pt_or_abort(pt_device_choices(list));
        pt_fail(&cli->error, PT_INVALID, "no device matches '%s'; the choices are:%s", selector,
                choices);
        free(choices);
        return false;
    }
    cli->cache_folder = cli->option[OPT_NO_CACHE] ? NULL : find_cache_folder();
    return pt_topology_load(&cli->topology, any_on_pci, &cli->error) &&
           (!cli->crew || cli->crew->place(cli));
}

bool cli_one_device(cli_state *cli)
{
    if (cli->selected_count == 1)
        return true;
    char *choices = pt_or_abort(pt_device_choices(&cli->devices));
    pt_fail(&cli->error, PT_INVALID, "there are several devices; choose one with --device:%s",
            choices);
    free(choices);
    return false;
}

bool cli_empty_caches(cli_state *cli)
{
    static const char *const variables[] = {"POCL_CACHE_DIR", "CUDA_CACHE_PATH",
                                            "MESA_SHADER_CACHE_DIR", "NEO_CACHE_DIR",
                                            "AMD_COMGR_CACHE_DIR"};
    if (cli->option[OPT_REUSE_BUILDS])
        return true;
    if (!(cli->empty_caches = pt_make_temporary_folder(&cli->error)))
        return false;
    for (size_t i = 0; i < PT_LENGTH(variables); i++)
        setenv(variables[i], cli->empty_caches, true);
    free(cli->cache_folder);
    cli->cache_folder = cli->option[OPT_NO_CACHE] ? NULL : pt_or_abort(strdup(cli->empty_caches));
    return true;
}

bool cli_check_output(cli_state *cli, const char *path)
{
    if (!path || cli_rank(cli) > 0)
        return true;
    static const cli_option inputs[] = {FILE_OPTIONS, OPT_OPERATOR,     OPT_PROFILE,
                                        OPT_REPLAY,   OPT_CONFIGS_FROM, OPT_IMAGE};
    char *manifest = cli->option[OPT_IMAGE] ? pt_manifest_path(cli->option[OPT_IMAGE]) : NULL;
    bool is_read = pt_is_same_file(path, manifest);
    free(manifest);
    for (const cli_option *o = inputs; o < inputs + PT_LENGTH(inputs); o++) {
        is_read |= pt_is_same_file(path, cli->option[*o]);
        for (size_t i = 1; i < json_array_size(cli->all[*o]); i++)
            is_read |= pt_is_same_file(path, json_string_value(json_array_get(cli->all[*o], i)));
    }
    for (int i = 0; i < cli->operand_count; i++)
        is_read |= access(path, F_OK) == 0 && pt_is_same_file(path, cli->operands[i]);
    if (is_read)
        return pt_fail(&cli->error, PT_INVALID, "%s is an input, and would be overwritten", path);
    return pt_can_write(path, &cli->error);
}

static void note_interruption(int signal)
{
    pt_interrupted = signal;
}

bool cli_timeout(cli_state *cli, double *seconds)
{
    *seconds = 60;
    return cli_seconds(cli, OPT_TIMEOUT, seconds);
}

bool cli_for_each_device(cli_state *cli, cli_use use, device_work *work, void *context)
{
    double timeout_s = 0;
    if (!cli_timeout(cli, &timeout_s))
        return false;
    const struct sigaction once = {.sa_handler = note_interruption, .sa_flags = (int)SA_RESETHAND};
    sigaction(SIGINT, &once, NULL);
    sigaction(SIGTERM, &once, NULL);
    bool all_usable = true;
    for (size_t i = 0; i < cli->selected_count && !pt_interrupted && cli->error.status == PT_OK;
         i++) {
        pt_worker worker = {cli->selected[i], use == CLI_BUILDS_AFRESH ? NULL : cli->cache_folder,
                            cli->option[OPT_IMAGE], use == CLI_ONLY_DESCRIBES,
                            .timeout_s = timeout_s};
        const bool started = pt_worker_start(&worker, &cli->error);
        if (started && cli->crew)
            cli->crew->work(cli, &worker, work, context);
        else if (started)
            work(cli, &worker, context);
        pt_worker_release(&worker);
        if (!cli->crew && cli_status_of(&cli->error) == EXIT_NO_DEVICE) {
            fprintf(stderr, "primtune: %s\n", pt_error_text(&cli->error));
            pt_error_clear(&cli->error);
            all_usable = false;
        }
    }
    return all_usable && !pt_interrupted && cli->error.status == PT_OK;
}

void cli_announce_device(const pt_worker *worker)
{
    const pt_device *device = &worker->device;
    printf("device %zu: %s%s (%s, %s)\n", worker->device_number, device->name,
           device->is_emulated ? " [emulated]" : "", device->platform, device->driver);
    fflush(stdout);
    if (worker->failed_probe)
        fprintf(stderr, "primtune: %s\n", worker->failed_probe);
}

json_int_t cli_record_device(const cli_state *cli, const pt_worker *worker, json_t *document)
{
    json_t *devices = json_object_get(document, "devices");
    json_t *json = pt_device_to_json(&worker->device, &cli->topology);
    cli_announce_device(worker);
    if (worker->failed_probe)
        json_object_set_new(json, "failed_probe", json_string(worker->failed_probe));
    json_array_append_new(devices, json);
    return (json_int_t)json_array_size(devices) - 1;
}

void cli_record_command(const cli_state *cli, json_t *document)
{
    json_object_set(document, "command", cli->words);
    if (cli->option[OPT_LABEL])
        json_object_set_new(document, "label", pt_json_text(cli->option[OPT_LABEL]));
}

void cli_record_result(cli_state *cli, json_t *document, json_t *result)
{
    json_array_append_new(json_object_get(document, "results"), result);
    if (cli->crew)
        cli->crew->publish(cli, result);
}

int cli_conclude(cli_state *cli, json_t *document, bool completed)
{
    if (cli->is_helper)
        return EXIT_FINE;
    const json_t *results = json_object_get(document, "results");
    const char *path = cli->option[OPT_OUTPUT];
    size_t passed = 0;
    size_t refused = 0;
    for (size_t i = 0; i < json_array_size(results); i++) {
        passed += pt_verdict_of(json_array_get(results, i)) == PT_PASSED;
        refused += pt_verdict_of(json_array_get(results, i)) == PT_WAS_REFUSED;
    }
    if (!completed)
        json_object_set_new(document, "incomplete", json_true());
    fflush(stdout);
    if (cli->crew)
        cli->crew->conclude(document);
    else if (path && json_array_size(results) && pt_write_document(path, document, &cli->error))
        fprintf(stderr, "results%s are in %s\n", completed ? "" : " so far", path);
    if (passed + refused < json_array_size(results))
        return EXIT_FAULTY_RESULT;
    if (!completed)
        return EXIT_NO_DEVICE;
    if (passed == 0)
        pt_fail(&cli->error, PT_REFUSED, "nothing could run: %s",
                refused ? pt_reason_of(json_array_get(results, 0)) : "no variant suits the device");
    return EXIT_FINE;
}

void cli_release(cli_state *cli)
{
    for (cli_option which = 0; which < OPTIONS; which++)
        free(cli->option[which]);
    for (cli_option which = 0; which < OPTIONS; which++)
        json_decref(cli->all[which]);
    json_decref(cli->words);
    free(cli->selected);
    free(cli->cache_folder);
    pt_remove_folder(cli->empty_caches);
    free(cli->empty_caches);
    pt_device_list_release(&cli->devices);
    pt_topology_release(&cli->topology);
    pt_error_clear(&cli->error);
}
