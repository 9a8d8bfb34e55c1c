#include "job.h"

#include "clock.h"
#include "fleet.h"
#include "network.h"
#include "post.h"
#include "store.h"
#include "units.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

pt_mpi_job job;

static FILE *kept_output;
static json_t *concluded; /* this rank's device, with what the run added to it */

/* Rank 0's. */
static json_t *failure;
static size_t saved_results;
static double next_save_ns;

void pt_job_begin(cli_state *cli)
{
    job.cli = cli;
    if (job.rank > 0 && (kept_output = tmpfile()))
        dup2(fileno(kept_output), STDOUT_FILENO);
}

static json_t *take_output(void)
{
    pt_text text = {0};
    char block[4096];
    fflush(stdout);
    if (kept_output && fseek(kept_output, 0, SEEK_SET) == 0)
        for (size_t got = 0; (got = fread(block, 1, sizeof block, kept_output)) > 0;)
            pt_append(&text, block, got);
    json_t *json = pt_json_text(text.data ? text.data : "");
    free(text.data);
    return json;
}

/* ---- Stopping ---- */

/* The commands' loops all end on an interruption. */
static void stop(void)
{
    job.is_stopped = true;
    pt_interrupted = pt_interrupted ? pt_interrupted : SIGTERM;
}

static void fail(int status, const char *message)
{
    if (!job.is_stopped)
        pt_post(0, "failure",
                json_pack("{s:i, s:o, s:o}", "status", status, "node", pt_json_text(job.node),
                          "message", pt_json_text(message)));
}

/* ---- Rank 0's files ---- */

/* Saving is spaced out if it is slow. */
static void save(bool is_final, bool completed)
{
    const char *path = job.cli->option[OPT_OUTPUT];
    const size_t count = json_array_size(json_object_get(job.document, "results"));
    const double start = pt_now_ns();
    if (!path || count == 0 || (!is_final && (count == saved_results || start < next_save_ns)))
        return;
    pt_error error = {0};
    json_object_set_new(job.document, "incomplete", json_true());
    if (completed)
        json_object_del(job.document, "incomplete");
    if (!pt_write_document(path, job.document, &error))
        fail(EXIT_BAD_USE, pt_error_text(&error));
    else if (is_final)
        fprintf(stderr, "results%s are in %s\n", completed ? "" : " so far", path);
    pt_error_clear(&error);
    saved_results = count;
    next_save_ns = start + 20 * (pt_now_ns() - start - 5e7);
}

static void keep_entry(json_t *entry)
{
    pt_error error = {0};
    if (!pt_profile_merge(cli_profile_path(job.cli), entry, &error))
        fail(EXIT_BAD_USE, pt_error_text(&error));
    pt_error_clear(&error);
}

bool pt_job_attend(void)
{
    json_t *message = NULL;
    for (; (message = pt_take_post("result")); json_decref(message)) {
        json_object_set(json_object_get(message, "result"), "device",
                        json_object_get(message, "from"));
        json_array_append(json_object_get(job.document, "results"),
                          json_object_get(message, "result"));
    }
    for (; (message = pt_take_post("entry")); json_decref(message))
        keep_entry(json_incref(json_object_get(message, "entry")));
    if (job.document)
        save(false, false);
    if (job.rank == 0 && !failure && (failure = pt_take_post("failure"))) {
        stop();
        for (unsigned rank = 1; rank < job.ranks; rank++)
            pt_post(rank, "stop", NULL);
    }
    if ((message = pt_take_post("stop")))
        stop();
    json_decref(message);
    return !job.is_stopped;
}

json_t *pt_job_await(const char *kind)
{
    json_t *message = NULL;
    for (unsigned naps = 0; pt_job_attend() && !(message = pt_take_post(kind));)
        pt_nap(&naps);
    return message;
}

static size_t sender_of(const json_t *message)
{
    return (size_t)json_integer_value(json_object_get(message, "from"));
}

static json_t *list_of_nulls(void)
{
    json_t *list = json_array();
    for (unsigned rank = 0; rank < job.ranks; rank++)
        json_array_append(list, json_null());
    return list;
}

json_t *pt_job_ask(json_t *question, json_t *(*answer)(const json_t *questions))
{
    pt_post(0, "question", question);
    json_t *questions = list_of_nulls();
    for (unsigned count = 0;
         job.rank == 0 && count < job.ranks && (question = pt_job_await("question")); count++)
        json_array_set_new(questions, sender_of(question), question);
    json_t *answers = job.rank == 0 && !job.is_stopped ? answer(questions) : NULL;
    for (unsigned rank = 0; rank < json_array_size(answers); rank++)
        pt_post(rank, "answer", json_deep_copy(json_array_get(answers, rank)));
    json_decref(answers);
    json_decref(questions);
    return pt_job_await("answer");
}

