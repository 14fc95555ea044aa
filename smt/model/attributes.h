// What the attribute table asks of a pair, for the rows that are not modelled. Breaking one is undefined behaviour, so
// the target may have only those that the source has, about behaviour that has not changed.
#pragma once

#include "smt/model/context.h"
#include "smt/model/obstacle.h"

// One on the target, its result or its arguments that neither the source's attributes nor its own body imply.
Obstacle attribute_gained(const PairContext *context);
// Whether it is the same call or access, and the target has no stronger attributes on it. Operands are not compared.
bool same_event(const PairContext *context, Value source, Value target);
bool unmodelled_imply(const Pool *pool, const Attributes *source, const Attributes *target);
// One of the target's that depends on more than the whole encoding sees.
Obstacle attribute_for_lockstep(const PairContext *context);
// Whether it has an attribute that limits which accesses are made through it, and that the body alone may break.
bool argument_is_governed(const Function *f, Value argument);
bool header_governs_pointers(const Function *f); // it may matter which pointer another is made from
// Adds the values that come from an argument whose capture is limited.
void find_confined_values(const Function *f, Map *confined);
// Whether its result, or an argument of a call that may be poison, has an attribute that limits where a pointer gets
// to.
bool attributes_follow_pointers(const Function *f);
Value returned_argument(const Function *f); // or 0
bool computes_returned_argument(const Function *f);
