// Checks a derivation, so that the code which found it need not be trusted. The kernel knows congruence and splitting
// on a truth value. Every other step is a lemma, which Z3 must prove.
#pragma once

#include "smt/solver/library.h"

typedef struct {
  Library library;
  IdList classes; // by term: one that is known to equal it, or itself
  Map signatures;
  Equations assumed;
  bool is_closed; // under congruence
} Kernel;

// Whether the steps from `first` on show that the assumption implies the goal.
bool kernel_accepts(Kernel *kernel, const Terms *terms, uint32_t first, Term assumption, Term goal);
// The steps before `end` built terms, and so each must hold without premises.
Confirmation kernel_confirm_constructors(Kernel *kernel, const Terms *terms, uint32_t end);
void kernel_free(Kernel *kernel);
