// widen reduce and widen interesting
#include "cli/input.h"

#include "engine/llvm/tidy.h"
#include "engine/support/file.h"
#include "fuzz/campaign/record.h"
#include "fuzz/reduce/reduce.h"
#include "fuzz/report/text.h"
#include "smt/pairs.h"

typedef struct {
  const Options *options;
  const char *file;
  Pool pool;
  Module *module;
  Checker *checker;
  Subject subject;
  Reducer reducer;
  Error error;
} Reducing;

// A fuzzer's input has its version, which is no text, for a first byte; or it may be any bytes at all.
static bool is_genome(const char *file, const Buffer *contents) {
  if (ends_with(file, ".ll") || is_bitcode(contents) || !contents->count)
    return false;
  return *contents->items == GENOME_VERSION || starts_with(path_basename(file), "crash-") ||
         starts_with(path_basename(file), "id:");
}

static void load_genome(Reducing *r, const Buffer *contents) {
  const Options *options = r->options;
  PromoteOptions *engine = &r->subject.options.engine;
  Genome genome;
  genome_read(&genome, contents->items, contents->count);
  Harness harness = {.settings = {.target = engine->target ? (int)(engine->target - targets) : -1,
                                  .passes = options->passes ? engine->passes : 0,
                                  .stress = engine->stress,
                                  .lower = engine->lower,
                                  .exercise = options->exercise,
                                  .plant = engine->plant}};
  r->module = generated_module(&r->pool, harness_configure(&harness, &genome));
  vec_push(&r->module->functions,
           genome_decode(&genome, r->module, "f", (Dialect){r->subject.version, options->llc != NULL}));
  if (r->subject.options.kind != SUBJECT_ENGINE)
    return;
  *engine = harness.subject.options.engine;
  r->subject.options.exercise = harness.subject.options.exercise;
}

static bool load(Reducing *r) {
  SubjectOptions wanted;
  if (!subject_options(r->options, &wanted, &r->error))
    return false;
  if (!subject_open(&r->subject, &wanted, r->checker))
    return fail(&r->error, "%s", r->subject.error.message);
  Buffer contents = {0};
  Reader reader = options_reader(r->options);
  r->file = r->options->operands.items[0];
  bool was_read = file_read(r->file, &contents, &r->error);
  if (was_read && is_genome(r->file, &contents))
    load_genome(r, &contents);
  else if (was_read)
    r->module = read_for_subject(r->options, &reader, &r->subject, &r->pool, &contents, &r->error);
  reader_close(&reader);
  vec_free(&contents);
  return r->module != NULL;
}

static bool counts(const Options *options, const Failure *failure) {
  return verdict_is_failure(failure->verdict) &&
         (!options->reason || (failure->reason && strcmp(options->reason, reason_name(failure->reason)) == 0)) &&
         (!options->cause || strstr(failure->cause, options->cause));
}

static void take_if_smallest(Reducing *r, Specimen specimen, Failure *failure) {
  Reducer *reducer = &r->reducer;
  bool is_taken = counts(r->options, failure) &&
                  (!reducer->best.function || function_size(specimen.function) < function_size(reducer->best.function));
  if (is_taken) {
    specimen_free(&reducer->best);
    reducer->best =
        (Specimen){function_clone(specimen.function), specimen.partner ? function_clone(specimen.partner) : NULL};
  }
  free(is_taken ? reducer->failure.cause : failure->cause);
  if (is_taken)
    reducer->failure = *failure;
}

// In a large module the search stops at the first stretch of functions that has a failure, smallest first.
static int by_size(const void *a, const void *b) {
  return (int)(*(Function *const *)a)->nodes.count - (int)(*(Function *const *)b)->nodes.count;
}

static bool probe_functions(Reducing *r, Function **functions, uint32_t count) {
  enum { STRETCH_NODES = 4000 };
  Failure *failures = NEW(Failure, count);
  bool ran = true;
  qsort((void *)functions, count, sizeof *functions, by_size);
  for (uint32_t first = 0, last = 0; ran && first < count && !r->reducer.best.function; first = last) {
    for (uint32_t nodes = 0; last < count && nodes < STRETCH_NODES; last++)
      nodes += functions[last]->nodes.count;
    ran = reducer_probe_all(&r->reducer, functions + first, last - first, failures + first);
    for (uint32_t i = first; ran && i < last; i++)
      take_if_smallest(r, (Specimen){functions[i], NULL}, &failures[i]);
  }
  free(failures);
  return ran;
}

