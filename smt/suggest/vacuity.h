// Whether a source is more than undefined or poison. Each answer of yes rests on a run that has been replayed.
#pragma once

#include "smt/check/check.h"

bool is_defined_past(Checker *checker, const Function *f, Value position); // some run without UB gets there
bool value_matters(Checker *checker, const Function *f, Value v);          // poison in its place would show
bool does_something(Checker *checker, const Function *f); // some run has no UB, and does not return poison
// Unlike those, this is shown by a proof. It is only for a note, so it gets little work.
bool returns_only_poison(const Function *f);
