// What stands in the way of a verdict.
#pragma once

#include "smt/model/verdict.h"

#include "engine/ir/ir.h"

typedef struct {
  const char *what; // NULL if nothing does
  const Function *f;
  Value at;         // the instruction, or 0
  const char *word; // the attribute, as a word of a list, or NULL
} Obstacle;

// The detail is `lead`, the obstacle, and where it is.
Outcome outcome_obstructed(Verdict verdict, const char *lead, Obstacle obstacle);
