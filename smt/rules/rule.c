#include "smt/rules/rule.h"

#include "smt/model/pairs.h"

void rule_free(Rule *rule) {
  free(rule->name);
  generic_free(&rule->generic);
  vec_free(&rule->widths);
}

Module *rule_instantiate(const Rule *rule, Widths widths, Reader *reader, Pool *pool, Error *error) {
  Buffer text = {0};
  Module *module = generic_instantiate(&text, &rule->generic, widths, error)
                       ? reader_read(reader, pool, text.items, text.count, error)
                       : NULL;
  vec_free(&text);
  return module;
}

// Running may still refute the instance, and the two sides may still be found not to be comparable.
static Outcome cross_check(Checker *checker, const Function *source, const Function *target) {
  CheckOptions options = checker->options;
  checker->options.aim = AIM_REFUTE_BY_RUNNING;
  Outcome outcome = check_pair(checker, source, target);
  checker->options = options;
  if (outcome.verdict != VERDICT_UNKNOWN || !outcome.out_of_budget)
    return outcome;
  outcome_free(&outcome);
  return (Outcome){
      .verdict = VERDICT_PROVED, .rung = RUNG_ABSTRACT_Z3, .confirmed = options.confirming == CONFIRM_EVERYTHING};
}

static Outcome check_instance(const Rule *rule, Widths widths, const RuleChecker *with, bool is_proved,
                              uint32_t *vacuous) {
  Reader reader = {.target = with->target, .trusted = true}; // this text has been read at other widths
  Pool pool = {0};
  Error error = {0};
  Module *module = rule_instantiate(rule, widths, &reader, &pool, &error);
  char *partner = pair_partner_name(rule->name);
  const Function *source = module ? module_find(module, rule->name) : NULL,
                 *rewritten = module ? module_find(module, partner) : NULL;
  Outcome outcome;
  if (!module)
    outcome = outcome_of(VERDICT_UNSUPPORTED, REASON_NONE, "not valid IR, so the constraint is too weak: line %u: %s",
                         error.line, error.message);
  else if (!source || !rewritten)
    outcome =
        outcome_of(VERDICT_UNSUPPORTED, REASON_NONE, "its functions have other names once the widths are filled in");
  else
    outcome = (is_proved ? cross_check : check_pair)(with->checker, source, rewritten);
  if (vacuous)
    *vacuous += outcome.verdict == VERDICT_PROVED && check_always_undefined(with->checker, source);
  free(partner);
  module_free(module);
  pool_free(&pool);
  return outcome;
}

Outcome rule_check_instance(const Rule *rule, Widths widths, Checker *checker) {
  return check_instance(rule, widths, &(RuleChecker){.checker = checker}, false, NULL);
}

RuleReport rule_check(const Rule *rule, const WidthsList *list, RuleChecker *with, bool is_proved) {
  RuleReport report = {0};
  bool terse = with->checker->options.terse;
  VEC_EACH (widths, list) {
    if (with->progress)
      with->progress(rule, report.instances, list->count);
    with->checker->options.terse = terse || report.worst.verdict == VERDICT_REFUTED; // one counterexample is enough
    Outcome outcome = check_instance(rule, *widths, with, is_proved, &report.vacuous);
    vec_push(&report.by_verdict[outcome.verdict], *widths);
    tally_pair(with->tally, &outcome);
    if (report.instances++ && !verdict_is_worse(outcome.verdict, report.worst.verdict)) {
      outcome_free(&outcome);
      continue;
    }
    outcome_free(&report.worst);
    report.worst = outcome;
    report.worst_widths = *widths;
  }
  with->checker->options.terse = terse;
  return report;
}

void rule_report_free(RuleReport *report) {
  for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
    vec_free(&report->by_verdict[verdict]);
}
