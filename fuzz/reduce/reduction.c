#include "fuzz/reduce/reduction.h"

#include "engine/llvm/tidy.h"
#include "engine/support/file.h"
#include "fuzz/subject/input.h"
#include "fuzz/subject/step.h"
#include "smt/model/pairs.h"

// A fuzzer's input has its version, which is no text, for a first byte; or it may be any bytes at all.
static bool is_genome(const char *file, const Buffer *contents) {
  if (ends_with(file, ".ll") || is_bitcode(contents) || !contents->count)
    return false;
  return *contents->items == GENOME_VERSION || starts_with(path_basename(file), "crash-") ||
         starts_with(path_basename(file), "id:");
}

static void load_genome(Reduction *r, const Buffer *contents) {
  SubjectOptions *subject = &r->subject.options;
  PromoteOptions *engine = &subject->engine;
  Genome genome;
  genome_read(&genome, contents->items, contents->count);
  Harness harness = {.settings = {.target = engine->target ? (int)(engine->target - targets) : -1,
                                  .passes = r->options.names_passes ? engine->passes : 0,
                                  .stress = engine->stress,
                                  .lower = engine->lower,
                                  .exercise = subject->exercise,
                                  .plant = engine->plant}};
  const Target *own = harness_configure(&harness, &genome);
  r->module = generated_module(&r->pool, r->subject.target ? r->subject.target : own);
  vec_push(&r->module->functions, genome_decode(&genome, r->module, "f",
                                                (Dialect){r->subject.version, subject->kind->generates_code,
                                                          subject->kind->takes_only_scalars}));
  if (!subject->kind->takes_engine_options)
    return;
  *engine = harness.subject.options.engine;
  subject->exercise = harness.subject.options.exercise;
}

static bool load(Reduction *r) {
  Buffer contents = {0};
  Reader reader = {.target = subject_target(&r->subject)};
  bool was_read = file_read(r->file, &contents, &r->error);
  if (was_read && is_genome(r->file, &contents))
    load_genome(r, &contents);
  else if (was_read)
    r->module = read_for_subject(&r->subject, &r->options.subject.arguments, &reader, &r->pool, &contents, &r->error);
  reader_close(&reader);
  vec_free(&contents);
  return r->module != NULL;
}

static bool counts(const ReductionOptions *options, const Failure *failure) {
  return verdict_is_failure(failure->verdict) && (!options->reason || options->reason == failure->reason) &&
         failure->is_sought;
}

static void take_if_smallest(Reduction *r, Specimen specimen, Failure *failure) {
  Reducer *reducer = &r->reducer;
  if (!counts(&r->options, failure) ||
      (reducer->best.function && function_size(specimen.function) >= function_size(reducer->best.function))) {
    cause_free(&failure->cause);
    return;
  }
  reducer_free(reducer);
  reducer->best = specimen_copy(&specimen);
  reducer->failure = *failure;
}

// In a large module the search stops at the first stretch of functions that has a failure, smallest first.
static int by_size(const void *a, const void *b) {
  return (int)(*(Function *const *)a)->nodes.count - (int)(*(Function *const *)b)->nodes.count;
}

