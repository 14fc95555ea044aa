// widen generalize
#include "cli/batch.h"

#include "engine/support/file.h"
#include "engine/support/jobs.h"
#include "smt/check/text.h"
#include "smt/generalize/generalize.h"
#include "smt/model/pairs.h"

#include <stdio.h>

static bool choose_pair(const Options *options, Module *const *modules, Pair *chosen, Error *error) {
  Pairs pairs = {0};
  uint32_t wanted = 0;
  if (!modules[1])
    pairs_in_module(modules[0], &pairs);
  VEC_EACH (f, &modules[0]->functions)
    if (modules[1] && module_find(modules[1], ir_text(*f, (*f)->name)))
      vec_push(&pairs, (Pair){*f, module_find(modules[1], ir_text(*f, (*f)->name))});
  VEC_EACH (pair, &pairs) {
    if (!function_is_wanted(options, pair->source))
      continue;
    *chosen = *pair;
    wanted++;
  }
  vec_free(&pairs);
  if (wanted > 1)
    return fail(error, "it has %u pairs; choose one with --fn and the name of its source", wanted);
  if (!wanted && options->function)
    return fail(error, "no pair has a source named %s", options->function);
  return wanted || fail(error, modules[1] ? "the two files have no function in common"
                                          : "no pair of @src and @tgt; to take a function from two modules, give both");
}

static void describe(Buffer *out, const Generalized *g) {
  buffer_printf(out, "%u of %u width%s free%s%s", g->free_widths, g->widths, g->widths == 1 ? " is" : "s are",
                *g->constraint ? ", where " : "", g->constraint);
  if (g->constants)
    buffer_printf(out, "; %u constant%s", g->constants, g->constants == 1 ? " is an argument" : "s are arguments");
  if (g->every_width)
    buffer_add(out, "\n  proved for every width\n");
  else
    buffer_printf(out,
                  "\n  proved at %u combination%s of widths, but not for every width: %s\n  'widen rules' tries more\n",
                  g->proved_instances, plural(g->proved_instances), g->obstacle);
}

static json_t *json_generalized(const Generalized *g) {
  json_t *line = json_object();
  json_set_text(line, "rule", g->rule);
  json_set_text(line, "constraint", g->constraint);
  json_set_count(line, "widths", g->widths);
  json_set_count(line, "free_widths", g->free_widths);
  json_set_count(line, "constants", g->constants);
  json_object_set_new(line, "every_width", json_boolean(g->every_width));
  json_set_text(line, "every_width_obstacle", g->obstacle);
  return line;
}

typedef struct {
  const Options *options;
  Pair pair;
  double started;
  ExitStatus status;
} Job;

static void report(Buffer *out, const Job *job, const CheckResult *check, const Generalized *g, const char *why) {
  const Options *options = job->options;
  const char *file = options->operands.items[0], *name = ir_text(job->pair.source, job->pair.source->name);
  if (options->json) {
    json_t *line = json_generalized(g);
    json_set_text(line, "file", file);
    json_set_text(line, "function", name);
    json_set_check_result(line, check);
    if (*why)
      json_set_text(line, "detail", why);
    json_set_seconds(line, "seconds", seconds_now() - job->started);
    json_add_line(out, line);
  } else if (g->rule) {
    buffer_printf(out, "%s: @%s: generalized: ", file, name);
    describe(out, g);
  } else {
    buffer_printf(out, "%s: @%s: not generalized: %s", file, name, *why ? why : "the pair is ");
    if (!*why)
      print_verdict(out, &check->outcome);
    buffer_add_char(out, '\n');
    print_check_result(out, check, "  ");
  }
}

// The message is the exit status as a byte, the rule or nothing, a NUL, and the report.
static void work(void *state, uint32_t index, Buffer *message) {
  (void)index;
  const Job *job = state;
  Pair pair = job->pair;
  Checker *checker = checker_new(check_options(job->options));
  CheckResult check = {.outcome = check_pair(checker, pair.source, pair.target)};
  Generalized result = {0};
  Error why = {0};
  ExitStatus status = verdict_is_failure(check.outcome.verdict) ? EXIT_FINDING : EXIT_UNDECIDED;
  if (check.outcome.verdict == VERDICT_PROVED && check_always_undefined(checker, pair.source))
    error_format(&why, "the source has undefined behaviour on every input, so anything refines it");
  else if (check.outcome.verdict == VERDICT_PROVED &&
           generalize(&result, checker->options, pair.source, pair.target, &why))
    status = EXIT_PROVED;
  buffer_add_char(message, (char)status);
  buffer_add(message, result.rule ? result.rule : "");
  buffer_add_char(message, 0);
  report(message, job, &check, &result, why.message);
  generalized_free(&result);
  check_result_free(&check);
  checker_free(checker);
}

static void collect(void *state, uint32_t index, ProcessEnd end, const Buffer *message) {
  (void)index;
  Job *job = state;
  const Options *options = job->options;
  Buffer out = {0};
  Error error = {0};
  progress_clear();
  if (end == PROCESS_SUCCEEDED) {
    const char *rule = message->items + 1;
    job->status = (ExitStatus)*message->items;
    if (*rule && !file_write_string(options->output, rule, &error))
      job->status = complain(NULL, &error);
    else
      buffer_add(&out, rule + strlen(rule) + 1);
  } else {
    CheckResult check = {.outcome = end == PROCESS_TIMED_OUT
                                        ? outcome_undecided(VERDICT_UNKNOWN, "--timeout",
                                                            "no answer within the %llu s of --timeout",
                                                            (unsigned long long)options->timeout)
                                        : outcome_of(VERDICT_UNKNOWN, REASON_NONE, "the worker died%s%s",
                                                     message->count ? ": " : "", buffer_string(message))};
    report(&out, job, &check, &(Generalized){0}, "");
    check_result_free(&check);
  }
  if (strcmp(options->output, "-") == 0)
    fputs(buffer_string(&out), stderr);
  else
    emit(&out);
  vec_free(&out);
}

// Only a process of its own can be stopped whatever it is doing.
static ExitStatus generalize_pair(const Options *options, Pair pair) {
  Job job = {options, pair, seconds_now(), EXIT_UNDECIDED};
  progress("generalizing @%s", ir_text(pair.source, pair.source->name));
  jobs_run(&(Jobs){1, 1, &job, work, collect, options->timeout});
  return job.status;
}

ExitStatus command_generalize(Options *options) {
  const StringList *files = &options->operands;
  if (!files->count || files->count > 2 || !options->output)
    return complain_of("generalize takes a pair, in one file or two, and -o RULE");
  VEC_EACH (file, files)
    if (strcmp(*file, "-") != 0 && file_same(*file, options->output))
      return complain_of("%s is an input, and would be overwritten", *file);
  Pool pool = {0};
  Reader reader = options_reader(options);
  Module *modules[2] = {0};
  Error error = {0};
  Pair pair = {0};
  ExitStatus status = EXIT_PROVED;
  for (uint32_t i = 0; i < files->count && !status; i++)
    if (!(modules[i] = reader_read_file(&reader, &pool, files->items[i], &error)))
      status = complain(files->items[i], &error);
  reader_close(&reader);
  if (!status)
    status = choose_pair(options, modules, &pair, &error) ? generalize_pair(options, pair)
                                                          : complain(files->items[0], &error);
  module_free(modules[0]);
  module_free(modules[1]);
  pool_free(&pool);
  return status;
}
