/* primtune-mpi: the same commands, run by every rank. docs/cluster.md says who does what. */
#include "job.h"

#include "desk.h"
#include "machine.h"
#include "post.h"
#include "ranks.h"
#include "seating.h"
#include "turns.h"
#include "watchdog.h"

#include <stdlib.h>
#include <string.h>

static unsigned node;  /* the lowest rank on this machine */
static json_t *role;   /* {"leader": rank, "helpers": [rank, ...]} */
static pt_desk desk;   /* for distributed trials */
static pt_ranks ranks; /* the same */

static bool begin(cli_state *cli, const cli_command *command)
{
    job.command = command;
    job.is_shared =
        !cli->option[OPT_HELP] && !cli->option[OPT_REPLAY] &&
        (command == &run_command ? cli->option[OPT_DISTRIBUTED] != NULL
                                 : command == &devices_command || command == &check_command ||
                                       command == &bench_command || command == &tune_command);
    pt_job_begin(cli);
    return job.is_shared || job.rank == 0;
}

static bool place(cli_state *cli)
{
    if (!job.is_shared)
        return true;
    json_t *seat = pt_job_ask(pt_describe_rank(cli, node), pt_place_ranks);
    if (!seat)
        return false;
    cli->selected[0] = (size_t)pt_number_of(seat, "device");
    cli->selected_count = 1;
    cli->topology.housemates = pt_ranks_on_machine() - 1;
    if (job.command != &check_command)
        pt_turns_join((unsigned)pt_number_of(seat, "turns"));
    if (!cli->option[OPT_JSON] && !cli->is_distributed && job.command != &tune_command)
        printf("%srank %u on %s\n", job.rank ? "\n" : "", job.rank, job.node);
    json_decref(seat);
    return true;
}

/* ---- Roles ---- */

/* In a distributed run all help rank 0, and in a tuning each helps the first of its twins. */
static json_t *cast(const json_t *hellos)
{
    json_t *roles = json_array();
    json_t *leaders = json_object();
    if (job.command == &check_command || job.command == &bench_command) {
        job.document = pt_new_results(&job.cli->topology);
        cli_record_command(job.cli, job.document);
    }
    for (size_t rank = 0; rank < job.ranks; rank++) {
        const json_t *hello = json_array_get(hellos, rank);
        const char *model = job.cli->is_distributed ? "" : pt_text_of(hello, "model");
        if (!json_object_get(leaders, model) ||
            (!job.cli->is_distributed && job.command != &tune_command))
            json_object_set_new(leaders, model, json_integer((json_int_t)rank));
        const size_t leader = (size_t)pt_number_of(leaders, model);
        json_array_append_new(roles,
                              json_pack("{s:I, s:[]}", "leader", (json_int_t)leader, "helpers"));
        if (leader != rank)
            json_array_append_new(json_object_get(json_array_get(roles, leader), "helpers"),
                                  json_integer((json_int_t)rank));
        json_array_append(json_object_get(job.document, "devices"),
                          json_object_get(hello, "device"));
    }
    json_decref(leaders);
    return roles;
}

static json_t *hello_of(const cli_state *cli, const pt_device *device)
{
    json_t *model = json_pack("[o, s]", pt_model_to_json(device), device->driver);
    char *text = pt_or_abort(json_dumps(model, JSON_COMPACT));
    json_t *json = pt_device_to_json(device, &cli->topology);
    json_object_update_new(json, json_pack("{s:i, s:o, s:o}", "rank", (int)job.rank, "node",
                                           pt_json_text(job.node), "host",
                                           pt_host_to_json(&cli->topology)));
    json_t *hello = json_pack("{s:s, s:o}", "model", text, "device", json);
    json_decref(model);
    free(text);
    return hello;
}

static size_t helper_count(void)
{
    return json_array_size(json_object_get(role, "helpers"));
}

static unsigned helper(size_t index)
{
    return (unsigned)json_integer_value(json_array_get(json_object_get(role, "helpers"), index));
}

/* ---- Trials ---- */

static json_t *trial_in_turn(pt_worker *worker, const pt_case *c, json_t *subjects, json_t *timing,
                             pt_error *error)
{
    pt_begin_turn();
    json_t *reply =
        job.is_stopped ? NULL
                       : pt_own_trial(worker, c, json_incref(subjects), json_incref(timing), error);
    pt_end_turn();
    json_decref(subjects);
    json_decref(timing);
    return reply;
}

static json_t *request_of(const pt_case *c, json_t *subjects, json_t *timing)
{
    return json_pack("{s:o, s:O, s:O*}", "case", pt_case_to_json(c), "subjects", subjects, "timing",
                     timing);
}

static json_t *take_part(const pt_worker *worker, const json_t *request)
{
    pt_pulse pulse = {.subject = -1};
    pt_watchdog_watch(worker->timeout_s, &pulse,
                      (size_t)pt_number_of(json_object_get(request, "case"), "size"));
    json_t *reply = pt_desk_trial(&desk, request, &pulse);
    pt_watchdog_rest();
    return reply;
}

static json_t *trial_in_all(pt_worker *worker, const pt_case *c, json_t *subjects, json_t *timing,
                            pt_error *error)
{
    json_t *request = request_of(c, subjects, timing);
    const bool goes_on = pt_job_attend() && !pt_interrupted;
    for (size_t i = 0; goes_on && i < helper_count(); i++)
        pt_post(helper(i), "order", json_copy(request));
    json_t *reply = goes_on ? take_part(worker, request) : NULL;
    json_decref(request);
    json_decref(subjects);
    json_decref(timing);
    if (reply && pt_reply_ok(reply, error))
        return reply;
    json_decref(reply);
    return NULL;
}

