// Inlining, written apart from LLVM's so that it can be the judge of that.
#pragma once

#include "engine/ir/ir.h"

typedef struct {
  uint32_t calls; // that were inlined
  // No call was guessed, and no attribute lost that could have made a result poison or a run undefined. Either way the
  // function refines what it was, so a proof holds of that too; a counterexample does only if this is set.
  bool is_exact;
} Inlining;

// Replaces calls of the other functions that the module defines by their bodies, except those that `target` seems to
// make too. It fails, with a phrase for why, where that is not plainly right. The result is fit only to be printed.
bool ir_inline_calls(Function *f, const Function *target, Inlining *inlining, Error *error);
