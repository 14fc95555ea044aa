#include "smt/rules/rule.h"

#include "smt/model/pairs.h"

Module *rule_instantiate(const Rule *rule, Widths widths, Reader *reader, Pool *pool, Error *error) {
  Buffer text = {0};
  generic_instantiate(&text, &rule->generic, widths);
  Module *module = reader_read(reader, pool, text.items, text.count, error);
  vec_free(&text);
  return module;
}

static Outcome check_instance(const Rule *rule, Widths widths, Checker *checker, const Target *target,
                              uint32_t *vacuous) {
  Reader reader = {.target = target, .trusted = true}; // this text has been read at other widths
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
    outcome = check_pair(checker, source, rewritten);
  *vacuous += outcome.verdict == VERDICT_PROVED && check_always_undefined(checker, source);
  free(partner);
  module_free(module);
  pool_free(&pool);
  return outcome;
}

RuleReport rule_check(const Rule *rule, Checker *checker, const Target *target, Tally *tally) {
  RuleReport report = {0};
  VEC_EACH (widths, &rule->widths) {
    checker->options.terse = report.worst.verdict == VERDICT_REFUTED; // one counterexample is enough
    Outcome outcome = check_instance(rule, *widths, checker, target, &report.vacuous);
    vec_push(&report.by_verdict[outcome.verdict], *widths);
    tally_pair(tally, &outcome);
    if (widths != rule->widths.items && !verdict_is_worse(outcome.verdict, report.worst.verdict)) {
      outcome_free(&outcome);
      continue;
    }
    outcome_free(&report.worst);
    report.worst = outcome;
    report.worst_widths = *widths;
  }
  return report;
}

void rule_report_free(RuleReport *report) {
  for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
    vec_free(&report->by_verdict[verdict]);
}
