#include "smt/widths/decide.h"

enum { CROSS_CHECKS = 16 };

// It is an extra, so it counts only if it refutes.
static void add_hint_if_wrong(WidthsList *list, const Rule *rule, Checker *checker, const WidthProof *proof) {
  uint32_t usual = list->count;
  width_proof_add_hint(proof, &rule->generic, list);
  if (list->count == usual)
    return;
  Outcome outcome = rule_check_instance(rule, vec_last(list), checker);
  list->count -= outcome.verdict != VERDICT_REFUTED;
  outcome_free(&outcome);
}

static bool certify(const Rule *rule, Checker *checker, const WidthProof *proof, Error *error) {
  Certificate *certificate = &checker->ladder.kernel.library.certificate;
  certificate->pending.count = 0;
  VEC_EACH (script, &proof->scripts) {
    Buffer text = {0};
    buffer_add(&text, *script);
    certificate_cite(certificate, certificate_intern(certificate, "widths", &text));
    vec_free(&text);
  }
  char *claim = format_string("%s\t%s\tconfirmed", checker->origin ? checker->origin : "", rule->name);
  bool written = certificate_write(certificate, claim, error);
  free(claim);
  return written;
}

static void overrule(RuleDecision *decision, Outcome outcome) {
  outcome_free(&decision->report.worst);
  decision->report.worst = outcome;
}

RuleDecision rule_decide(const Rule *rule, RuleChecker *with, bool exhaustive) {
  RuleDecision decision = {.proof = prove_every_width(rule, with->checker)};
  WidthsList widths = {0};
  Error error;
  vec_assign(&widths, &rule->widths);
  if (decision.proof.proved && !exhaustive)
    widths_thin_out(&widths, CROSS_CHECKS);
  else if (!decision.proof.proved && !rule->has_chosen_widths)
    add_hint_if_wrong(&widths, rule, with->checker, &decision.proof);
  decision.report = rule_check(rule, &widths, with, decision.proof.proved);
  Outcome *worst = &decision.report.worst;
  if (decision.proof.proved && worst->verdict == VERDICT_REFUTED)
    overrule(&decision, outcome_of(VERDICT_FAILED, REASON_CHECKER,
                                   "this instance refutes a rule that was proved for every width, so the checker is "
                                   "at fault"));
  else if (decision.proof.proved && worst->verdict == VERDICT_PROVED && with->checker->options.certificate_folder &&
           !certify(rule, with->checker, &decision.proof, &error))
    overrule(&decision, outcome_of(VERDICT_UNKNOWN, REASON_NONE, "no certificate: %s", error.message));
  decision.proof.proved &= worst->verdict == VERDICT_PROVED;
  vec_free(&widths);
  return decision;
}

void rule_decision_free(RuleDecision *decision) {
  rule_report_free(&decision->report);
  width_proof_free(&decision->proof);
}
