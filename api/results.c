// Checks and their results.
#include "api/handles.h"

#include "smt/check/text.h"

_Static_assert((unsigned)WIDEN_EVENT_COMMIT == (unsigned)EVENT_COMMIT, "the public events mirror the inner ones");

// The public verdicts are numbered from best to worst.
static WidenVerdict public_verdict(Verdict verdict) {
  WidenVerdict place = WIDEN_PROVED;
  while (verdicts_best_first[place] != verdict)
    place++;
  return place;
}

const char *widen_verdict_name(WidenVerdict verdict) {
  return (unsigned)verdict < VERDICT_COUNT ? verdict_name(verdicts_best_first[verdict]) : NULL;
}

static Checker *checker_of(WidenContext *context) {
  if (!context->checker)
    context->checker = checker_new(context->check);
  return context->checker;
}

static WidenResult *result_from(CheckResult *check, Tally tally) {
  WidenResult *result = NEW(WidenResult, 1);
  Buffer text = {0};
  print_verdict(&text, &check->outcome);
  buffer_add_char(&text, '\n');
  print_check_result(&text, check, "  ");
  *result = (WidenResult){outcome_copy(&check->outcome), tally, buffer_release(&text)};
  check_result_free(check);
  return result;
}

typedef struct {
  WidenObserver observer;
  void *state;
} Relay;

static void relay_event(void *state, const Function *f, const TxnEvent *event, const Outcome *outcome) {
  const Relay *relay = state;
  Buffer line = {0};
  print_event(&line, f, event, outcome);
  buffer_truncate(&line, line.count - 1);
  relay->observer(relay->state,
                  &(WidenEvent){(WidenEventKind)event->kind, outcome ? public_verdict(outcome->verdict) : WIDEN_PROVED,
                                line.items + strspn(line.items, " ")});
  vec_free(&line);
}

WidenResult *widen_promote(WidenFunction *function, WidenObserver observer, void *state) {
  if (!function)
    return NULL;
  WidenContext *context = function->owner->context;
  PromoteOptions options = context->promote;
  if (!options.target)
    options.target = target_for_module(function->owner->module, &context->error);
  if (!options.target)
    return NULL;
  Relay relay = {observer, state};
  Validator validator = {.checker = checker_of(context),
                         .options = {.trace = observer ? relay_event : NULL, .trace_state = &relay}};
  Function *promoted = function_clone(function->function);
  CheckResult check = validator_promote(&validator, promoted, &options, NULL);
  if (check.outcome.verdict == VERDICT_PROVED && validator.tally.commits) {
    function_assign(function->function, promoted);
    function->is_promoted = true;
  }
  function_free(promoted);
  validator_free(&validator);
  return result_from(&check, validator.tally);
}

WidenResult *widen_check_pair(const WidenFunction *source, const WidenFunction *target) {
  if (!source || !target)
    return NULL;
  WidenContext *context = source->owner->context;
  if (context != target->owner->context) {
    error_format(&context->error, "the two functions are of different contexts");
    return NULL;
  }
  CheckResult check = {.outcome = check_pair(checker_of(context), source->function, target->function),
                       .before = function_clone(source->function),
                       .after = function_clone(target->function)};
  return result_from(&check, (Tally){.confirmed = check.outcome.confirmed});
}

WidenVerdict widen_result_verdict(const WidenResult *result) { return public_verdict(result->outcome.verdict); }
const char *widen_result_reason(const WidenResult *result) { return reason_name(result->outcome.reason); }
const char *widen_result_text(const WidenResult *result) { return result->text; }
uint64_t widen_result_commits(const WidenResult *result) { return result->tally.commits; }
uint64_t widen_result_rollbacks(const WidenResult *result) { return result->tally.rollbacks; }

uint64_t widen_result_z3_confirmed(const WidenResult *result) { return result->tally.confirmed; }

void widen_result_free(WidenResult *result) {
  if (!result)
    return;
  outcome_free(&result->outcome);
  free(result->text);
  free(result);
}

size_t widen_counterexample_size(const WidenResult *result) {
  return result->outcome.counterexample ? result->outcome.counterexample->inputs.count : 0;
}
const char *widen_counterexample_name(const WidenResult *result, size_t index) {
  return index < widen_counterexample_size(result) ? result->outcome.counterexample->inputs.items[index].name : NULL;
}
const char *widen_counterexample_value(const WidenResult *result, size_t index) {
  return index < widen_counterexample_size(result) ? result->outcome.counterexample->inputs.items[index].value : NULL;
}
const char *widen_counterexample_source(const WidenResult *result) {
  return result->outcome.counterexample ? result->outcome.counterexample->source : NULL;
}
const char *widen_counterexample_target(const WidenResult *result) {
  return result->outcome.counterexample ? result->outcome.counterexample->target : NULL;
}
