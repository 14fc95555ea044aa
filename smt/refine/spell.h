// Expressions as text, for people.
#pragma once

#include "smt/refine/expr.h"

typedef struct {
  const Exprs *exprs;
  Expr first_argument; // the leaves from here on are the source's arguments, in order
  Buffer *definitions; // gets a line for each part that is too long to repeat
  StringList texts;    // by expression
} Speller;

const char *spell(Speller *speller, Expr e);
void speller_free(Speller *speller);
