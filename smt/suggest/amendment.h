// Small changes to one side of a pair.
#pragma once

#include "engine/ir/ir.h"

typedef enum {
  AMEND_DROP_FLAG,
  AMEND_ADD_FLAG,
  AMEND_FREEZE,
  // The rest are preconditions, which go into the source.
  AMEND_NOT_POISON,
  AMEND_NON_NEGATIVE,
  AMEND_NON_ZERO,
  AMEND_NOT_LEAST,
  AMEND_POWER_OF_TWO,
  AMEND_FITS_UNSIGNED,
  AMEND_FITS_SIGNED,
  AMEND_NO_OVERFLOW, // of `value` and `other`, which are arguments or constants
} AmendmentKind;

typedef struct {
  AmendmentKind kind;
  bool in_source;
  Value value, other;
  unsigned detail; // a Flag, a number of bits, or an Opcode of FORM_OVERFLOW
} Amendment;

typedef VEC(Amendment) Amendments;

// Returns the call of llvm.assume that it adds, or 0.
Value amendment_apply(Function *f, const Amendment *amendment);
void amendment_print(Buffer *out, const Function *original, const Amendment *amendment); // as a phrase
void add_assumption_after(Function *f, Value position, Value condition);

void list_flags_to_drop(Amendments *list, const Function *f, bool in_source);
void list_flags_to_add(Amendments *list, const Function *f, bool in_source);
void list_freezes(Amendments *list, const Function *target);
void list_conditions(Amendments *list, const Function *source, AmendmentKind kind, bool of_arguments_only);
// Those that would keep the target's own sums and products from overflowing. It adds their constants to the source.
void list_overflows(Amendments *list, Function *source, const Function *target);