// With no subject named, a file of pairs is taken as that.
static bool find_failure(Reducing *r) {
  Pairs pairs = {0};
  VEC(Function *) functions = {0};
  const SubjectOptions *subject = &r->subject.options;
  if (subject->kind == SUBJECT_SCRIPT ||
      (subject->kind == SUBJECT_ENGINE && !subject->engine.plant && !r->options->passes))
    pairs_in_module(r->module, &pairs);
  VEC_EACH (f, &r->module->functions)
    if (!pairs.count && function_is_wanted(r->options, *f))
      vec_push(&functions, *f);
  bool ran = !functions.count || probe_functions(r, functions.items, functions.count);
  VEC_EACH (pair, &pairs) {
    Failure failure;
    Specimen specimen = {pair->source, pair->target};
    if (ran && function_is_wanted(r->options, pair->source) && (ran = reducer_probe(&r->reducer, &specimen, &failure)))
      take_if_smallest(r, specimen, &failure);
  }
  vec_free(&pairs);
  vec_free(&functions);
  if (!ran)
    r->error = r->reducer.error;
  return ran;
}

static bool open_input(Reducing *r, const Options *options) {
  *r = (Reducing){.options = options, .checker = checker_new(check_options(options))};
  r->reducer = (Reducer){.subject = &r->subject, .workers = options->jobs ? (unsigned)options->jobs : 1, .state = r};
  Reason reason = REASON_COUNT - 1;
  while (options->reason && reason && strcmp(options->reason, reason_name(reason)) != 0)
    reason--;
  if (!reason)
    return fail(
        &r->error,
        "unknown reason '%s'; the reasons are value, poison, undef, ub, memory, rollback, crash, hang and invalid-ir",
        options->reason);
  return load(r) && find_failure(r);
}

static void close_input(Reducing *r) {
  specimen_free(&r->reducer.best);
  free(r->reducer.failure.cause);
  subject_close(&r->subject);
  checker_free(r->checker);
  module_free(r->module);
  pool_free(&r->pool);
}

ExitStatus command_interesting(Options *options) {
  if (options->operands.count != 1)
    return complain_of("interesting takes one file");
  Reducing r;
  bool ran = open_input(&r, options), is_there = ran && r.reducer.best.function;
  Buffer out = {0};
  if (!ran)
    complain(r.file, &r.error);
  if (options->json)
    json_add_line(&out, json_pack("{sosbso}", "file", json_text(options->operands.items[0]), "interesting", is_there,
                                  "cause", json_text(is_there ? r.reducer.failure.cause : NULL)));
  else if (is_there)
    buffer_printf(&out, "%s\n", r.reducer.failure.cause);
  emit(&out);
  close_input(&r);
  return is_there ? EXIT_PROVED : ran ? EXIT_FINDING : EXIT_USAGE;
}

static Buffer text_of(const Reducing *r, const Specimen *specimen) {
  Buffer text = {0};
  if (!specimen->partner && r->subject.options.kind != SUBJECT_SCRIPT)
    print_options_line(&text, &r->subject, specimen->function->module);
  specimen_print(&text, specimen);
  return text;
}

static uint32_t specimen_size(const Specimen *specimen) {
  return function_size(specimen->function) + (specimen->partner ? function_size(specimen->partner) : 0);
}

static void write_best(void *state, const Specimen *best) {
  Reducing *r = state;
  Buffer text = text_of(r, best);
  if (strcmp(r->options->output, "-") != 0 && !*r->error.message)
    file_write(r->options->output, text.items, text.count, &r->error);
  progress("%u instructions, %llu candidates tried", specimen_size(best), (unsigned long long)r->reducer.tries);
  vec_free(&text);
}

