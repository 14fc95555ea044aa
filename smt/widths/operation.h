// The exact meaning of integer operations at a symbolic width. A value is its unsigned reading.
#pragma once

#include "engine/ir/opcodes.h"
#include "smt/widths/formula.h"

typedef struct {
  IntTerm value, poison; // the value means nothing where it is poison
} IntLane;

typedef struct {
  Opcode op;
  unsigned flags;
  Predicate predicate;
  IntTerm width, result_width; // `width` is that of the operands
} IntOperation;

// For binary operators, integer casts, icmp, and the intrinsics of FORM_INTRINSIC, FORM_OVERFLOW and FORM_THREE_WAY.
IntLane int_compute(Formulas *f, const IntOperation *operation, const IntLane *operands);
IntTerm int_traps(Formulas *f, const IntOperation *operation, const IntLane *operands);
IntTerm int_overflow_bit(Formulas *f, const IntOperation *operation, const IntLane *operands);
IntTerm int_is_set(Formulas *f, IntTerm i1);
IntTerm int_wrapped(Formulas *f, IntTerm x, IntTerm width);
