#include "check.h"

#include "escape.h"
#include "generate.h"
#include "results.h"
#include "text.h"

#include <stdlib.h>

/* In a list of sizes, one past this gets a single turn. */
enum { LARGE_SIZE = 1 << 21 };

static size_t tile_of(const pt_setting *setting)
{
    size_t tile = 1;
    for (unsigned i = 0; setting->variant->params[i].name; i++)
        if (setting->variant->params[i].traits & PT_SPANS_TILE)
            tile *= setting->value[i];
    return tile > 1 ? tile : 4096;
}

static int ascending(const void *a, const void *b)
{
    return (*(const size_t *)a > *(const size_t *)b) - (*(const size_t *)a < *(const size_t *)b);
}

size_t pt_check_sizes(const pt_config *config, size_t least, size_t most, size_t *sizes)
{
    const size_t tile = tile_of(&config->stage[0]);
    size_t wanted[] = {
        0,     1,        2,         3,        17,           33,           64,           129,
        1000,  tile - 1, tile,      tile + 1, 2 * tile + 1, 4 * tile + 1, 5 * tile - 1, 9 * tile,
        70001, 300007,   least + 1, most / 3, most};
    qsort(wanted, PT_LENGTH(wanted), sizeof *wanted, ascending);
    size_t count = 0;
    for (size_t i = 0; i < PT_LENGTH(wanted); i++)
        if (wanted[i] <= most && (count == 0 || sizes[count - 1] != wanted[i]))
            sizes[count++] = wanted[i];
    return count;
}

/* Turn 0 is plain: aligned and uniform, which is where fast paths are. The others vary it all. */
static pt_case varied_case(const pt_case *base, size_t size, unsigned turn)
{
    static const size_t segment_lengths[] = {1, 3, 700, 50000, SIZE_MAX >> 16};
    static const double shares[] = {0, 0.002, 0.3, 0.97, 1};
    pt_random random = {pt_random_at(base->seed, size), (uint64_t)turn << 8};
    pt_case c = *base;
    const pt_problem *problem = &c.problem;
    c.size = size;
    if (problem->application) {
        c.data = turn > 0 ? (pt_data)(PT_CHAIN + turn - 1) : c.data;
        return c;
    }
    if (turn > 0) {
        c.offset = pt_draw(&random) % 4 ? 1 + pt_draw(&random) % 7 : 0;
        c.segment_length = segment_lengths[pt_draw(&random) % PT_LENGTH(segment_lengths)];
        c.kept = shares[pt_draw(&random) % PT_LENGTH(shares)];
        c.data = (pt_data)(pt_draw(&random) % PT_FRACTIONS);
        c.seeded |= (pt_primitives[problem->primitive].maps || problem->primitive == PT_UNPACK) &&
                    pt_draw(&random) % 2;
    }
    if (turn == 2 && pt_family(problem) != PT_SORT && !problem->own)
        c.data = pt_rounds(problem) ? PT_FRACTIONS : PT_SPECIAL;
    if (c.data == PT_SPECIAL && (problem->own || problem->map))
        c.data = PT_UNIFORM; /* the user's text owes nothing to NaN */
    if (problem->ranks && !pt_input_is_exact(&c))
        c.data = PT_UNIFORM;
    c.seeded |= pt_needs_initial(problem, size);
    return c;
}

json_t *pt_check_config(pt_worker *worker, const pt_case *base, const char *config,
                        const size_t *sizes, size_t count, pt_error *error)
{
    const pt_problem *problem = &base->problem;
    const bool is_subtle =
        pt_family(problem) == PT_SORT ||
        (pt_types[pt_folded_type(problem)].kind == 'f' &&
         (pt_primitives[problem->primitive].has_op || pt_family(problem) == PT_REDUCE));
    const unsigned turns = pt_case_is_from_files(base) ? 1
                           : problem->application      ? 1 + pt_app_of(base)->forms
                           : is_subtle                 ? 3
                                                       : 2;
    json_t *outcome = NULL;
    for (size_t step = 0; step < count * turns; step++) {
        if (count > 1 && sizes[step / turns] > LARGE_SIZE && step % turns != 1 % turns)
            continue;
        const pt_case c = varied_case(base, sizes[step / turns], (unsigned)(step % turns));
        json_t *reply = pt_worker_trial(
            worker, &c, json_pack("[o]", pt_subject_json(&pt_plan_subject, config)), NULL, error);
        json_decref(outcome);
        if (!reply)
            return NULL;
        outcome = pt_case_to_json(&c);
        json_object_set_new(outcome, "config", json_string(config));
        json_object_update(outcome, json_array_get(json_object_get(reply, "outcomes"), 0));
        json_object_set_new(outcome, "sizes_checked", json_integer((json_int_t)(step / turns) + 1));
        json_decref(reply);
        if (pt_verdict_of(outcome) != PT_PASSED)
            break;
    }
    return outcome;
}

static pt_type draw_type(pt_random *random)
{
    return (pt_type)(PT_I8 + pt_draw(random) % PT_F64);
}

