// The rules of a file, and the check of one rule at real widths.
#pragma once

#include "engine/llvm/reader.h"
#include "smt/check/validator.h"
#include "smt/rules/combinations.h"

typedef struct {
  char *name;      // of its source
  Generic generic; // the file without what the rule does not reach; every line keeps its number
  WidthsList widths;
  bool has_chosen_widths; // so no others may be tried
} Rule;

typedef VEC(Rule) Rules;

// Adds all the rules of the text, or none. `choices` and `all_widths` are as for generic_list_widths.
bool rules_read(Rules *rules, Reader *reader, const char *text, const IdList *choices, bool all_widths, Error *error);
void rules_free(Rules *rules);
void rule_free(Rule *rule);
Module *rule_instantiate(const Rule *rule, Widths widths, Reader *reader, Pool *pool, Error *error);
Outcome rule_check_instance(const Rule *rule, Widths widths, Checker *checker);

typedef struct {
  Checker *checker;
  const Target *target;
  Tally *tally;
  void (*progress)(const Rule *rule, uint32_t done, uint32_t total); // may be NULL
} RuleChecker;

typedef struct {
  Outcome worst;
  Widths worst_widths;
  WidthsList by_verdict[VERDICT_COUNT];
  uint32_t instances;
  uint32_t vacuous; // instances whose source is always undefined
} RuleReport;

// If the rule `is_proved` already, no instance needs the solver. The caller takes over `worst`.
RuleReport rule_check(const Rule *rule, const WidthsList *list, RuleChecker *with, bool is_proved);
void rule_report_free(RuleReport *report);