static bool fails_every_time(Reducing *r) {
  enum { REPEATS = 2 };
  bool fails = true;
  // Our own engine and checker are deterministic, and a hang is too slow to repeat.
  for (unsigned i = 0;
       i < REPEATS && fails && r->subject.options.kind > SUBJECT_LLVM && r->reducer.failure.reason != REASON_HANG;
       i++) {
    Failure again;
    fails = reducer_probe(&r->reducer, &r->reducer.best, &again) &&
            failures_match(&r->reducer, &r->reducer.failure, &again);
    free(again.cause);
  }
  return fails;
}

// What is reported is the text that was written, read back and checked in full.
static bool confirm(Reducing *r, const Buffer *text) {
  Module *module = read_printed_module(&r->pool, text->items, &r->error);
  Failure found = {0};
  bool is_pair = r->reducer.best.partner != NULL;
  if (module && !is_pair)
    module->functions.items[0]->features |= r->reducer.best.function->features;
  bool holds =
      module &&
      reducer_probe(&r->reducer, &(Specimen){module->functions.items[0], is_pair ? module->functions.items[1] : NULL},
                    &found) &&
      found.verdict == r->reducer.failure.verdict && found.reason == r->reducer.failure.reason;
  free(found.cause);
  module_free(module);
  return holds;
}

static void report(const Reducing *r, uint32_t original, double seconds) {
  const Reducer *reducer = &r->reducer;
  Buffer out = {0};
  if (r->options->json) {
    json_t *line =
        json_pack("{sosssssoso}", "file", json_text(r->options->output), "function",
                  reducer->best.partner ? "src" : "f", "verdict", verdict_name(reducer->failure.verdict), "reason",
                  json_text(reason_name(reducer->failure.reason)), "cause", json_text(reducer->failure.cause));
    json_set_seconds(line, "seconds", seconds);
    json_add_line(&out, line);
    json_add_line(&out, json_pack("{s{sisisIsbsf}}", "summary", "instructions_before", original, "instructions",
                                  specimen_size(&reducer->best), "candidates", (json_int_t)reducer->tries, "minimal",
                                  reducer->is_minimal, "seconds", seconds));
  } else {
    buffer_printf(&out, "%s: %u instructions, from %u; %llu candidates in %.2f s%s\n", r->options->output,
                  specimen_size(&reducer->best), original, (unsigned long long)reducer->tries, seconds,
                  reducer->is_minimal ? "" : "; interrupted");
    print_verdict(&out, &(Outcome){.verdict = reducer->failure.verdict, .reason = reducer->failure.reason});
    buffer_printf(&out, ": %s\n", reducer->failure.cause);
  }
  emit(&out);
}

static ExitStatus shrink(Reducing *r, double started) {
  Reducer *reducer = &r->reducer;
  if (!reducer->best.function)
    return complain(r->file,
                    &(Error){.message = "nothing to reduce: it does not fail (is the subject the right one?)"});
  if (!fails_every_time(r))
    return complain(r->file, &(Error){.message = "it fails only sometimes, so a reduction would mean nothing"});
  uint32_t original = specimen_size(&reducer->best);
  reducer->interrupted = catch_interrupts();
  reducer->improved = write_best;
  write_best(r, &reducer->best);
  if (!*r->error.message)
    reduce(reducer);
  write_best(r, &reducer->best);
  progress_clear();
  if (*r->error.message)
    return complain(NULL, &r->error);
  Buffer text = text_of(r, &reducer->best);
  bool holds = *reducer->interrupted || confirm(r, &text);
  if (strcmp(r->options->output, "-") == 0)
    emit(&text);
  else if (holds)
    report(r, original, seconds_now() - started);
  vec_free(&text);
  return holds ? EXIT_PROVED
               : complain(
                     r->options->output,
                     &(Error){
                         .message =
                             "the reduced input does not fail when it is run again: the subject fails only sometimes"});
}

ExitStatus command_reduce(Options *options) {
  if (options->operands.count != 1 || !options->output)
    return complain_of("reduce takes one file and -o OUT");
  if (file_same(options->operands.items[0], options->output))
    return complain_of("the output is the input, which reduce never overwrites");
  Reducing r;
  double started = seconds_now();
  ExitStatus status = open_input(&r, options) ? shrink(&r, started) : complain(r.file, &r.error);
  close_input(&r);
  return status;
}
