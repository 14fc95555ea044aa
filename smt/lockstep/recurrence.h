// Phis that move by the same amount on every trip round their loop.
#pragma once

#include "engine/ir/loops.h"

enum { MAX_STEP_TERMS = 8 };

typedef struct {
  Value value; // that the loop does not change, or computes from what it does not
  Bits factor;
} StepTerm;

// The step is the constant plus the terms, in bytes for a pointer.
typedef struct {
  Value phi;
  Bits constant;
  StepTerm terms[MAX_STEP_TERMS];
  unsigned term_count;
  unsigned flags; // that every instruction on the way has
} Recurrence;

typedef VEC(Recurrence) Recurrences;

// A guess, since a proof checks whatever it makes of them. The caller frees the list.
Recurrences find_recurrences(const Loops *loops, Value header);
bool is_loop_invariant(const Loops *loops, Value header, Value v);