/* The same primitive. What has the user's text, a range of bits or values of an odd size stays as
 * it is, since that may suit no other type. */
static pt_problem draw_problem(pt_random *random, pt_problem problem)
{
    const pt_primitive primitive = problem.primitive;
    const pt_primitive_info *info = &pt_primitives[primitive];
    if (problem.own || problem.predicate || pt_is_mapped(&problem) || problem.end_bit ||
        problem.value_fields)
        return problem;
    problem.type = draw_type(random);
    problem.op = info->has_op ? (pt_op)(pt_draw(random) % PT_OPS) : PT_ADD;
    if (primitive == PT_SORT)
        problem.value_type = pt_draw(random) % 2 ? draw_type(random) : PT_NO_TYPE;
    else if (problem.value_type)
        problem.value_type = draw_type(random);
    if (pt_ops[problem.op].bitwise && pt_types[pt_folded_type(&problem)].kind == 'f')
        problem.op = PT_ADD;
    problem.exclusive = info->scans && pt_draw(random) % 2;
    problem.descending = info->family == PT_SORT && pt_draw(random) % 2;
    problem.reverse = primitive == PT_SCAN && pt_draw(random) % 4 == 0;
    problem.in_place = info->works_in_place && pt_draw(random) % 2;
    return problem;
}

void pt_draw_config(pt_random *random, const pt_variant *variant, const pt_limits *limits,
                    pt_case *c, pt_config *config)
{
    const pt_problem named = c->problem;
    bool accepted = false;
    for (unsigned tries = 0; tries < 1000 && !accepted; tries++) {
        c->problem = draw_problem(random, named);
        c->seeded = pt_needs_initial(&c->problem, 1);
        pt_config_suggest(config, variant, limits, &c->problem);
        for (unsigned i = 0; variant->params[i].name; i++) {
            const pt_param *param = &variant->params[i];
            const size_t choice = pt_draw(random) % pt_choice_count(param);
            unsigned value = param->choices[choice];
            if (param->traits & PT_ANY_BETWEEN && choice > 0 && pt_draw(random) % 3 == 0)
                value -= (unsigned)(pt_draw(random) % (value - param->choices[choice - 1]));
            if (!(param->traits & PT_NOT_TUNED))
                config->stage[0].value[i] = value;
        }
        pt_error refusal = {0};
        accepted =
            pt_problem_check(&c->problem, &refusal) && pt_config_accepts(config, limits, &refusal);
        pt_error_clear(&refusal);
    }
}

char *pt_check_command(size_t device, const json_t *outcome)
{
    pt_error unused = {0};
    pt_case c;
    pt_case_from_json(&c, (json_t *)outcome, &unused);
    const pt_problem *problem = &c.problem;
    const pt_primitive_info *primitive = &pt_primitives[problem->primitive];
    pt_text text = {0};
    pt_print(&text, "%s check %s --device %zu --config %s --type %s --size %zu --seed %llu",
             problem->ranks ? "primtune-mpi" : "primtune", pt_problem_title(problem), device,
             json_string_value(json_object_get(outcome, "config")), pt_types[problem->type].name,
             c.size, (unsigned long long)c.seed);
    if (primitive->has_op && !problem->own)
        pt_print(&text, " --op %s", pt_ops[problem->op].name);
    if (problem->value_fields)
        pt_print(&text, " --value-size %zu", pt_value_size(problem));
    else if (problem->value_type)
        pt_print(&text, " --value-type %s", pt_types[problem->value_type].name);
    if (problem->in_type)
        pt_print(&text, " --in-type %s", pt_types[problem->in_type].name);
    if (problem->fields)
        pt_print(&text, " --fields %u", problem->fields);
    if (problem->end_bit)
        pt_print(&text, " --bits %u:%u", problem->begin_bit, problem->end_bit);
    const char *const texts[][2] = {
        {"operator-text", problem->own}, {"map", problem->map}, {"predicate", problem->predicate}};
    for (size_t i = 0; i < PT_LENGTH(texts); i++) {
        if (texts[i][1]) {
            pt_print(&text, " --%s ", texts[i][0]);
            pt_append_shell(&text, texts[i][1]);
        }
    }
    pt_print(&text, "%s%s%s%s%s%s", problem->ranks ? " --distributed" : "",
             problem->commutes ? " --commutes" : "", problem->exclusive ? " --exclusive" : "",
             problem->reverse ? " --reverse" : "", problem->descending ? " --descending" : "",
             !primitive->works_in_place ? ""
             : problem->in_place        ? " --in-place"
                                        : " --out-of-place");
    return pt_or_abort(pt_take(&text));
}

bool pt_variant_is_safe(const pt_variant *variant, const pt_limits *limits)
{
    if (limits->kind == PT_ACCELERATOR)
        return variant->class == PT_CLASS_FPGA;
    return limits->kind != PT_GPU ||
           (variant->class != PT_CLASS_CPU && variant->class != PT_CLASS_FPGA);
}
