// The checker takes each function alone, but a pass may know more: a callee's body, all the uses of an internal
// variable, all the callers of an internal function. A proof needs none of that. A counterexample may contradict it,
// and so it stands only if the pass cannot have known more, or if the pass goes wrong again when it is given nothing
// more.
#include "fuzz/subject/step.h"

#include "engine/ir/inline.h"
#include "engine/ir/print.h"
#include "engine/llvm/passes.h"
#include "engine/llvm/reader.h"
#include "engine/llvm/slice.h"
#include "fuzz/subject/pass_table.h"
#include "fuzz/subject/run_line.h"
#include "fuzz/subject/tool.h"
#include "fuzz/subject/witness.h"

static Module *read_text(const Buffer *text, Pool *pool, Error *error) {
  Reader reader = {.trusted = true, .keeps_no_target = true};
  Module *module = reader_read(&reader, pool, text->items, text->count, error);
  if (!module || module->functions.count)
    return module;
  module_free(module);
  error_format(error, "it defines no function");
  return NULL;
}

// With its variables external, a slice does not claim to have all their uses, to a pass or to the checker.
static Module *read_slice(const Trace *trace, Stored slice, Pool *pool, Error *error) {
  Buffer text = trace_load(trace, slice);
  slice_expose_variables(&text);
  Module *module = read_text(&text, pool, error);
  vec_free(&text);
  return module;
}

Module *step_read_input(const Trace *trace, const Step *step, Pool *pool, Error *error) {
  Buffer text = trace_load(trace, step->before);
  Module *module = read_text(&text, pool, error);
  vec_free(&text);
  return module;
}

static bool open_isolated(Subject *isolated, const Subject *subject, const char *pipeline) {
  SubjectOptions options = subject->options;
  options.pass = pipeline;
  options.baseline = NULL;
  bool opened = subject_open(isolated, &options, subject->checker);
  isolated->is_isolated = true;
  return opened;
}

static bool fails_again(Isolated *isolated, const Subject *subject, const char *pipeline, const char *pass,
                        Verdict verdict) {
  subject_close(&isolated->subject);
  free(isolated->pipeline);
  isolated->pipeline = copy_string(pipeline);
  SubjectResult result = {0};
  bool fails = open_isolated(&isolated->subject, subject, isolated->pipeline) &&
               subject_run(&isolated->subject, isolated->module->functions.items, 1, &result) &&
               result.check.outcome.verdict == verdict && (!result.pass || strcmp(result.pass, pass) == 0);
  subject_result_free(&result);
  return fails;
}

static bool pass_fails_alone(Isolated *isolated, const Subject *subject, const Trace *trace, const Step *step,
                             Verdict verdict, Pool *pool) {
  const char *pass = trace_text(trace, step->pass);
  *isolated = (Isolated){.module = step->function ? read_slice(trace, step->before, pool, &(Error){0}) : NULL};
  StringList pipelines = pass_pipelines(pass);
  bool fails = false;
  for (uint32_t i = 0; isolated->module && !fails && i < pipelines.count; i++)
    fails = fails_again(isolated, subject, pipelines.items[i], pass, verdict);
  string_list_free(&pipelines);
  return fails;
}

static bool can_run_pipeline(const Isolated *isolated, const Subject *subject) {
  return isolated->module && pipeline_has_several_passes(subject->options.pass);
}

bool step_isolate(Isolated *isolated, const Subject *subject, const Trace *trace, const Step *step, Verdict verdict,
                  Pool *pool) {
  return pass_fails_alone(isolated, subject, trace, step, verdict, pool) ||
         (can_run_pipeline(isolated, subject) &&
          fails_again(isolated, subject, subject->options.pass, trace_text(trace, step->pass), verdict));
}

void isolated_close(Isolated *isolated) {
  subject_close(&isolated->subject);
  module_free(isolated->module);
  free(isolated->pipeline);
}

typedef struct {
  Subject *subject;
  const Trace *trace;
  const Step *step;
  Pool *pool;
  StepResult *checked;
  uint64_t seconds; // of processor time for each comparison; 0 for no limit
  const Function *before, *after;
  bool is_exact; // the inlining, if there was any
} StepCheck;

static bool exclude(StepCheck *c, const char *obstacle) {
  CheckResult *check = &c->checked->result.check;
  check_result_free(check);
  check->outcome = outcome_undecided(VERDICT_UNSUPPORTED, obstacle, "not checked: %s", obstacle);
  c->checked->is_excluded = true;
  return false;
}

