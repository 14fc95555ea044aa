// The whole check of a rule: the proof for every width, and its instances at real widths.
#pragma once

#include "smt/widths/prove.h"

typedef struct {
  RuleReport report;
  WidthProof proof; // not `proved` unless the report's verdict is
} RuleDecision;

// A rule that is proved for every width is tried at only a few, unless `exhaustive`.
RuleDecision rule_decide(const Rule *rule, RuleChecker *with, bool exhaustive);
void rule_decision_free(RuleDecision *decision); // but for the report's `worst`, which the caller takes over
