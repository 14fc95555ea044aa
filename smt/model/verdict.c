#include "smt/model/verdict.h"

#include <stdarg.h>
#include <stdio.h>

const Verdict verdicts_best_first[VERDICT_COUNT] = {VERDICT_PROVED,  VERDICT_BOUNDED, VERDICT_UNSUPPORTED,
                                                    VERDICT_UNKNOWN, VERDICT_REFUTED, VERDICT_FAILED};

static unsigned severity(Verdict verdict) {
  unsigned place = 0;
  while (verdicts_best_first[place] != verdict)
    place++;
  return place;
}

bool verdict_is_worse(Verdict verdict, Verdict other) { return severity(verdict) > severity(other); }

const char *verdict_name(Verdict verdict) {
  static const char *const names[VERDICT_COUNT] = {"unknown", "proved", "bounded", "unsupported", "refuted", "failed"};
  return names[verdict];
}

const char *reason_name(Reason reason) {
  static const char *const names[REASON_COUNT] = {NULL,   "value",      "poison",   "undef",
                                                  "ub",   "memory",     "rollback", "crash",
                                                  "hang", "invalid-ir", "checker",  "termination"};
  return names[reason];
}

Outcome outcome_of(Verdict verdict, Reason reason, const char *format, ...) {
  Outcome outcome = {.verdict = verdict, .reason = reason};
  va_list arguments;
  va_start(arguments, format);
  REQUIRE(vasprintf(&outcome.detail, format, arguments) >= 0);
  va_end(arguments);
  return outcome;
}

Outcome outcome_undecided(Verdict verdict, const char *obstacle, const char *format, ...) {
  Outcome outcome = {.verdict = verdict, .obstacle = copy_string(obstacle)};
  va_list arguments;
  va_start(arguments, format);
  REQUIRE(vasprintf(&outcome.detail, format, arguments) >= 0);
  va_end(arguments);
  return outcome;
}

const char *outcome_obstacle(const Outcome *outcome) {
  if (outcome->verdict == VERDICT_PROVED || verdict_is_failure(outcome->verdict))
    return NULL;
  return outcome->obstacle ? outcome->obstacle : outcome->detail;
}

static char *copy_if_any(const char *string) { return string ? copy_string(string) : NULL; }

Outcome outcome_copy(const Outcome *outcome) {
  Outcome copy = *outcome;
  copy.detail = copy_if_any(outcome->detail);
  copy.obstacle = copy_if_any(outcome->obstacle);
  const Counterexample *from = outcome->counterexample;
  if (!from)
    return copy;
  copy.counterexample = NEW(Counterexample, 1);
  *copy.counterexample = (Counterexample){
      {0}, copy_string(from->source), copy_string(from->target), copy_if_any(from->first_difference), from->culprit};
  VEC_EACH (input, &from->inputs)
    vec_push(&copy.counterexample->inputs, (CounterexampleInput){copy_string(input->name), copy_string(input->type),
                                                                 copy_string(input->value), input->irrelevant});
  return copy;
}

void outcome_free(Outcome *outcome) {
  Counterexample *counterexample = outcome->counterexample;
  if (counterexample) {
    VEC_EACH (input, &counterexample->inputs) {
      free(input->name);
      free(input->type);
      free(input->value);
    }
    vec_free(&counterexample->inputs);
    free(counterexample->source);
    free(counterexample->target);
    free(counterexample->first_difference);
  }
  free(counterexample);
  free(outcome->detail);
  free(outcome->obstacle);
  *outcome = (Outcome){0};
}

void counterexample_print(Buffer *out, const Counterexample *counterexample, const char *indent) {
  buffer_printf(out, "%sinputs:%s\n", indent, counterexample->inputs.count ? "" : " none");
  VEC_EACH (input, &counterexample->inputs)
    buffer_printf(out, "%s  %s%s%s = %s%s\n", indent, input->type, *input->type ? " " : "", input->name, input->value,
                  input->irrelevant ? "  (irrelevant)" : "");
  buffer_printf(out, "%ssource: %s\n%starget: %s\n", indent, counterexample->source, indent, counterexample->target);
  if (counterexample->first_difference)
    buffer_printf(out, "%sfirst difference: %s\n", indent, counterexample->first_difference);
}