static json_t *share(pt_worker *worker, const pt_case *c, json_t *trials, pt_error *error)
{
    json_t *replies = json_array();
    for (size_t i = 0; i < json_array_size(trials); i++) {
        const json_t *trial = json_array_get(trials, i);
        json_t *order = request_of(c, json_array_get(trial, 0), json_array_get(trial, 1));
        json_object_set_new(order, "place", json_integer((json_int_t)i));
        json_array_append(replies, json_null());
        if (i > 0)
            pt_post(helper(i - 1), "order", order);
        else
            json_decref(order);
    }
    const json_t *first = json_array_get(trials, 0);
    json_t *reply = trial_in_turn(worker, c, json_incref(json_array_get(first, 0)),
                                  json_incref(json_array_get(first, 1)), error);
    json_array_set_new(replies, 0, reply ? reply : json_null());
    for (size_t i = 1; i < json_array_size(trials) && (reply = pt_job_await("reply")); i++)
        json_array_set_new(replies, (size_t)pt_number_of(reply, "place"), reply);
    json_decref(trials);
    return replies;
}

/* An order without a case ends the service. */
static void serve(cli_state *cli, pt_worker *worker)
{
    size_t served = 0;
    json_t *order = NULL;
    for (; cli->error.status == PT_OK && (order = pt_job_await("order")) &&
           json_object_get(order, "case");
         json_decref(order), order = NULL) {
        pt_case c;
        if (cli->is_distributed) {
            json_decref(take_part(worker, order));
        } else if (pt_case_from_json(&c, json_object_get(order, "case"), &cli->error)) {
            json_t *reply =
                trial_in_turn(worker, &c, json_incref(json_object_get(order, "subjects")),
                              json_incref(json_object_get(order, "timing")), &cli->error);
            served += reply != NULL;
            reply = reply ? reply : json_object();
            json_object_set(reply, "place", json_object_get(order, "place"));
            pt_post((unsigned)pt_number_of(role, "leader"), "reply", reply);
        }
    }
    json_decref(order);
    if (served > 0)
        printf("rank %u on %s measured %zu of rank %.0f's candidates\n", job.rank, job.node, served,
               pt_number_of(role, "leader"));
}

/* Once all have their roles, none can have failed, so they may go on to wait for each other. */
static bool join_ranks(cli_state *cli, pt_station *station)
{
    if (!pt_ranks_open(&ranks, station, cli->option[OPT_PROFILE], &cli->error))
        return false;
    if (job.command != &bench_command)
        return true;
    unsigned nodes = node == job.rank;
    MPI_Allreduce(MPI_IN_PLACE, &nodes, 1, MPI_UNSIGNED, MPI_SUM, ranks.cluster->comm);
    json_t *network = pt_measure_network(&ranks);
    json_object_set_new(network, "nodes", json_integer(nodes));
    json_object_set_new(job.document, "network", network);
    return true;
}

static void work(cli_state *cli, pt_worker *worker, device_work *own_work, void *context)
{
    if (!job.is_shared) {
        own_work(cli, worker, context);
        return;
    }
    const pt_options options = {"", .cache_folder = worker->cache_folder, .image = worker->image};
    desk.rank = job.rank;
    if ((!cli->is_distributed ||
         pt_desk_open(&desk, &cli->devices.devices[cli->selected[0]], &options, &cli->error)) &&
        (role = pt_job_ask(hello_of(cli, &worker->device), cast)) &&
        (!cli->is_distributed || join_ranks(cli, &desk.station))) {
        const pt_detour detour = {cli->is_distributed ? trial_in_all : trial_in_turn,
                                  cli->is_distributed ? 0 : helper_count(), share,
                                  pt_job_keep_entry};
        worker->detour = &detour;
        cli->is_helper = pt_number_of(role, "leader") != job.rank;
        if (cli->is_helper)
            serve(cli, worker);
        else
            own_work(cli, worker, context);
        worker->detour = NULL;
    }
    for (size_t i = 0; i < helper_count(); i++)
        pt_post(helper(i), "order", NULL);
    pt_ranks_close(&ranks);
    pt_desk_close(&desk);
}

static bool join(cli_state *cli, pt_station *station)
{
    if (!job.is_shared)
        return pt_fail(&cli->error, PT_INVALID,
                       "this runs across the ranks, so it needs --distributed");
    return (role = pt_job_ask(hello_of(cli, &station->engine->device), cast)) &&
           join_ranks(cli, station);
}

static void watch(double timeout_s, size_t size)
{
    pt_watchdog_watch(timeout_s, NULL, size);
}

int main(int argc, char **argv)
{
    if (argc > 1 && strcmp(argv[1], PT_WORKER_COMMAND) == 0)
        return cli_main(argc, argv, NULL);
    int level = 0;
    int rank = 0;
    int count = 0;
    int length = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &level);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &count);
    MPI_Get_processor_name(job.node, &length);
    job.rank = (unsigned)rank;
    job.ranks = (unsigned)count;
    node = pt_turns_open();
    const cli_crew crew = {
        job.rank, job.ranks,        begin,          place,           work,         join,
        watch,    pt_watchdog_rest, pt_job_publish, pt_job_conclude, pt_job_finish};
    const int status = cli_main(argc, argv, &crew);
    pt_ranks_close(&ranks);
    pt_turns_close();
    MPI_Finalize();
    return status;
}