static bool probe_functions(Reduction *r, Function **functions, uint32_t count) {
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

// With no subject named, or one that is itself the test, a file of pairs is taken as that.
static bool takes_pairs(const Reduction *r) {
  const SubjectOptions *subject = &r->subject.options;
  bool is_named = subject->kind->option || subject->engine.plant || r->options.names_passes;
  return !is_named || subject->kind->judge_text;
}

static bool find_failure(Reduction *r) {
  Pairs pairs = {0};
  VEC(Function *) functions = {0};
  if (takes_pairs(r))
    pairs_in_module(r->module, &pairs);
  VEC_EACH (f, &r->module->functions)
    if (!pairs.count && function_is_named(*f, r->options.function))
      vec_push(&functions, *f);
  bool ran = !functions.count || probe_functions(r, functions.items, functions.count);
  VEC_EACH (pair, &pairs) {
    Failure failure;
    Specimen specimen = {pair->source, pair->target};
    if (ran && function_is_named(pair->source, r->options.function) &&
        (ran = reducer_probe(&r->reducer, &specimen, &failure)))
      take_if_smallest(r, specimen, &failure);
  }
  vec_free(&pairs);
  vec_free(&functions);
  if (!ran)
    r->error = r->reducer.error;
  return ran;
}

// The function as it is before the step becomes the input.
static bool adopt_step(Reduction *r, const Trace *trace, const Step *step, Verdict verdict) {
  Isolated isolated;
  bool is_isolated = step_isolate(&isolated, &r->subject, trace, step, verdict, &r->pool);
  const char *pipeline = r->subject.options.pass;
  if (is_isolated)
    subject_set_pass(&r->subject, isolated.pipeline, false);
  bool ran = !is_isolated || probe_functions(r, isolated.module->functions.items, 1);
  if (r->reducer.best.function) {
    module_free(r->module);
    r->module = isolated.module;
    r->pipeline = isolated.pipeline;
    isolated.module = NULL;
    isolated.pipeline = NULL;
  } else {
    subject_set_pass(&r->subject, pipeline, false);
  }
  isolated_close(&isolated);
  return ran || fail(&r->error, "%s", r->reducer.error.message);
}

// A pass may go wrong on a function only once others have been inlined into it.
static bool find_failing_step(Reduction *r) {
  const SubjectOptions *options = &r->subject.options;
  if (!options->kind->runs_pass || !pipeline_has_several_passes(options->pass) || r->module->functions.count < 2)
    return true;
  Trace trace = {.function = r->options.function};
  bool ran = trace_record_module(&trace, &r->subject, r->module) || fail(&r->error, "%s", r->subject.error.message);
  for (uint32_t i = 0; ran && i < trace.steps.count && !r->reducer.best.function; i++) {
    StepResult checked = step_check(&r->subject, &trace, &trace.steps.items[i], 0, &r->pool);
    Verdict verdict = checked.result.check.outcome.verdict;
    ran = !verdict_is_failure(verdict) || adopt_step(r, &trace, &trace.steps.items[i], verdict);
    step_result_free(&checked);
  }
  trace_free(&trace);
  return ran;
}

bool reduction_open(Reduction *r, const ReductionOptions *options, const char *file) {
  *r = (Reduction){.options = *options, .checker = checker_new(options->check)};
  r->reducer = (Reducer){.subject = &r->subject, .workers = options->workers, .sought = options->cause};
  if (options->reason && !options->cause)
    r->reducer.sought = "";
  if (!subject_open(&r->subject, &options->subject, r->checker))
    return fail(&r->error, "%s", r->subject.error.message);
  r->file = file;
  return load(r) && find_failure(r) && (r->reducer.best.function || find_failing_step(r));
}

void reduction_close(Reduction *r) {
  reducer_free(&r->reducer);
  subject_close(&r->subject);
  free(r->pipeline);
  checker_free(r->checker);
  module_free(r->module);
  pool_free(&r->pool);
}

bool reduction_is_repeatable(Reduction *r) {
  enum { REPEATS = 2 };
  // What is linked into widen is deterministic, and a hang is too slow to repeat.
  if (!r->subject.options.kind->is_program || r->reducer.failure.reason == REASON_HANG)
    return true;
  for (unsigned i = 0; i < REPEATS; i++)
    if (!reducer_still_fails(&r->reducer))
      return false;
  return true;
}

Buffer reduction_text(const Reduction *r, const Specimen *specimen) {
  Buffer text = {0};
  if (!specimen->partner && r->subject.options.kind->print_command)
    subject_print_run_line(&text, &r->subject, specimen->function->module);
  specimen_print(&text, specimen);
  return text;
}

bool reduction_confirm(Reduction *r, const Buffer *text) {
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
  cause_free(&found.cause);
  module_free(module);
  return holds;
}