static bool give_up_reading(StepCheck *c, const Error *error, bool is_result) {
  SubjectResult *result = &c->checked->result;
  // Another release's verifier may allow what the linked LLVM's does not.
  if (is_result && starts_with(error->message, "invalid IR") && c->subject->version == llvm_major_version()) {
    result->check.outcome = outcome_of(VERDICT_FAILED, REASON_INVALID_IR, "%s", error->message);
    result->signature = breakdown_signature(REASON_INVALID_IR, error->message);
  } else {
    result->check.outcome =
        outcome_undecided(VERDICT_UNSUPPORTED, "IR that the linked LLVM cannot read",
                          "LLVM %u cannot read the function: %s", llvm_major_version(), error->message);
  }
  return false;
}

static bool read_sides(StepCheck *c) {
  Error error = {0};
  Module **modules = c->checked->modules;
  if (!c->step->before.size)
    return exclude(c, "the pass makes a new function");
  if (!(modules[0] = read_slice(c->trace, c->step->before, c->pool, &error)))
    return give_up_reading(c, &error, false);
  if (!(modules[1] = read_slice(c->trace, c->step->after, c->pool, &error)))
    return give_up_reading(c, &error, true);
  c->before = modules[0]->functions.items[0];
  c->after = modules[1]->functions.items[0];
  return true;
}

static const Function *reread(const Function *f, Module **module) {
  Buffer text = {0};
  ir_print_alone(&text, f);
  *module = read_text(&text, ir_pool(f), &(Error){0});
  vec_free(&text);
  return *module ? (*module)->functions.items[0] : NULL;
}

// Of a loop's metadata, only mustprogress is printed.
static bool has_loop_attributes(const Function *f) {
  VEC_EACH (block, &f->blocks)
    if (ir_op(f, ir_terminator(f, *block)) != OP_OPAQUE && ir_operation(f, ir_terminator(f, *block))->attributes)
      return true;
  return false;
}

// The slice defines the callees that the function names less often. Both sides are then printed and read, to be alike.
static bool inline_callees(StepCheck *c) {
  if (c->before->module->functions.count == 1)
    return true;
  Function *inlined = function_clone(c->before);
  Inlining inlining;
  Error why = {0};
  bool is_inlined =
      ir_inline_calls(inlined, c->after, &inlining, &why) &&
      ((!has_loop_attributes(c->after) && !c->after->governed_by && inlined->keywords == c->after->keywords) ||
       !inlining.calls || fail(&why, "a function whose metadata or header would be lost"));
  c->is_exact = inlining.is_exact && inlining.calls;
  if (is_inlined && inlining.calls) {
    c->before = reread(inlined, &c->checked->modules[2]);
    c->after = reread(c->after, &c->checked->modules[3]);
    is_inlined = (c->before && c->after) || fail(&why, "a function that cannot be printed");
  }
  function_free(inlined);
  if (is_inlined)
    return true;
  char *obstacle = format_string("inlining, with %s", why.message);
  exclude(c, obstacle);
  free(obstacle);
  return false;
}

// Whether the function is internal, or names something that is. All that comes before its body.
static bool has_local_linkage(const Trace *trace, Stored slice) {
  Buffer text = trace_load(trace, slice);
  char *body = strstr(strstr(text.items, "\ndefine "), "{\n");
  *body = 0;
  bool is_local = strstr(text.items, " internal ") || strstr(text.items, " private ");
  vec_free(&text);
  return is_local;
}

static bool pass_may_know_more(const StepCheck *c) {
  const Step *step = c->step;
  return step->hides_facts || !c->is_exact ||
         (step->is_across && (has_local_linkage(c->trace, step->before) || has_local_linkage(c->trace, step->after)));
}

static void start_clock(const StepCheck *c) {
  if (c->seconds)
    process_limit_time(c->seconds);
}

// Only the steps of the suspected pass are checked, since the others would take most of the time.
static bool is_refuted_in_pipeline(const StepCheck *c, const Module *module) {
  Subject isolated;
  Trace trace = {0};
  Buffer input = optimizer_input(c->subject, module->functions.items, 1, false);
  bool is_refuted = false, ran = open_isolated(&isolated, c->subject, c->subject->options.pass) &&
                                 trace_record(&trace, &isolated, &input, NO_CODEGEN);
  for (uint32_t i = 0; ran && !is_refuted && i < trace.steps.count; i++) {
    const Step *step = &trace.steps.items[i];
    if (strcmp(trace_text(&trace, step->pass), trace_text(c->trace, c->step->pass)) != 0)
      continue;
    StepResult checked = step_check(&isolated, &trace, step, c->seconds, c->pool);
    is_refuted = checked.result.check.outcome.verdict == VERDICT_REFUTED;
    step_result_free(&checked);
  }
  vec_free(&input);
  trace_free(&trace);
  subject_close(&isolated);
  return is_refuted;
}

