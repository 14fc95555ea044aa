// Proves a commit from what it changed alone, so that the cost follows the change and not the function.
//
// The control flow and the order of effects must be as they were. Then, by induction over a run, every value that is
// "stable" refines its old self, if each changed value does so given the stable values that it is computed from.
#pragma once

#include "engine/ir/cfg.h"
#include "smt/refine/refine.h"

typedef struct {
  Refiner *refiner;
  const PairContext *context; // its source is the function before the commit, its target the same function after it
  const Cfg *cfg;
  Effort effort;
  IdList worklist; // instructions whose operands or operation may differ
  Map queued;
  Map unstable; // values that exist on both sides but do not refine
  Map expanded, built;
  VEC(struct Frame {
    uint32_t parent;
    Value block;
  }) frames;
  uint32_t steps;
  bool unsettled;
} Change;

// Reads the journal of the target, which must hold every write since it was equal to the source.
bool change_prove(Change *change, Effort effort);
void change_free(Change *change);
// Whether the operation or an operand of an instruction differs, or it exists on one side only.
bool change_touches(const PairContext *context, Value v);

// change_expr.c
bool change_is_stable(const Change *change, Value v);
void change_choose_expanded(Change *change, const Value *roots, uint32_t count, unsigned depth, bool through_phis);
Expr change_value(Change *change, Side side, Value v); // 0 if it grows too large
Expr change_operation(Change *change, Side side, Value v, Role role);
