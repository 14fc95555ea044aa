// The rules of a file, and the check of one rule at each of its widths.
#pragma once

#include "engine/llvm/reader.h"
#include "smt/check/validator.h"
#include "smt/rules/generic.h"

typedef struct {
  char *name;      // of its source
  char *text;      // the file without its other rules; every line keeps its number
  Generic generic; // has no constraint any more: `widths` is what that allowed
  WidthsList widths;
} Rule;

typedef VEC(Rule) Rules;

// Adds all the rules of the text, or none. `choices` and `all_widths` are as for generic_list_widths.
bool rules_read(Rules *rules, Reader *reader, const char *text, const IdList *choices, bool all_widths, Error *error);
void rules_free(Rules *rules);
Module *rule_instantiate(const Rule *rule, Widths widths, Reader *reader, Pool *pool, Error *error);

typedef struct {
  Outcome worst;
  Widths worst_widths;
  WidthsList by_verdict[VERDICT_COUNT];
  uint32_t vacuous; // instances whose source is always undefined
} RuleReport;

// The caller takes over `worst`.
RuleReport rule_check(const Rule *rule, Checker *checker, const Target *target, Tally *tally);
void rule_report_free(RuleReport *report);
