// Turns a right pair into a rule: its widths become letters, and its constants expressions of widths or arguments.
#pragma once

#include "smt/check/check.h"

typedef struct {
  char *rule;
  char *constraint;             // "" if it needs none
  unsigned widths, free_widths; // letters, and those of them that may have more than one value
  unsigned constants;           // that became arguments
  bool every_width;
  uint32_t proved_instances; // unless it is proved for every width
  char *obstacle;            // likewise
} Generalized;

// Fails if it finds nothing more general than the pair.
bool generalize(Generalized *result, CheckOptions options, const Function *source, const Function *target,
                Error *error);
void generalized_free(Generalized *result);
