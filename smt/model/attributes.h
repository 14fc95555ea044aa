// What the attribute table asks of a pair, for the rows that are not modelled. Breaking one is undefined behaviour, so
// the target may have only those that the source has, about behaviour that has not changed.
#pragma once

#include "smt/model/context.h"

bool header_attributes_kept(const PairContext *context); // the target's, for itself, its result and its arguments
// Whether it is the same call or access, and the target has no stronger attributes on it. Operands are not compared.
bool same_event(const PairContext *context, Value source, Value target);
bool unmodelled_imply(const Pool *pool, const Attributes *source, const Attributes *target);
// Whether the target has an attribute that depends on more than what a caller can observe.
bool attributes_need_lockstep(const PairContext *context);
bool header_governs_pointers(const Function *f); // it may matter which pointer another is made from
// Adds the values that come from an argument whose capture is limited.
void find_confined_values(const Function *f, Map *confined);
// Whether its result, or an argument of a call that may be poison, has an attribute that limits where a pointer gets
// to.
bool attributes_follow_pointers(const Function *f);
Value returned_argument(const Function *f); // or 0
bool computes_returned_argument(const Function *f);
