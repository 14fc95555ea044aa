// Which instruction of a source each instruction of its target stands for. This is a guess, and serves only to explain.
#pragma once

#include "engine/ir/ir.h"

typedef struct {
  const Function *source, *target;
  Value *in_source, *in_target; // by value of the other function; 0 for none
} Counterparts;

Counterparts counterparts_find(const Function *source, const Function *target);
void counterparts_free(Counterparts *counterparts);
bool has_own_name(const Function *f, Value v); // not a number, which each printing gives anew