static bool refutation_stands(const StepCheck *c) {
  if (c->subject->is_isolated || !c->subject->options.kind->runs_pass || !pass_may_know_more(c))
    return true;
  start_clock(c);
  Isolated isolated;
  bool stands = pass_fails_alone(&isolated, c->subject, c->trace, c->step, VERDICT_REFUTED, c->pool) ||
                (can_run_pipeline(&isolated, c->subject) && is_refuted_in_pipeline(c, isolated.module));
  isolated_close(&isolated);
  return stands;
}

static void compare_sides(StepCheck *c) {
  CheckResult *check = &c->checked->result.check;
  check->outcome = check_pair(c->subject->checker, c->before, c->after);
  check->before = function_clone(c->before);
  check->after = function_clone(c->after);
  Verdict verdict = check->outcome.verdict;
  if (verdict != VERDICT_PROVED && verdict != VERDICT_FAILED &&
      pass_changes_events(trace_text(c->trace, c->step->pass)))
    exclude(c, "the pass is meant to change calls or accesses");
  else if (verdict == VERDICT_REFUTED && !refutation_stands(c))
    exclude(c, "the change may rest on the rest of the module");
  c->checked->hides_refutation = verdict == VERDICT_REFUTED && c->checked->is_excluded;
}

static bool has_same_arguments(const Function *a, const Function *b) {
  bool same = a->arguments.count == b->arguments.count && a->variadic == b->variadic &&
              a->convention == b->convention && type_equal(a->return_type, b->return_type);
  for (uint32_t i = 0; same && i < a->arguments.count; i++)
    same = type_equal(ir_type(a, a->arguments.items[i]), ir_type(b, b->arguments.items[i]));
  return same;
}

// What the checker cannot compare in a step across functions is what the pass has changed of them.
static void check_change(StepCheck *c) {
  if (!has_same_arguments(c->before, c->after)) {
    exclude(c, "the pass changes how the function is called");
    return;
  }
  if (inline_callees(c))
    compare_sides(c);
  const Outcome *outcome = &c->checked->result.check.outcome;
  if (c->step->is_across && outcome->verdict == VERDICT_UNSUPPORTED && outcome->detail &&
      strstr(outcome->detail, "is defined differently"))
    exclude(c, "the pass also changes a global or a callee");
}

StepResult step_check(Subject *subject, const Trace *trace, const Step *step, uint64_t seconds, Pool *pool) {
  StepResult checked = {.result = {.changed = true, .pass = copy_string(trace_text(trace, step->pass))}};
  StepCheck c = {subject, trace, step, pool, &checked, seconds, .is_exact = true};
  start_clock(&c);
  if (!step->after.size) {
    checked.result.check.outcome = outcome_copy(&trace->breakdown.outcome);
    checked.result.signature = copy_string(trace->breakdown.signature);
  } else if (read_sides(&c)) {
    check_change(&c);
  }
  if (seconds)
    process_limit_time(0);
  checked.result.check.event.decision = COVER_NONE;
  return checked;
}

void step_result_free(StepResult *checked) {
  subject_result_free(&checked->result);
  for (size_t i = 0; i < COUNT_OF(checked->modules); i++)
    module_free(checked->modules[i]);
}

static uint32_t place_of(const Function *f, Value instruction) {
  uint32_t place = 0;
  VEC_EACH (block, &f->blocks)
    IR_EACH_INSTRUCTION (v, f, *block)
      if (++place && v == instruction)
        return place;
  return 0;
}

// Where a wrong value begins, which may be long before the first difference that shows.
static Value guilty_instruction(Checker *checker, const CheckResult *check) {
  if (!check->outcome.counterexample || !check->after)
    return 0;
  Witness *witness = witness_find(checker, check->before, check->after);
  Value guilty = witness ? witness_divergence(witness).to : 0;
  witness_free(witness);
  return ir_is_placed(check->after, guilty) ? guilty : check->outcome.counterexample->culprit;
}

// An instruction that a pass makes often has no line, and then the next that has one is nearly always its user.
SourceLine step_line(Checker *checker, const Trace *trace, const Step *step, const CheckResult *check) {
  Buffer stored = trace_load(trace, step->lines);
  const SourceLine *lines = (const SourceLine *)stored.items;
  Value guilty = guilty_instruction(checker, check);
  uint32_t count = stored.count / sizeof *lines, place = guilty ? place_of(check->after, guilty) : 0;
  while (place && place < count && !lines[place].line)
    place++;
  SourceLine line = count ? lines[place < count ? place : 0] : (SourceLine){0};
  vec_free(&stored);
  return line;
}
