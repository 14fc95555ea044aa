// A concrete pair with its widths and constants marked, and a draft of the rule that is made from it.
#pragma once

#include "smt/rules/rule.h"

// All uses of one constant of one type.
typedef struct {
  unsigned letter; // of its type
  Bits value;
  bool in_source;
  bool must_be_constant; // as in a vector, a range or a switch
  const Token *token;
} Slot;

typedef struct {
  Generic text;
  const char *names; // the letters, the narrowest first; every Widths of this folder is in their order
  Widths original;
  unsigned letter_count;
  VEC(Slot) slots;
  IdList roles;                           // by token
  const char *prefix;                     // of new names
  Checker *every_width, *prover, *runner; // the prover of instances has a small budget, and the runner only runs
} Pattern;

typedef struct {
  StringList constants; // by slot: an expression of widths, or the name of a value
  Buffer arguments;     // more of them, each after a comma
  Buffer preludes[2];   // instructions that go first in the source and in the target
  StringList constraints;
} Draft;

bool pattern_parse(Pattern *pattern, const char *pair, Error *error);
void pattern_free(Pattern *pattern);
void draft_free(Draft *draft);
Rule draft_rule(const Pattern *pattern, const Draft *draft); // without its list of widths
Widths widths_for_rule(const Pattern *pattern, const Rule *rule, Widths own);
Widths widths_from_rule(const Pattern *pattern, const Rule *rule, Widths theirs);
// It is valid IR, and that checker does not refute it.
bool seems_right_at(const Pattern *pattern, const Rule *rule, Checker *checker, Widths widths);
bool is_meaningful_at(const Pattern *pattern, const Rule *rule, Widths widths); // its source is not always poison or UB

// Spells each constant as a number or an expression of widths, so that the pair stays right at other widths.
// `is_natural` gets, by slot, whether it is 0, 1, -1 or follows plainly from the widths.
void choose_spellings(const Pattern *pattern, Draft *draft, bool *is_natural);

typedef struct {
  bool holds, every_width;
  unsigned free_widths; // letters that may have more than one value
  unsigned constants;   // that are arguments
  uint32_t proved_instances;
  char *obstacle;  // to a proof for every width
  WidthsList good; // some at which it seems right, the narrowest first
} Assessment;

// Gives the draft the weakest constraint that it can find, and checks the rule.
Assessment constrain(const Pattern *pattern, Draft *draft, bool needs_every_width);
void assessment_free(Assessment *assessment);

// Makes arguments of the constants that are not natural, finds a precondition on them, and constrains the result.
// `plain` is what came of the draft as it is.
Assessment abstract_constants(const Pattern *pattern, Draft *draft, const bool *is_natural, const Assessment *plain);