/* ---- What the ranks find ---- */

void pt_job_publish(cli_state *cli, const json_t *result)
{
    pt_post(0, "result", json_pack("{s:O}", "result", result));
    if (pt_verdict_of(result) > PT_WAS_REFUSED) {
        char *name = pt_result_name(result, PT_NAME_CASE);
        char *message = pt_or_abort(pt_format("%s: %s, %s: %s", pt_text_of(result, "status"), name,
                                              pt_text_of(result, "config"), pt_reason_of(result)));
        fail(EXIT_FAULTY_RESULT, message);
        free(message);
        free(name);
    }
    if (job.rank > 0)
        pt_job_attend();
}

void pt_job_keep_entry(const json_t *entry)
{
    if (job.rank > 0)
        pt_post(0, "entry", json_pack("{s:O}", "entry", entry));
}

void pt_job_conclude(const json_t *document)
{
    concluded = json_incref(json_array_get(json_object_get(document, "devices"), 0));
}

/* ---- The end ---- */

static void print_findings(const json_t *document)
{
    const pt_network network = pt_network_of(document);
    json_t *stragglers = pt_list_stragglers(document);
    json_t *forecasts = pt_list_forecasts(document);
    if (json_object_get(document, "network"))
        printf("\n'serial' is against one rank alone for a primitive, and against MPI's own for a "
               "collective\n"
               "ping-pong fits t = %s + %.3g ns a byte\n",
               pt_time_words(network.start_ns).text, network.byte_ns);
    for (size_t i = 0; i < json_array_size(forecasts); i++) {
        const json_t *forecast = json_array_get(forecasts, i);
        printf("%s: the model favours %s, and the fastest was %s\n", pt_text_of(forecast, "case"),
               pt_text_of(forecast, "favoured"), pt_text_of(forecast, "fastest"));
    }
    for (size_t i = 0; i < json_array_size(stragglers); i++)
        printf("\n%s\n", json_string_value(json_array_get(stragglers, i)));
    json_decref(forecasts);
    json_decref(stragglers);
}

/* A distributed trial's error has the rank that it came from in front already. */
static int print_failure(void)
{
    const char *message = pt_text_of(failure, "message");
    fflush(stdout);
    if (!job.is_shared || (job.cli->is_distributed && strstr(message, "rank ")))
        fprintf(stderr, "primtune-mpi: %s\n", message);
    else
        fprintf(stderr, "primtune-mpi: rank %zu on %s: %s\n", sender_of(failure),
                pt_text_of(failure, "node"), message);
    return (int)pt_number_of(failure, "status");
}

static int sum_up(void)
{
    json_t *reports = list_of_nulls();
    for (unsigned count = 0, naps = 0; count < job.ranks; pt_nap(&naps))
        for (json_t *done = NULL; pt_job_attend(), (done = pt_take_post("done")); count++)
            json_array_set_new(reports, sender_of(done), done);
    pt_job_attend();
    int status = EXIT_FINE;
    for (unsigned rank = 0; rank < job.ranks; rank++) {
        const json_t *done = json_array_get(reports, rank);
        fputs(pt_text_of(done, "output"), stdout);
        json_object_update(json_array_get(json_object_get(job.document, "devices"), rank),
                           json_object_get(done, "device"));
        status = status ? status : (int)pt_number_of(done, "status");
    }
    json_decref(reports);
    print_findings(job.document);
    fflush(stdout);
    if (job.document)
        save(true, !failure && status != EXIT_NO_DEVICE);
    pt_job_attend();
    for (unsigned rank = 1; rank < job.ranks; rank++)
        pt_post(rank, "end", NULL);
    return failure ? print_failure() : status;
}

int pt_job_finish(cli_state *cli, int status)
{
    job.cli = cli;
    if (cli->error.status != PT_OK)
        fail(cli_status_of(&cli->error), pt_error_text(&cli->error));
    else if (pt_interrupted)
        fail(EXIT_NO_DEVICE, strsignal(pt_interrupted));
    pt_post(0, "done",
            json_pack("{s:i, s:o, s:o*}", "status", status, "output", take_output(), "device",
                      concluded));
    status = job.rank == 0 ? sum_up() : EXIT_FINE;
    json_t *end = NULL;
    for (unsigned naps = 0; job.rank > 0 && !(end = pt_take_post("end"));)
        pt_nap(&naps);
    json_decref(end);
    pt_interrupted = 0;
    return status;
}
