// What would make a wrong pair right, and what a right one can do with or without.
#pragma once

#include "smt/check/check.h"

typedef struct {
  const char *kind; // drop-flags, freeze, drop-flags-and-freeze, precondition, keep-flags or unneeded-flags
  char *text;       // a sentence
  char *pair;       // the pair with the suggestion carried out, as the very text that was proved
} Suggestion;

typedef VEC(Suggestion) SuggestionList;

// For a pair that is refuted, and for one that is proved. All the searching shares one budget of the solver's work.
SuggestionList suggest_repairs(CheckOptions options, const Function *source, const Function *target);
SuggestionList suggest_flags(CheckOptions options, const Function *source, const Function *target);
void suggestions_free(SuggestionList *suggestions);
