// A pipeline of several passes is judged by its two ends if they are proved, and otherwise by its steps.
#include "fuzz/subject/tool.h"

#include "engine/llvm/passes.h"
#include "fuzz/subject/former_cause.h"
#include "fuzz/subject/run_line.h"
#include "fuzz/subject/step.h"

enum { UNDECIDED_FOR_EACH_TRACE = 32, FIRST_BUDGET = 500000 };

static bool has_steps(const Subject *subject) {
  return !subject->options.is_legacy && pipeline_has_several_passes(subject->options.pass);
}

void pipeline_forget(Subject *subject) {
  if (subject->trace)
    trace_free(subject->trace);
  free(subject->trace);
  subject->trace = NULL;
}

// The functions of a whole module may be inlined into each other, so one run must serve for all.
void pipeline_prepare(Subject *subject, Function *const *functions, uint32_t count, bool whole) {
  pipeline_forget(subject);
  if (!whole || count < 2 || !has_steps(subject))
    return;
  subject->trace = NEW(Trace, 1);
  if (!trace_record_module(subject->trace, subject, functions[0]->module))
    pipeline_forget(subject);
}

typedef struct {
  StepResult worst;
  uint32_t count;
  bool hides_refutation;
} Steps;

// Stops at the first failure, since a later step may only pass on its damage.
static Steps check_steps(Subject *subject, const Trace *trace, const Function *f, bool only_breakdown) {
  Steps steps = {0};
  VEC_EACH (step, &trace->steps) {
    if (only_breakdown ? step->after.size : strcmp(trace_text(trace, step->function), ir_text(f, f->name)) != 0)
      continue;
    StepResult checked = step_check(subject, trace, step, 0, ir_pool(f));
    Outcome *outcome = &checked.result.check.outcome, *worst = &steps.worst.result.check.outcome;
    steps.hides_refutation |= checked.hides_refutation;
    bool goes_on_proving = steps.count && worst->verdict == VERDICT_PROVED && outcome->verdict == VERDICT_PROVED;
    if (goes_on_proving) {
      worst->confirmed &= outcome->confirmed;
      worst->rung = MAX(worst->rung, outcome->rung);
    }
    if (!steps.count++ || verdict_is_worse(outcome->verdict, worst->verdict)) {
      step_result_free(&steps.worst);
      steps.worst = checked;
    } else {
      step_result_free(&checked);
    }
    if (verdict_is_failure(worst->verdict))
      break;
  }
  return steps;
}

static bool steps_say_more(const SubjectResult *ends, const Steps *steps) {
  Verdict verdict = steps->worst.result.check.outcome.verdict;
  if (!steps->count || verdict_is_failure(verdict))
    return steps->count;
  if (!ends->check.after && !verdict_is_failure(ends->check.outcome.verdict))
    return false; // the function is gone
  if (verdict_is_failure(ends->check.outcome.verdict))
    return ends->check.outcome.verdict == VERDICT_REFUTED && steps->hides_refutation;
  return ends->check.outcome.verdict != VERDICT_BOUNDED || verdict == VERDICT_PROVED;
}

// A failure of the two ends keeps its names, for the sake of --known.
static SubjectResult take_worst(Subject *subject, const SubjectResult *ends, StepResult *worst) {
  SubjectResult result = worst->result;
  worst->result = (SubjectResult){0};
  for (size_t i = 0; i < COUNT_OF(worst->modules); i++) {
    vec_push(&subject->modules, worst->modules[i]);
    worst->modules[i] = NULL;
  }
  if (verdict_is_failure(ends->check.outcome.verdict) && subject->checker->options.aim == AIM_DECIDE) {
    result.pipeline_cause = result_cause(subject, ends).text;
    result.former_cause = former_cause(subject, ends);
  }
  if (result.check.outcome.verdict == VERDICT_PROVED) {
    // What was proved is the whole pipeline.
    check_result_free(&(CheckResult){.before = result.check.before, .after = result.check.after});
    result.check.before = function_clone(ends->check.before);
    result.check.after = function_clone(ends->check.after);
    free(result.pass);
    result.pass = NULL;
  }
  return result;
}

// A breakdown cuts the whole module's trace short. That then serves only for one that no function shows alone.
static const Trace *trace_for(Subject *subject, const Function *f, bool broke_down, Trace *own) {
  if (subject->trace && !subject->trace->breakdown.signature)
    return subject->trace;
  Buffer input = optimizer_input(subject, &(Function *){(Function *)f}, 1, false);
  bool recorded = trace_record(own, subject, &input, NO_CODEGEN);
  vec_free(&input);
  if (!recorded)
    return NULL;
  return broke_down && !own->breakdown.signature && subject->trace ? subject->trace : own;
}

// Steps cost as much as twenty inputs, and a campaign has little of the solver to spend on them.
static bool can_afford_steps(Subject *subject, const Outcome *ends) {
  return !subject->allowance || verdict_is_failure(ends->verdict) ||
         subject->undecided++ % UNDECIDED_FOR_EACH_TRACE == 0;
}

static SubjectResult judge_briefly(Subject *subject, const Function *f, const SubjectOutput *output) {
  uint64_t budget = checker_set_budget(subject->checker, MIN(subject->checker->options.budget, FIRST_BUDGET));
  SubjectResult result = judge_output(subject, f, output);
  checker_set_budget(subject->checker, budget);
  return result;
}

// The two ends are the harder pair, so they get the whole budget only if the steps do not decide.
SubjectResult pipeline_judge(Subject *subject, const Function *f, const SubjectOutput *output) {
  bool is_brief = has_steps(subject) && !subject->allowance && subject->checker->options.budget > FIRST_BUDGET;
  SubjectResult ends = is_brief ? judge_briefly(subject, f, output) : judge_output(subject, f, output);
  const Outcome *outcome = &ends.check.outcome;
  bool broke_down = output->outcome.verdict == VERDICT_FAILED && !output->function;
  if (outcome->verdict == VERDICT_PROVED || outcome->reason == REASON_CHECKER || !has_steps(subject) ||
      !can_afford_steps(subject, outcome))
    return ends;
  Trace own = {0};
  const Trace *trace = trace_for(subject, f, broke_down, &own);
  Steps steps = trace ? check_steps(subject, trace, f, broke_down && trace->breakdown.signature) : (Steps){0};
  Verdict by_steps = steps.worst.result.check.outcome.verdict;
  if (is_brief && !verdict_is_failure(outcome->verdict) && by_steps != VERDICT_PROVED &&
      !verdict_is_failure(by_steps)) {
    subject_result_free(&ends);
    ends = judge_output(subject, f, output);
  }
  if (outcome->verdict != VERDICT_PROVED && steps_say_more(&ends, &steps)) {
    SubjectResult result = take_worst(subject, &ends, &steps.worst);
    subject_result_free(&ends);
    ends = result;
  }
  step_result_free(&steps.worst);
  trace_free(&own);
  return ends;
}
