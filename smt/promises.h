// Attributes and metadata that are not modelled. Breaking one is undefined behaviour, so the target may make only
// those that the source makes, about behaviour that has not changed.
#pragma once

#include "smt/world.h"

static inline bool abi_passes_copy(const char *abi) {
  return strstr(abi, "byval(") || strstr(abi, "inalloca(") || strstr(abi, "preallocated(");
}

bool header_promises_kept(const World *world); // the target's, for itself, its result and its arguments
// Whether it is the same call or access, and the target promises no more about it. Operands are not compared.
bool same_event(const World *world, Value source, Value target);
bool promises_imply(const Pool *pool, const Attributes *source, const Attributes *target);
// Whether the target makes a promise that depends on more than what a caller can observe.
bool promises_need_lockstep(const World *world);
bool header_governs_pointers(const Function *f); // it may matter which pointer another is made from
// Adds the values that come from an argument which is promised not to be captured, or only in some ways.
void find_confined_values(const Function *f, Map *confined);
Value returned_argument(const Function *f); // or 0
bool computes_returned_argument(const Function *f);
